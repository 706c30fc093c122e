! Dummy arguments are apart within one call, but not from one call of a loop to the next.
! Flang's own optimiser confuses the two, and it compiles the code of the `host` device.
! devices: multicore emulated opencl nvidia
module chain
  implicit none
contains
  subroutine step(next, last)
    !$acc routine seq
    real(8), intent(out) :: next
    real(8), intent(in) :: last
    next = last + 1
  end subroutine

  subroutine advance(next, last, n)
    real(8), pointer :: next(:), last(:)
    integer :: n, i
    !$acc kernels
    do i = 1, n
      call step(next(i), last(i))
    end do
    !$acc end kernels
  end subroutine
end module

program calls_that_overlap
  use chain
  implicit none
  integer, parameter :: n = 20000
  real(8), target :: a(0:n)
  real(8), pointer :: next(:), last(:)
  a = 0
  next => a(1:)
  last => a(:n - 1)
  !$acc data copy(a)
  call advance(next, last, n)
  !$acc end data
  if (a(n) /= n) error stop 'the chain was broken'
end program
