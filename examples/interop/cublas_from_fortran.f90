! devices: nvidia
! Calls cuBLAS between two async regions. All three share a stream, so the host waits only once.
!   offramp-flang -O2 -cudalib=cublas cublas_from_fortran.f90
program cublas_from_fortran
  use iso_c_binding
  use openacc
  implicit none
  interface
    integer(c_int) function cublasCreate(handle) bind(c, name='cublasCreate_v2')
      import
      type(c_ptr) :: handle
    end function
    integer(c_int) function cublasSetStream(handle, stream) bind(c, name='cublasSetStream_v2')
      import
      type(c_ptr), value :: handle
      integer(c_intptr_t), value :: stream
    end function
    integer(c_int) function cublasDgemm(handle, transpose_a, transpose_b, m, n, k, alpha, a, lda, &
                                        b, ldb, beta, c, ldc) bind(c, name='cublasDgemm_v2')
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: transpose_a, transpose_b, m, n, k, lda, ldb, ldc
      real(c_double) :: alpha, a(*), b(*), beta, c(*)
    end function
  end interface

  integer, parameter :: n = 256, queue = 1
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  real(8) :: total, expected
  integer(c_intptr_t) :: stream
  type(c_ptr) :: blas
  integer :: i, j, status

  stream = acc_get_cuda_stream(queue) ! starts the device, for cuBLAS too
  if (stream == 0) error stop 'this needs an NVIDIA GPU'
  if (cublasCreate(blas) /= 0) error stop 'cuBLAS does not start'
  if (cublasSetStream(blas, stream) /= 0) error stop 'cuBLAS refuses the stream'

  allocate (a(n, n), b(n, n), c(n, n))
  !$acc data create(a, b, c) copyout(total)
  !$acc parallel loop collapse(2) async(queue)
  do j = 1, n
    do i = 1, n
      a(i, j) = i - 1
      b(i, j) = 2
    end do
  end do
  !$acc host_data use_device(a, b, c)
  status = cublasDgemm(blas, 0, 0, n, n, n, 1d0, a, n, b, n, 0d0, c, n)
  !$acc end host_data
  !$acc kernels async(queue)
  total = sum(c)
  !$acc end kernels
  !$acc wait(queue)
  !$acc end data

  ! Row i of the product holds 2 * n * (i - 1) throughout.
  expected = real(n, 8)**3 * (n - 1)
  print '(a, f0.0, a, f0.0)', "the product's elements add up to ", total, ' and should to ', expected
  if (status /= 0 .or. total /= expected) error stop 1
end program
