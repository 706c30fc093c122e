! Array statements are right for elements of any type, and when one array has two names.
module statements
  implicit none
  type particle
    real :: x, v
  end type
  type state
    real, allocatable :: u(:)
    real :: fixed(300)
  end type
  type domain
    type(state), pointer :: s
  end type
  type, extends(particle) :: heavy
    real :: mass
  end type
  integer :: i, j
contains
  subroutine fills
    real :: a(4, 3), s(3)
    character(4) :: c(3), d(3)
    type(particle) :: q(3)
    s = [1, 2, 3]
    c = 'abcd'
    q = particle(1, 2)
    !$acc kernels
    forall (j=1:3) a(:, j) = s(j)
    d = ' '
    c(:)(2:3) = 'xy'
    c = c(1)(2:4)
    q = particle(3, 4)
    !$acc end kernels
    if (any(a /= spread(s, 1, 4)) .or. any(d /= '') .or. any(c /= 'xyd')) error stop 'fill'
    if (any(q%x /= 3) .or. any(q%v /= 4)) error stop 'fill with an object'
  end subroutine

  subroutine shifts(c)
    character(*) :: c(:)
    type(particle) :: q(8), r(64, 5)
    q = [(particle(i, -i), i=1, 8)]
    r = spread(q(:5), 1, 64)
    !$acc kernels
    q(2:) = q(:7)
    c(size(c):1:-1) = c
    !$acc end kernels
    !$acc parallel loop
    do i = 1, 64
      r(i, 2:5) = r(i, 1:4)
    end do
    if (any(q%x /= [1, (i, i=1, 7)]) .or. any(r(9, :)%v /= -[1, 1, 2, 3, 4])) error stop 'objects'
    if (any(c /= ['ef', 'cd', 'ab'])) error stop 'texts'
  end subroutine

  subroutine through_pointer
    type(domain) :: d
    real, pointer :: u(:), f(:)
    allocate (d%s)
    d%s%u = [(i, i=1, 300)]
    d%s%fixed = d%s%u
    u => d%s%u
    f => d%s%fixed
    !$acc kernels copy(d%s%fixed)
    u(2:) = d%s%u(:299)
    f(2:) = d%s%fixed(:299)
    !$acc end kernels
    if (any(u /= [1, (i, i=1, 299)]) .or. any(f /= u)) error stop 'through a pointer'
  end subroutine

  subroutine new_target
    real, target :: a(8, 3)
    real :: b(8)
    real, pointer :: p(:)
    a = 0
    b = 1
    p => null()
    !$acc serial copy(a)
    p => a(:, 2)
    p = b
    !$acc end serial
    if (sum(a) /= 8) error stop 'new target'
  end subroutine

  subroutine extended(p)
    class(particle), contiguous :: p(:)
    !$acc parallel loop
    do i = 1, size(p)
      p(i)%x = i
    end do
  end subroutine

  subroutine mark(q, n)
    !$acc routine seq
    integer :: n
    type(particle) :: q(n)
    q(n)%v = q(1)%x
  end subroutine

  subroutine rows(q)
    type(particle) :: q(:, :)
    !$acc parallel loop
    do i = 1, size(q, 1)
      call mark(q(i, :), size(q, 2))
    end do
  end subroutine

  subroutine constructors(x)
    integer :: x(0:, -1:), a(8, 5), b(5), expected(8)
    b = [1, 2, 3, 4, 5]
    !$acc kernels
    b = [b(5), b(1:4)]
    !$acc end kernels
    !$acc parallel loop
    do j = 1, 5
      a(:, j) = [j, x(0:1, -1:0) + 1, ubound(x), sum(lbound(x))]
    end do
    expected = [5, x(0:1, -1:0) + 1, ubound(x), -1]
    if (any(b /= [5, 1, 2, 3, 4]) .or. any(a(:, 5) /= expected)) error stop 'constructors'
  end subroutine
end module

program main
  use statements
  character(2) :: c(3) = ['ab', 'cd', 'ef']
  type(heavy) :: h(4) = heavy(0, 8, 9)
  type(particle) :: q(2, 3) = particle(7, 0)
  call fills
  call shifts(c)
  call through_pointer
  call new_target
  call extended(h)
  if (any(h%x /= [1, 2, 3, 4]) .or. any(h%v /= 8) .or. any(h%mass /= 9)) error stop 'extended'
  call rows(q)
  if (any(q(:, 3)%v /= 7) .or. sum(q%v) /= 14) error stop 'rows'
  call constructors(reshape([(i, i=1, 12)], [3, 4]))
end program
