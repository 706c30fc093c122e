! The sizes, inputs, timing and reporting of yardstick.h and expert.h, for the Fortran versions.
module yardstick
  implicit none
  integer, parameter :: samples = 7, bins = 1024, row_length = 27, tiny_length = 1024
  integer(8) :: stream
  integer :: plane, cube, rows, bodies, matrix, launches
  real(8), private :: times(0:samples), started
  integer, private :: taken = -1
contains
  ! Usage: PROGRAM small|large [WORKLOAD...]
  subroutine read_sizes()
    character(8) :: word
    call get_command_argument(1, word)
    select case (word)
    case ('small')
      stream = 2**22; plane = 1024; cube = 128; rows = 2**17; bodies = 2048; matrix = 256; launches = 500
    case ('large')
      stream = 2**27; plane = 8192; cube = 512; rows = 2**22; bodies = 65536; matrix = 2048; launches = 2000
    case default
      error stop 'usage: PROGRAM small|large [WORKLOAD...]'
    end select
  end subroutine

  logical function chosen(name)
    character(*) :: name
    character(32) :: word
    integer :: a
    chosen = command_argument_count() == 1
    do a = 2, command_argument_count()
      call get_command_argument(a, word)
      chosen = chosen .or. word == name
    end do
  end function

  pure integer(8) function scramble(i, seed)
    integer(8), intent(in) :: i
    integer, intent(in) :: seed
    scramble = int((i + shiftl(int(seed, 8), 40)) * int(z'9E3779B97F4A7C15', 16), 8)
    scramble = shiftr(int(ieor(scramble, shiftr(scramble, 29)) * int(z'BF58476D1CE4E5B9', 16), 8), 32)
  end function

  subroutine noise(v, n, seed)
    integer(8) :: n, i
    real(8) :: v(n)
    integer :: seed
    do i = 1, n
      v(i) = scramble(i, seed) / 4294967296d0
    end do
  end subroutine

  subroutine float_noise(v, n, seed)
    integer(8) :: n, i
    real :: v(n)
    integer :: seed
    do i = 1, n
      v(i) = shiftr(scramble(i, seed), 8) / 16777216.
    end do
  end subroutine

  real(8) function digest(v, n)
    integer(8) :: n, i
    real(8) :: v(0:n - 1)
    digest = 0
    do i = 0, n - 1
      digest = digest + abs(v(i)) * (1 + mod(i, 7_8))
    end do
  end function

  real(8) function float_digest(v, n)
    integer(8) :: n, i
    real :: v(0:n - 1)
    float_digest = 0
    do i = 0, n - 1
      float_digest = float_digest + abs(real(v(i), 8)) * (1 + mod(i, 7_8))
    end do
  end function

  real(8) function now()
    integer(8) :: count, rate
    call system_clock(count, rate)
    now = real(count, 8) / rate
  end function

  ! `do while (timed())` runs its body once to warm up, then `samples` times on the clock.
  logical function timed()
    if (taken >= 0) times(taken) = now() - started
    timed = taken < samples
    taken = merge(taken + 1, -1, timed)
    started = now()
  end function

  subroutine report(name, operations, result)
    character(*) :: name
    integer :: operations, s
    real(8) :: result
    real(8) :: median
    median = minval(times(1:), [(2 * count(times(1:) <= times(s)) > samples, s = 1, samples)])
    print '(a, t17, f15.3, es19.10)', name, 1d6 * median / operations, result
  end subroutine
end module
