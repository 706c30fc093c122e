! Objects with allocatable and pointer components, and their type-bound procedures.
module fields
  implicit none
  type patch
    real, allocatable :: u(:)
  end type
  type pair
    real :: x = 5, y
  end type
  type field
    integer :: n = 0
    real :: scale = 2
    real, allocatable :: u(:, :)
    real, pointer :: current(:) => null()
    type(patch), allocatable :: patches(:)
  contains
    procedure :: scaled, fill
  end type
contains
  real function scaled(self, x)
    !$acc routine seq
    class(field), intent(in) :: self
    real, value :: x
    scaled = self%scale * x
  end function

  subroutine fill(self)
    class(field) :: self
    integer :: i
    !$acc parallel loop present(self)
    do i = 1, self%n
      self%u(i, 0) = self%scaled(real(i))
    end do
  end subroutine
end module

program main
  use fields
  implicit none
  type(field) :: f, g
  real, target :: first(10), second(10)
  type(pair) :: pairs(9)
  integer :: i, k

  f%n = 10
  allocate (f%u(10, 0:1), f%patches(3))
  f%u = 0
  !$acc enter data copyin(f, f%u, f%patches)
  do k = 1, 3
    allocate (f%patches(k)%u(-k:k))
    !$acc enter data create(f%patches(k)%u)
  end do
  call f%fill()
  !$acc parallel loop gang default(present)
  do k = 1, 3
    !$acc loop vector
    do i = lbound(f%patches(k)%u, 1), ubound(f%patches(k)%u, 1)
      f%patches(k)%u(i) = i + f%u(k, 0)
    end do
  end do
  do k = 1, 3
    !$acc exit data copyout(f%patches(k)%u)
    if (any(f%patches(k)%u /= [(i + 2 * k, i = -k, k)])) error stop 1
  end do

  first = 1; second = 2
  !$acc data copy(first, second)
  f%current => first
  !$acc enter data attach(f%current)
  call add()
  !$acc exit data detach(f%current)
  f%current => second
  !$acc enter data attach(f%current)
  call add()
  !$acc exit data detach(f%current)
  !$acc end data
  !$acc exit data copyout(f%u) delete(f%patches, f)
  if (any(first /= 1 + f%u(:, 0)) .or. any(second /= 2 + f%u(:, 0)) .or. f%u(10, 0) /= 20) error stop 2

  ! With no clause, a component is an array like any other.
  g%n = 4
  allocate (g%u(4, 4))
  !$acc kernels
  g%u = g%scale + g%n
  !$acc end kernels
  if (any(g%u /= 6)) error stop 3

  !$acc parallel loop
  do i = 1, 9
    pairs(i) = pair(y=i)
  end do
  if (any(pairs%x /= 5) .or. sum(pairs%y) /= 45) error stop 4
contains
  subroutine add()
    integer :: i
    !$acc parallel loop present(f)
    do i = 1, f%n
      f%current(i) = f%current(i) + f%u(i, 0)
    end do
  end subroutine
end program
