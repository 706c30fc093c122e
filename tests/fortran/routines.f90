! Routines of each level, and data under `declare`.
module physics
  implicit none
  !$acc declare create(gravity, table)
  real :: gravity = 1
  real, allocatable :: table(:)
  real, parameter :: weights(3) = [1, 2, 4]
contains
  elemental real function weight(mass)
    !$acc routine seq
    real, intent(in) :: mass
    weight = gravity * mass
  end function

  subroutine smooth(n, column, shift)
    !$acc routine seq
    integer, intent(in) :: n
    real :: column(n), old(n)
    real, optional, intent(in) :: shift
    !$acc declare present(column) create(old)
    old = column
    column(2:n) = old(1:n - 1) + table(1:n - 1)
    if (present(shift)) column = column + shift
  end subroutine

  !$acc routine(row_sum) vector
  subroutine row_sum(row, total)
    real, intent(in) :: row(:)
    real, intent(out) :: total
    real :: own
    integer :: i
    own = 0
    !$acc loop vector reduction(+:own)
    do i = 1, size(row)
      own = own + row(i) * weights(mod(i, 3) + 1)
    end do
    total = own
  end subroutine

  function cross(a, b)
    real, intent(in) :: a(3), b(3)
    real :: cross(3)
    cross = a([2, 3, 1]) * b([3, 1, 2]) - a([3, 1, 2]) * b([2, 3, 1])
  end function

  ! Sets a section to the number of calls so far, times the block's scalar.
  subroutine count_calls(x, first, is_first_call)
    real :: x(2, 0:3), factor
    integer :: first
    logical :: is_first_call
    real, save :: calls(1)
    common /scaling/ factor
    !$acc declare copyout(x(:, first:2)) create(calls, /scaling/)
    !$acc serial
    if (is_first_call) calls = 0
    calls = calls + 1
    factor = 10
    !$acc end serial
    !$acc parallel
    x(:, first:2) = calls(1) * factor
    !$acc end parallel
  end subroutine

  subroutine declared_in_procedure()
    real :: x(2, 0:3)
    x = -1
    call count_calls(x, 1, .true.)
    call count_calls(x, 2, .false.)
    if (any(x /= spread([-1, 10, 20, -1], 1, 2))) error stop 3
  end subroutine

  subroutine replace_table()
    real, allocatable :: other(:)
    real :: column(2)
    other = [7, 8]
    column = 1
    !$acc enter data copyin(other)
    call move_alloc(other, table)
    !$acc serial
    call smooth(2, column)
    !$acc end serial
    if (column(2) /= 8) error stop 4
  end subroutine
end module

program main
  use physics
  use openacc
  implicit none
  integer, parameter :: n = 30, m = 8
  real :: a(n, m), want(n, m), sums(n), wanted_sums(n), offset
  integer :: i

  allocate (table(m))
  table = [(i, i = 1, m)]
  gravity = 10
  offset = 3
  !$acc update device(gravity, table)
  a = reshape([(mod(i, 11), i = 1, n * m)], [n, m])
  want = a
  !$acc parallel loop
  do i = 1, n
    call work(a(i, :), i)
  end do
  !$acc parallel loop gang
  do i = 1, n
    call row_sum(a(i, :), sums(i))
  end do
  do i = 1, n
    call work(want(i, :), i)
    call row_sum(want(i, :), wanted_sums(i))
  end do
  if (any(a /= want) .or. any(sums /= wanted_sums)) error stop 1
  if (.not. acc_is_present(table)) error stop 2
  call declared_in_procedure()
  call replace_table()
  deallocate (table)
contains
  subroutine work(row, i)
    real :: row(:)
    integer :: i
    row = weight(row) + offset
    call smooth(m, row)
    if (mod(i, 2) == 0) call smooth(m, row, real(i))
    row(1:3) = cross(row(1:3), weights)
  end subroutine
end program
