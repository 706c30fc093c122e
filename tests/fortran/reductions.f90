! Each operator and type of a reduction, and the atomic forms.
program main
  implicit none
  integer, parameter :: n = 1000
  type totals
    real(8) :: mass
    integer :: cells
  end type
  type(totals) :: all_of
  integer :: i, j, v(n), ands, ors, xors, bins(0:6), next, slots(n), slot, inner
  integer(1) :: least
  integer(8) :: product_of
  real :: top, less, rows(20)
  complex(8) :: z
  logical :: every, some, same, odd

  v = [(modulo(37 * i, 101) + 128, i = 1, n)]
  ands = -1; ors = 0; xors = 5; least = 127; product_of = 3; top = -1e9; less = 1; z = (1, 1)
  every = .true.; some = .false.; same = .true.; odd = .false.; bins = 1; all_of = totals(2, 3)
  !$acc parallel loop reduction(iand:ands) reduction(ior:ors) reduction(ieor:xors) &
  !$acc   reduction(min:least) reduction(*:product_of) reduction(max:top) reduction(-:less) &
  !$acc   reduction(+:z, bins, all_of%mass, all_of%cells) reduction(.and.:every) &
  !$acc   reduction(.or.:some) reduction(.eqv.:same) reduction(.neqv.:odd)
  do i = 1, n
    ands = iand(ands, v(i))
    ors = ior(ors, v(i))
    xors = ieor(xors, v(i))
    least = min(least, int(v(i) - 130, 1))
    if (mod(i, 50) == 0) product_of = product_of * 2
    top = max(top, -real(v(i)))
    less = less - v(i)
    z = z + cmplx(i, -1, 8)
    bins(mod(i, 7)) = bins(mod(i, 7)) + 1
    all_of%mass = all_of%mass + 0.5
    all_of%cells = all_of%cells + 1
    every = every .and. v(i) > 0
    some = some .or. v(i) == 200
    same = same .eqv. i > 3
    odd = odd .neqv. i <= 5
  end do
  if (ands /= iall(v) .or. ors /= iany(v) .or. xors /= ieor(5, iparity(v)) .or. least /= -2) error stop 1
  if (product_of /= 3 * 2**20 .or. top /= -128 .or. less /= 1 - sum(v)) error stop 2
  if (z /= cmplx(500501, 1 - n, 8) .or. sum(bins) /= n + 7 .or. bins(0) /= 143) error stop 3
  if (all_of%mass /= 502 .or. all_of%cells /= n + 3) error stop 4
  if (.not. every .or. .not. some .or. same .or. .not. odd) error stop 5

  !$acc parallel loop gang private(inner)
  do j = 1, size(rows)
    inner = j
    !$acc loop vector reduction(+:inner)
    do i = 1, n
      inner = inner + v(i)
    end do
    rows(j) = inner
  end do
  if (any(rows /= [(j + sum(v), j = 1, size(rows))])) error stop 6

  next = 0; bins = 0; top = 0; odd = .false.; slots = 0; less = 0
  !$acc parallel loop copy(next, top, odd, less)
  do i = 1, n
    !$acc atomic capture
    next = next + 1
    slot = next
    !$acc end atomic
    !$acc atomic write
    slots(slot) = i
    !$acc atomic
    bins(mod(i, 7)) = 1 + bins(mod(i, 7))
    !$acc atomic update
    top = max(real(i), top, 3.)
    !$acc atomic
    odd = odd .neqv. i <= 3
    !$acc atomic
    less = less + i + 1
  end do
  if (next /= n .or. sum(slots) /= 500500 .or. bins(0) /= 142) error stop 7
  if (top /= n .or. .not. odd .or. less /= 501500) error stop 8
end program
