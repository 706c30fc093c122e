! Each kind of array reaches the device with its own bounds and strides.
module shapes
  implicit none
  real, allocatable :: grown(:, :)
contains
  subroutine explicit(lo, hi, a)
    integer :: lo, hi, i, j
    real :: a(lo:hi, -1:2)
    !$acc parallel loop collapse(2)
    do j = -1, 2
      do i = lo, hi
        a(i, j) = 10 * i + j
      end do
    end do
  end subroutine

  subroutine assumed_size(n, a)
    integer :: n, i
    real :: a(n, *)
    !$acc parallel loop copy(a(:, 2:3))
    do i = 1, n
      a(i, 3) = a(i, 2) + 1
    end do
  end subroutine

  subroutine assumed_shape(a, extra)
    real :: a(0:, :)
    real, optional :: extra(:)
    integer :: i, j
    !$acc parallel loop collapse(2) copyin(extra)
    do j = 1, size(a, 2)
      do i = 0, size(a, 1) - 1
        a(i, j) = i + 100 * j
        if (present(extra)) a(i, j) = a(i, j) + extra(j)
      end do
    end do
  end subroutine

  subroutine assumed_rank(a)
    real, contiguous :: a(..)
    integer :: i
    !$acc data copy(a)
    select rank (a)
    rank (1)
      !$acc parallel loop present(a)
      do i = 1, size(a)
        a(i) = -i
      end do
    end select
    !$acc end data
  end subroutine

  real function automatic(n)
    integer :: n, i
    real :: work(n)
    automatic = 0
    !$acc data create(work)
    !$acc parallel loop
    do i = 1, n
      work(i) = i
    end do
    !$acc parallel loop reduction(+:automatic)
    do i = 1, n
      automatic = automatic + work(n + 1 - i)
    end do
    !$acc end data
  end function
end module

program main
  use shapes
  implicit none
  real, target :: a(-3:5, -1:2), b(12, 6), want(12, 6), line(7)
  real, pointer :: view(:, :)
  real :: shared(5), factor
  common /block/ factor, shared
  integer :: i, j

  call explicit(-3, 5, a)
  if (any(a /= reshape([((10. * i + j, i = -3, 5), j = -1, 2)], shape(a)))) error stop 1
  call assumed_size(9, a)
  if (any(a(:, 1) /= a(:, 0) + 1) .or. a(5, 2) /= 52) error stop 2

  b = -1
  want = -1
  want(11:1:-2, 2:6:2) = reshape([((i + 100. * j, i = 0, 5), j = 1, 3)], [6, 3])
  call assumed_shape(b(11:1:-2, 2:6:2))
  if (any(b /= want)) error stop 3
  call assumed_shape(b, [(0.5 * j, j = 1, 6)])
  if (any(b /= reshape([((i + 100.5 * j, i = 0, 11), j = 1, 6)], shape(b)))) error stop 4
  call assumed_shape(b(1:0, :))

  want = b
  want(2:12:5, 4) = 7
  view(5:, 0:) => b(2:12:5, 4:4)
  !$acc parallel loop
  do i = lbound(view, 1), ubound(view, 1)
    view(i, 0) = 7
  end do
  if (any(b /= want)) error stop 5

  call assumed_rank(line)
  if (any(line /= [(-i, i = 1, 7)])) error stop 6
  if (automatic(100) /= 5050) error stop 7

  allocate (grown(-2:2, 3:4))
  factor = 3
  !$acc parallel loop copy(/block/) copyout(grown)
  do i = -2, 2
    grown(i, :) = factor * i
    shared(i + 3) = i
  end do
  if (any(grown(:, 4) /= 3 * shared) .or. shared(1) /= -2) error stop 8
end program
