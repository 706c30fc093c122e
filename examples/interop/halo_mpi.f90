! A Jacobi solver whose columns are split among MPI ranks. Each rank checks its columns against a
! serial solve of the whole plate, bit for bit.
!   OMPI_FC=offramp-flang mpif90 -O2 halo_mpi.f90 -o halo_mpi
!   ACC_DEVICE_NUM=auto mpirun -n 2 ./halo_mpi [gpu-aware]
program halo_mpi
  use mpi
  implicit none
  integer, parameter :: n = 96, steps = 40
  real(8), allocatable :: u(:, :), v(:, :), whole(:, :), spare(:, :)
  integer :: rank, ranks, first, last, left, right, step, wrong, error
  logical :: gpu_aware

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  gpu_aware = command_argument_count() > 0
  first = n * rank / ranks + 1
  last = n * (rank + 1) / ranks
  left = merge(rank - 1, MPI_PROC_NULL, rank > 0)
  right = merge(rank + 1, MPI_PROC_NULL, rank + 1 < ranks)

  call make_plate(u, first, last)
  v = u
  !$acc data copy(u) copyin(v)
  do step = 1, steps, 2
    call relax(u, v, .true.)
    call exchange(v)
    call relax(v, u, .true.)
    call exchange(u)
  end do
  !$acc end data

  call make_plate(whole, 1, n)
  spare = whole
  do step = 1, steps, 2
    call relax(whole, spare, .false.)
    call relax(spare, whole, .false.)
  end do
  wrong = count(u(:, first:last) /= whole(:, first:last))
  call MPI_Allreduce(MPI_IN_PLACE, wrong, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (rank == 0) print '(i0, a, i0, a)', ranks, ' ranks: ', wrong, ' cells differ from the serial solve'
  call MPI_Finalize(error)
  if (wrong /= 0) error stop 1

contains

  ! The two outer columns are the neighbours', or the plate's edges.
  subroutine make_plate(plate, first, last)
    real(8), allocatable, intent(out) :: plate(:, :)
    integer, intent(in) :: first, last
    integer :: i, j
    allocate (plate(n, first - 1:last + 1))
    forall (i=1:n, j=first - 1:last + 1) plate(i, j) = mod(j * 7 + i * 13, 32)
  end subroutine

  subroutine relax(from, to, on_device)
    real(8), intent(in) :: from(:, :)
    real(8), intent(inout) :: to(:, :)
    logical, intent(in) :: on_device
    integer :: i, j
    !$acc parallel loop collapse(2) if(on_device)
    do j = 2, size(from, 2) - 1
      do i = 2, n - 1
        to(i, j) = (((from(i - 1, j) + from(i + 1, j)) + from(i, j - 1)) + from(i, j + 1)) / 4
      end do
    end do
  end subroutine

  subroutine exchange(plate)
    real(8), intent(inout) :: plate(n, first - 1:last + 1)
    !$acc update self(plate(:, first), plate(:, last)) if(.not. gpu_aware)
    !$acc host_data use_device(plate) if(gpu_aware)
    call MPI_Sendrecv(plate(:, first), n, MPI_DOUBLE_PRECISION, left, 0, plate(:, last + 1), n, &
                      MPI_DOUBLE_PRECISION, right, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    call MPI_Sendrecv(plate(:, last), n, MPI_DOUBLE_PRECISION, right, 1, plate(:, first - 1), n, &
                      MPI_DOUBLE_PRECISION, left, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    !$acc end host_data
    !$acc update device(plate(:, first - 1), plate(:, last + 1)) if(.not. gpu_aware)
  end subroutine
end program
