module physics
  use iso_c_binding
  implicit none
  real(8) :: gravity
  real(8), allocatable :: weights(:)
  !$acc declare create(gravity, weights)
contains
  subroutine weigh(column)
    !$acc routine vector
    real(8), intent(inout) :: column(:)
    integer :: k
    !$acc loop vector
    do k = 1, size(column)
      column(k) = column(k) * weights(k) + gravity
    end do
  end subroutine

  integer(c_int) function cube(x) bind(c)
    !$acc routine seq
    integer(c_int), value :: x
    cube = x**3
  end function
end module
