! Heat spreads over a square plate whose edges are held at zero.
! The plate starts as a sine wave, whose decay is known exactly, so the program checks itself.
program heat
  use openacc
  implicit none
  integer, parameter :: n = 1025, steps = 200
  real(8), parameter :: wave = 8 * acos(-1d0) / (n - 1)
  real(8), allocatable :: plate(:, :), next(:, :)
  real(8) :: peak, exact
  integer(8) :: start, finish, rate
  integer :: i, j, s
  character(80) :: name

  allocate (plate(0:n - 1, 0:n - 1), next(0:n - 1, 0:n - 1), source=0d0)
  forall (i=1:n - 2, j=1:n - 2) plate(i, j) = 100 * sin(wave * i) * sin(wave * j)

  !$acc data copyin(plate, next)
  call step(plate, next) ! loads the kernel, which the timing leaves out
  call system_clock(start, rate)
  do s = 1, steps, 2
    call step(plate, next)
    call step(next, plate)
  end do
  call system_clock(finish)
  ! The directive names no loop and no reduction: the compiler finds both.
  !$acc kernels
  peak = maxval(plate)
  !$acc end kernels
  !$acc end data

  call acc_get_property_string(acc_get_device_num(acc_get_device_type()), acc_get_device_type(), &
                               acc_property_name, name)
  exact = 100 * cos(wave)**steps
  print '(a)', trim(name)
  print '(3(i0, a), f0.1, a, f0.9, a, f0.9)', steps, ' steps on ', n, ' x ', n, ' points in ', &
    1d3 * (finish - start) / rate, ' ms; the peak is ', peak, ' and should be ', exact
  if (.not. abs(peak - exact) < 1d-9) error stop

contains
  subroutine step(from, to)
    real(8), intent(in) :: from(:, :)
    real(8), intent(inout) :: to(:, :)
    integer :: i, j
    !$acc parallel loop collapse(2) present(from, to)
    do j = 2, size(to, 2) - 1
      do i = 2, size(to, 1) - 1
        to(i, j) = 0.25d0 * (from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1))
      end do
    end do
  end subroutine
end program
