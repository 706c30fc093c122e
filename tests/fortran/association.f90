! A variable keeps its presence, its equivalences and its clauses in copies and internal procedures.
module associations
  implicit none
contains
  subroutine add(x, w)
    !$acc routine seq
    real :: x
    real, optional :: w(2)
    if (present(w)) x = x + w(2)
    if (present(w)) w(1) = 0
  end subroutine

  logical function given(w, s, p)
    real, optional :: w(:), s
    real, optional, allocatable :: p(:)
    given = present(w) .or. present(s) .or. present(p)
  end function

  subroutine optionals(expected, w, f, s, p, t)
    integer :: expected, i
    real, optional :: w(:), f(2), s
    real, optional, allocatable :: p(:)
    character(*), optional :: t
    real :: a(4)
    !$acc data copy(w, s, p)
    !$acc host_data use_device(w, s, p)
    if (given(w, s, p) .neqv. expected > 0) error stop 'host_data, passed on'
    if (present(w) .neqv. expected > 0) error stop 'host_data'
    !$acc end host_data
    !$acc end data
    a = 0
    !$acc parallel loop firstprivate(w, f)
    do i = 1, 4
      if (present(w)) a(i) = w(2)
      call add(a(i), f)
    end do
    !$acc parallel loop reduction(+:s)
    do i = 1, 4
      if (present(s)) s = s + 1
      if (present(s)) a(i) = a(i) + 1
    end do
    !$acc serial
    do i = 1, 4
      call add(a(i), w)
    end do
    !$acc end serial
    !$acc parallel loop
    do i = 1, 4
      a(i) = a(i) + inner()
    end do
    if (any(a /= expected)) error stop 'optionals'
  contains
    real function inner()
      !$acc routine seq
      inner = 0
      if (present(s)) inner = s
      if (present(w)) inner = inner + w(1) + w(2)
      if (present(f)) inner = inner + f(2)
      if (present(p)) inner = inner + 10
      if (present(t)) inner = inner + len(t)
    end function
  end subroutine

  subroutine host(n)
    integer :: n, j
    real :: a(300), b(300), dt, table(n, n), column(0:n - 1)
    equivalence (a, b)
    !$acc declare create(dt)
    dt = 1
    !$acc serial
    dt = 5
    !$acc end serial
    a = 0
    call running_sum
    if (a(300) /= 5 * 299) error stop 'equivalence and declare'
    !$acc parallel loop gang private(column)
    do j = 1, n
      call fill
      table(:, j) = column
    end do
    if (any(table(n, :) /= [(n - 1 + j, j=1, n)])) error stop 'private array'
  contains
    subroutine running_sum
      integer :: i
      real :: step(1)
      !$acc parallel
      step = dt
      !$acc end parallel
      !$acc kernels
      do i = 2, 300
        a(i) = b(i - 1) + step(1)
      end do
      !$acc end kernels
    end subroutine

    subroutine fill
      !$acc routine seq
      integer :: k
      do k = 0, n - 1
        column(k) = k + j
      end do
    end subroutine
  end subroutine

  subroutine squares(x)
    !$acc routine vector
    real :: x(40), t
    integer :: i
    !$acc loop vector private(t)
    do i = 1, 40
      call square
      x(i) = t
    end do
  contains
    subroutine square
      t = i * i
    end subroutine
  end subroutine

  subroutine inquiries(text, x, unused, n)
    integer :: n, i, a(4)
    character(*) :: text
    real :: x(n)
    real, optional :: unused(:)
    !$acc data copyin(text, x) copyout(a)
    !$acc parallel loop default(present)
    do i = 1, 4
      a(i) = measure()
    end do
    !$acc end data
    if (any(a /= 23) .or. .not. other()) error stop 'inquiries'
  contains
    integer function measure()
      !$acc routine seq
      measure = 10 * len(text) + size(x)
    end function

    logical function other()
      other = present(unused)
    end function
  end subroutine

  subroutine scalars
    real :: a(64), t, u, v
    integer :: i, k
    common /work/ u, v
    t = 0
    k = 0
    !$acc kernels
    t = 3
    k = 4
    block
      integer :: k
      do k = 1, 64
        a(k) = k
      end do
    end block
    !$acc end kernels
    !$acc parallel
    t = 9
    a(1) = t
    !$acc end parallel
    if (t /= 3 .or. k /= 4) error stop 'scalars'
    v = -1
    !$acc parallel loop private(/work/)
    do i = 1, 64
      u = i
      v = 2 * u
      a(i) = v
    end do
    if (sum(a) /= 64 * 65 .or. v /= -1) error stop 'private common block'
    !$acc parallel num_gangs(1)
    call squares(a)
    !$acc end parallel
    if (any(a(:40) /= [(i * i, i=1, 40)])) error stop 'private in a routine'
  end subroutine

  subroutine part_by_another_name
    type grid
      real :: dt, levels(4)
    end type
    type(grid) :: g
    real :: a(4)
    g = grid(2, [1, 2, 3, 4])
    associate (levels => g%levels)
      !$acc data copyin(levels)
      !$acc kernels
      a = levels * g%dt
      !$acc end kernels
      !$acc end data
    end associate
    if (any(a /= [2, 4, 6, 8])) error stop 'associate name'
  end subroutine
end module

program main
  use associations
  real :: w(3) = [1, 7, 2], f(2) = [3, 4], s = 0
  real, allocatable :: p(:)
  allocate (p(2), source=0.)
  call optionals(0)
  call optionals(32, w(::2), f, s, p, 'abc')
  call host(16)
  call inquiries('ab', w, f, 3)
  call scalars
  call part_by_another_name
end program
