! What the random Fortran cases share. Its output is that of prelude.h.
module prelude
  implicit none
  type holder
    real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  end type
  ! The grids lie in `room`, where a stray write to a gap shows too.
  type state
    integer :: n, m, first(3), last(3), step(3)
    real(8), allocatable :: room(:, :, :), v(:), w(:)
    real(8) :: s
  end type
  integer :: checked = 0, wrong = 0
contains
  type(state) function start(round)
    integer, intent(in) :: round
    integer, parameter :: rows(4) = [37, 2, 130, 19], columns(4) = [21, 5, 67, 300]
    integer :: i, n, m
    n = rows(round)
    m = columns(round)
    start%n = n
    start%m = m
    start%first = 1
    start%last = n
    start%step = 1
    if (round == 4) then
      start%first = [1, 2 * n, 3]
      start%last = [2 * n, n + 1, n + 2]
      start%step = [2, -1, 1]
      n = 2 * n
    end if
    start%room = reshape([(mod(i * 7 + i / 13 + round, 23) - 11, i = 1, n * m * 3)], [n, m, 3])
    start%v = [(mod(i * 5, 11) - 4, i = 1, start%n)]
    start%w = [(mod(i * 3, 7) - 3, i = 1, m)]
    start%s = round
  end function

  ! Whether the arguments name the case, or there are none.
  logical function begins(name)
    character(*) :: name
    character(40) :: word
    integer :: a
    begins = command_argument_count() == 0
    do a = 1, command_argument_count()
      call get_command_argument(a, word)
      begins = begins .or. word == name
    end do
    if (begins) print '(2a)', 'begin ', name
    flush (6)
  end function

  subroutine compare(round, got, want)
    integer :: round
    type(state) :: got, want
    checked = checked + 1
    if (all(got%room == want%room) .and. all(got%v == want%v) .and. all(got%w == want%w) .and. &
        got%s == want%s) return
    wrong = wrong + 1
    print '(a, i0, a, 3(1x, i0), a, 2(1x, g0))', 'wrong: in round ', round, &
      ', the first wrong cell is', findloc(got%room == want%room, .false.), &
      '; s and its twin are', got%s, want%s
  end subroutine
end module
