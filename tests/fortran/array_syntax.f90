! Array statements under `kernels` give what the same statements give on the host.
module statements
  implicit none
  type results
    real(8) :: a(37, 11), b(37, 11), row(11), column(37), numbers(9), square(11, 11)
    integer :: places(8)
    logical :: tests(2)
  end type
contains
  subroutine work(r, a, b, on_device)
    type(results) :: r
    real(8) :: a(:, :), b(:, :), row(size(a, 2)), column(size(a, 1)), numbers(9), square(11, 11)
    logical :: on_device, tests(2)
    integer :: n, i, places(8)
    n = size(a, 1)
    !$acc kernels if(on_device)
    a(2:n, :) = a(1:n - 1, :) + b(n:2:-1, :)
    b = cshift(b, 3, dim=2) - eoshift(a, -1)
    where (a > 5)
      a = a - 7
    elsewhere (a < 0)
      a = b
    elsewhere
      b = 0
    end where
    forall (i=2:n) a(i, 1) = a(i - 1, 1)
    row = sum(a, dim=1) + maxval(b, 1)
    column = minval(a, 2) + count(b > 0, 2)
    a = a + spread(row, 1, n) * merge(1, 0, b < 0)
    square = matmul(transpose(a), b)
    numbers(1) = sum(a, mask=b > 0)
    numbers(2) = maxval(abs(a - b))
    numbers(3) = minval(a, mask=a > 1e30)
    numbers(4) = dot_product(a(:, 2), b(:, 3))
    numbers(5) = product(sign(1d0, column))
    numbers(6) = norm2(b)
    numbers(7:9) = [a(1, 1), 2d0, real(size(b), 8)]
    places(1:2) = maxloc(b)
    places(3) = minloc(column, 1)
    places(4) = count(a > b)
    places(5:6) = findloc(b, 0d0)
    places(7) = maxloc(column, 1, back=.true.)
    places(8) = iany(int(row))
    tests(1) = any(a > 1e9)
    tests(2) = all(b < 1e9)
    !$acc end kernels
    r = results(a, b, row, column, numbers, square, places, tests)
  end subroutine

  type(results) function run(on_device)
    logical :: on_device
    real(8) :: a(37, 11), b(74, 11)
    integer :: i
    a = reshape([(modulo(7 * i, 13) - 4, i = 1, size(a))], shape(a))
    b = reshape([(modulo(5 * i, 17) - 8, i = 1, size(b))], shape(b))
    call work(run, a, b(::2, :), on_device)
  end function
end module

program main
  use statements
  implicit none
  type(results) :: got, want
  integer :: i, j
  real :: small(3), matrix(3, 3), norms(50), rows(50, 3)
  got = run(.true.)
  want = run(.false.)
  if (any(got%a /= want%a) .or. any(got%b /= want%b) .or. any(got%square /= want%square)) error stop 1
  if (any(got%row /= want%row) .or. any(got%column /= want%column)) error stop 2
  if (any(abs(got%numbers - want%numbers) > 1d-9)) error stop 3
  if (any(got%places /= want%places) .or. any(got%tests .neqv. want%tests)) error stop 4
  ! The host runs the same expansions, so some results are checked against Flang's library too.
  if (any(got%places(1:2) /= maxloc(got%b)) .or. any(got%places(5:6) /= findloc(got%b, 0d0))) error stop 5
  if (got%places(7) /= maxloc(got%column, 1, back=.true.) .or. got%places(8) /= iany(int(got%row))) error stop 6
  if (got%numbers(3) /= huge(1d0) .or. abs(got%numbers(6) - norm2(got%b)) > 1d-9) error stop 7
  if (any(got%square /= matmul(transpose(got%a), got%b))) error stop 8

  matrix = reshape([(i, i = 1, 9)], [3, 3])
  !$acc parallel loop private(small)
  do i = 1, 50
    small = [(real(i + j), j = 1, 3)]
    small = matmul(matrix, small)
    rows(i, :) = small(3:1:-1)
    norms(i) = norm2([3., 4.] * i) 
  end do
  do i = 1, 50
    if (any(rows(i, 3:1:-1) /= matmul(matrix, [(real(i + j), j = 1, 3)]))) error stop 9
    if (abs(norms(i) - 5 * i) > 1e-3) error stop 10
  end do
end program
