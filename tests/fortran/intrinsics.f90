! The numeric, bit and character intrinsics give the host's results, and `print` writes a line.
! output: "cell 3 2.5 T"
module table
  implicit none
contains
  pure subroutine evaluate(i, x, r, k)
    !$acc routine seq
    integer, intent(in) :: i
    real(8), intent(in) :: x
    real(8), intent(out) :: r(30)
    integer, intent(out) :: k(26)
    complex(8) :: z
    character(8) :: word
    z = cmplx(x, 0.5d0, 8)
    r(1:10) = [x**i, x**3, abs(x)**0.3d0, mod(x, 0.7d0), modulo(x, -0.7d0), sign(2d0, x), dim(x, 1d0), &
               atan2(x, 2d0), hypot(x, 3d0), erf(x)]
    r(11:20) = [anint(x), aint(x), fraction(x), scale(x, i), spacing(x), nearest(x, 1d0), gamma(abs(x)), &
                log10(abs(x)), tanh(x), real(real(x)**(-2), 8)]
    r(21:30) = [abs(z), real(z**i), aimag(exp(z) / conjg(z)), real(sqrt(z)), aimag(log(z)), real(sin(z)), &
                max(x, 0d0, -x), asinh(x), erfc(x), real(z**z)]
    k(1:10) = [nint(x), floor(x), ceiling(x), int(x), exponent(x), modulo(i, -3), 2**i, ishft(i, -1), &
               ishftc(i, 2, 4), ibits(i, 1, 2)]
    k(11:17) = [popcnt(i), leadz(i), trailz(i), ibclr(ibset(i, 5), 0), merge(1, 0, btest(i, 1)), &
                int(transfer(x, 1_8) / 2_8**40), transfer(real(x), 1)]
    word = ' ab' // achar(iachar('a') + i)
    k(18:26) = [len_trim(word), index(word, 'b', back=.true.), scan(word, 'cde'), verify(word, ' ab'), &
                merge(1, 0, word < ' abd'), merge(1, 0, trim(word) // '!' == ' abc!'), &
                index(adjustl(word), 'a'), index(adjustr(word), 'a'), len(trim(word))]
  end subroutine
end module

program main
  use table
  implicit none
  integer, parameter :: n = 9
  real(8) :: x(n), r(30, n), want_r(30)
  integer :: i, k(26, n), want_k(26)
  x = [(1.3d0 * i - 4.4d0, i = 1, n)]
  !$acc parallel loop
  do i = 1, n
    call evaluate(i, x(i), r(:, i), k(:, i))
    if (i == 3) print *, 'cell', i, 2.5, i > 0
    if (x(i) > 100) error stop 'too large'
  end do
  do i = 1, n
    call evaluate(i, x(i), want_r, want_k)
    if (any(abs(r(:, i) - want_r) > 1d-6 * abs(want_r)) .or. any(k(:, i) /= want_k)) error stop 1
  end do
  if (any(k(18:26, 2) /= [4, 3, 4, 4, 1, 1, 1, 6, 4]) .or. k(17, 1) /= transfer(real(x(1)), 1)) error stop 2
end program
