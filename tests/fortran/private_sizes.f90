! Automatic arrays and temporaries whose sizes only the device knows.
module columns
  implicit none
  integer :: levels
  !$acc declare create(levels)
  type grid
    integer :: levels
    real, allocatable :: u(:, :)
  end type
contains
  subroutine reverse(x, n)
    !$acc routine seq
    integer, intent(in) :: n
    real :: x(n), work(n)
    work = x(n:1:-1)
    x = work
  end subroutine

  subroutine reverse_with_lanes(x)
    !$acc routine vector
    real :: x(levels), work(levels)
    integer :: k
    !$acc loop vector
    do k = 1, levels
      work(k) = x(levels + 1 - k)
    end do
    !$acc loop vector
    do k = 1, levels
      x(k) = work(k)
    end do
  end subroutine
end module

program main
  use columns
  implicit none
  ! A column of `tall` is larger than the room for a size that cannot be foreseen.
  integer, parameter :: n = 70, tall = 2500
  type(grid) :: g
  real :: expected(n, n), long(tall, 3)
  integer, allocatable :: counts(:, :)
  integer :: i, j, depth(n), last

  levels = n
  g%levels = n - 3
  g%u = reshape([(i, i = 1, n * n)], [n, n])
  depth = [(mod(7 * i, n), i = 1, n)]
  expected = g%u
  do j = 1, n
    call reverse(expected(:, j), n)
    call reverse(expected(:, j), g%levels)
    call reverse(expected(:, j), depth(j))
  end do
  !$acc update device(levels)
  !$acc data copy(g, g%u)
  !$acc parallel loop gang
  do j = 1, n
    call reverse_with_lanes(g%u(:, j))
  end do
  !$acc parallel loop gang vector
  do j = 1, n
    call reverse(g%u(:, j), g%levels)
    call reverse(g%u(:, j), depth(j))
  end do
  !$acc end data
  if (any(g%u /= expected)) error stop 1

  long = spread([(i, i = 1, tall)], 2, 3)
  last = size(long, 2)
  !$acc parallel loop
  do j = 1, last
    long(j:, j) = long(tall:j:-1, j)
  end do
  do j = 1, 3
    if (any(long(j:, j) /= [(i, i = tall, j, -1)])) error stop 2
  end do

  allocate (counts(2, 3), source=0)
  !$acc parallel loop reduction(+:counts)
  do i = 1, 100
    counts(1 + mod(i, 2), :) = counts(1 + mod(i, 2), :) + i
  end do
  if (any(counts /= spread([2550, 2500], 2, 3))) error stop 3

  call many_iterations(tall)
  call pointer_as_work_array()
contains
  subroutine pointer_as_work_array()
    integer, pointer :: work(:), table(:)
    integer :: picked(n)
    allocate (work(0:4), table(2), source=3)
    !$acc parallel loop private(work, table)
    do j = 1, n
      work = j
      work(mod(j, 5)) = table(2)
      picked(j) = sum(work)
    end do
    if (any(picked /= [(4 * j + 3, j = 1, n)])) error stop 5
  end subroutine

  ! All the iterations' arrays together would overflow the stack of the host's version.
  subroutine many_iterations(m)
    integer, intent(in) :: m
    integer :: work(m), picked(4000)
    !$acc parallel loop private(work)
    do j = 1, size(picked)
      work = j
      work(1 + mod(j, m)) = 1
      picked(j) = work(1 + mod(j + 1, m))
    end do
    if (any(picked /= [(j, j = 1, size(picked))])) error stop 4
  end subroutine
end program
