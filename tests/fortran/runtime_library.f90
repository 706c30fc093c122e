! The module's routines, queues, host_data, and OpenMP beside OpenACC.
! flags: -fopenmp
program main
  use openacc
  use iso_c_binding
  implicit none
  integer, parameter :: n = 200
  real(8), target :: a(n, 4), b(n)
  integer :: i, j, queue
  logical :: is_shared, was_on_host
  integer(acc_device_kind) :: device

  device = acc_get_device_type()
  is_shared = acc_get_property(acc_get_device_num(device), device, acc_property_shared_memory_support) /= 0
  a = 1
  call acc_copyin(a)
  call acc_create(b(1), 8 * n)
  if (.not. acc_is_present(a(:, 2)) .or. .not. acc_is_present(b)) error stop 1
  !$omp parallel do private(queue) num_threads(2)
  do j = 1, 4
    queue = j
    !$acc parallel loop present(a) async(queue)
    do i = 1, n
      a(i, j) = a(i, j) + i * j
    end do
  end do
  !$acc parallel loop present(a, b) wait(1, 2, 3, 4) async(5)
  do i = 1, n
    b(i) = sum(a(i, :))
  end do
  !$acc update self(b(2:n:2)) async(5)
  call acc_wait(5)
  if (any(b(2:n:2) /= [(4 + 10 * i, i = 2, n, 2)]) .or. .not. acc_async_test_all()) error stop 2
  if (.not. is_shared .and. a(1, 1) /= 1) error stop 3

  !$acc host_data use_device(b)
  call double_in_place(b)
  !$acc end host_data
  call acc_copyout(b)
  call acc_delete(a)
  if (any(b /= [(8 + 20 * i, i = 1, n)])) error stop 4
  if (acc_is_present(a) .neqv. is_shared) error stop 5

  !$acc serial copyout(was_on_host)
  was_on_host = acc_on_device(acc_device_host) .or. .not. acc_on_device(device)
  !$acc end serial
  if (device == acc_device_host .and. .not. was_on_host) error stop 6
  if (.not. is_shared .and. was_on_host) error stop 7
contains
  subroutine double_in_place(x)
    real(8) :: x(n)
    integer :: i
    !$acc parallel loop deviceptr(x)
    do i = 1, n
      x(i) = 2 * x(i)
    end do
  end subroutine
end program
