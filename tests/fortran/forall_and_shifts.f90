! A statement reads all its operands before it assigns, whatever their bounds.
program main
  implicit none
  integer, parameter :: n = 300
  integer, target :: a(0:n), order(n), grid(-1:n, 3:5)
  integer, pointer :: p(:)
  integer :: i, j, old(0:n), was(-1:n, 3:5), pairs(2, n)

  old = [(mod(i * 7, 11) - 3, i=0, n)]
  a = old
  p(0:) => a
  order = [(n + 1 - i, i=1, n)]
  grid = reshape([(i, i=1, size(grid))], shape(grid))
  was = grid
  pairs = 0
  !$acc kernels
  forall (i=n:1:-1, a(i) > 0)
    p(i) = -a(i - 1) - 10
    forall (j=1:2) pairs(j, i) = a(i) * j
  end forall
  forall (i=1:n) order(order(i)) = 2 * i
  grid = cshift(grid, [1, -2, n + 3], 1) + 1000 * eoshift(grid, 1)
  !$acc end kernels

  do i = 1, n
    if (a(i) /= merge(-old(i - 1) - 10, old(i), old(i) > 0)) error stop 1
    if (pairs(2, i) /= merge(2 * a(i), 0, old(i) > 0)) error stop 2
    if (order(i) /= 2 * (n + 1 - i)) error stop 3
  end do
  if (grid(-1, 3) /= 1001 * was(0, 3) .or. grid(n, 4) /= was(n - 2, 4)) error stop 4
  if (grid(n, 5) /= was(-1, 5) .or. grid(0, 4) /= was(n, 4) + 1000 * was(1, 4)) error stop 5
  call shift_on_host(old)
  if (old(0) /= 4 .or. old(n) /= -3) error stop 6
contains
  subroutine shift_on_host(line)
    integer :: line(0:)
    line = cshift(line, 1) + 0
  end subroutine
end program
