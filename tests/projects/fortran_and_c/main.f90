program main
  use physics
  implicit none
  interface
    real(c_double) function add_one(x) bind(c)
      !$acc routine seq
      import
      real(c_double), value :: x
    end function
    integer(c_int) function sum_of_cubes(count) bind(c)
      import
      integer(c_int), value :: count
    end function
  end interface
  real(8), external :: halve
  !$acc routine(halve) seq
  real(8) :: field(70, 9), tops(9)
  integer :: j, k

  gravity = 10
  allocate (weights(70))
  weights = [(k, k=1, 70)]
  !$acc update device(gravity, weights)
  field = 2
  !$acc parallel loop gang
  do j = 1, 9
    call weigh(field(:, j))
    tops(j) = add_one(halve(field(70, j))) + j
  end do
  if (any(field /= spread(2 * weights + 10, 2, 9))) error stop 1
  if (any(tops /= [(76 + j, j=1, 9)])) error stop 2
  if (sum_of_cubes(10) /= 55**2) error stop 3
end program
