! The forms of loops, with their clauses.
program main
  implicit none
  integer, parameter :: n = 40, depth = 2
  integer :: a(n, n), line(n), i, j, k, t, total, steps(n)
  integer(8) :: wide
  integer(2) :: narrow

  a = 0
  !$acc parallel loop collapse(depth)
  do j = n, 1, -3
    do i = 2, n, 7
      a(i, j) = i + j
    end do
  end do
  if (sum(a) /= sum([((i + j, i = 2, n, 7), j = n, 1, -3)])) error stop 1

  !$acc parallel loop collapse(force:2) private(t)
  do j = 1, n
    t = 2 * j
    do i = 1, n
      a(i, j) = t + i
    end do
  end do
  if (any(a /= reshape([((2 * j + i, i = 1, n), j = 1, n)], [n, n]))) error stop 2

  total = 0
  !$acc parallel loop
  do concurrent(i=1:n, j=1:n, i < j) local(t) reduce(+:total)
    t = i * j
    total = total + t
  end do
  if (total /= sum([((i * j, i = 1, j - 1), j = 1, n)])) error stop 3

  !$acc parallel loop gang
  do 10 j = 1, n
    !$acc loop vector
    do 10 i = 1, n
      if (i == j) goto 10
      a(i, j) = 0
10 continue
  if (count(a /= 0) /= n) error stop 4

  !$acc parallel loop private(k)
  outer: do i = 1, n
    k = i
    steps(i) = 0
    do while (k /= 1)
      if (steps(i) == 20) cycle outer
      select case (mod(k, 2))
      case (0)
        k = k / 2
      case default
        k = 3 * k + 1
      end select
      steps(i) = steps(i) + 1
    end do
    do j = 1, n
      if (j * j > i) exit
    end do
    line(i) = j
  end do outer
  if (any(steps([1, 2, 3, 27]) /= [0, 1, 7, 20]) .or. any(line([1, 4, 10]) /= [2, 3, 4])) error stop 5

  !$acc kernels
  !$acc loop tile(8, *)
  do wide = 1, n
    do narrow = 1, n
      a(narrow, wide) = int(wide - narrow)
    end do
  end do
  do i = 2, n
    line(i) = line(i - 1) + a(1, i)
  end do
  !$acc end kernels
  if (line(n) /= 2 + n * (n - 1) / 2) error stop 6

  !$acc parallel loop collapse(2)
  do j = 1, n
    do i = 1, j
      a(i, j) = 1000
    end do
  end do
  if (count(a == 1000) /= n * (n + 1) / 2) error stop 7

  !$acc parallel loop
  do i = 1, n
    block
      integer :: own(3)
      own = i
      associate (cell => a(i, 1))
        cell = sum(own)
      end associate
    end block
  end do
  if (any(a(:, 1) /= [(3 * i, i = 1, n)])) error stop 8
end program
