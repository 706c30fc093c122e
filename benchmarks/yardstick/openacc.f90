! The workloads of openacc.c in plain Fortran, on assumed-shape arrays.
module workloads
  use yardstick
  implicit none
contains
  subroutine triad(a, b, c)
    real(8) :: a(:), b(:), c(:)
    integer :: i
    !$acc data copyout(a) copyin(b, c)
    do while (timed())
      !$acc parallel loop present(a, b, c)
      do i = 1, size(a)
        a(i) = b(i) + 0.4d0 * c(i)
      end do
    end do
    !$acc end data
  end subroutine

  subroutine dot(a, b, total)
    real(8) :: a(:), b(:), total
    integer :: i
    !$acc data copyin(a, b)
    do while (timed())
      total = 0
      !$acc parallel loop reduction(+:total) present(a, b)
      do i = 1, size(a)
        total = total + a(i) * b(i)
      end do
    end do
    !$acc end data
  end subroutine

  subroutine jacobi(u, v, change)
    real(8) :: u(:, :), v(:, :), change
    integer :: i, j
    !$acc data copyin(u) copy(v)
    do while (timed())
      change = 0
      !$acc parallel loop collapse(2) reduction(max:change) present(u, v)
      do j = 2, size(u, 2) - 1
        do i = 2, size(u, 1) - 1
          v(i, j) = 0.25d0 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
          change = max(change, abs(v(i, j) - u(i, j)))
        end do
      end do
    end do
    !$acc end data
  end subroutine

  subroutine jacobi_kernels(u, v, change)
    real(8) :: u(:, :), v(:, :), change
    integer :: i, j
    !$acc data copyin(u) copy(v)
    do while (timed())
      change = 0
      !$acc kernels present(u, v)
      do j = 2, size(u, 2) - 1
        do i = 2, size(u, 1) - 1
          v(i, j) = 0.25d0 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
          change = max(change, abs(v(i, j) - u(i, j)))
        end do
      end do
      !$acc end kernels
    end do
    !$acc end data
  end subroutine

  subroutine stencil3d(u, v)
    real(8) :: u(:, :, :), v(:, :, :)
    integer :: i, j, k
    !$acc data copyin(u) copy(v)
    do while (timed())
      !$acc parallel loop collapse(3) present(u, v)
      do k = 2, size(u, 3) - 1
        do j = 2, size(u, 2) - 1
          do i = 2, size(u, 1) - 1
            v(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) &
                         + u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k)
          end do
        end do
      end do
    end do
    !$acc end data
  end subroutine

  subroutine spmv(start, column, values, x, y)
    integer :: start(:), column(:), r, k
    real(8) :: values(:), x(:), y(:), total
    !$acc data copyin(start, column, values, x) copyout(y)
    do while (timed())
      !$acc parallel loop present(start, column, values, x, y)
      do r = 1, size(y)
        total = 0
        !$acc loop reduction(+:total)
        do k = start(r), start(r + 1) - 1
          total = total + values(k) * x(column(k))
        end do
        y(r) = total
      end do
    end do
    !$acc end data
  end subroutine

  subroutine nbody(p, f)
    real(8) :: p(:, :), f(:, :), fx, fy, fz, dx, dy, dz, r2, pull
    integer :: i, j
    !$acc data copyin(p) copyout(f)
    do while (timed())
      !$acc parallel loop gang vector present(p, f)
      do i = 1, size(p, 1)
        fx = 0; fy = 0; fz = 0
        do j = 1, size(p, 1)
          dx = p(j, 1) - p(i, 1); dy = p(j, 2) - p(i, 2); dz = p(j, 3) - p(i, 3)
          r2 = dx * dx + dy * dy + dz * dz + 1d-3
          pull = 1 / (r2 * sqrt(r2))
          fx = fx + dx * pull; fy = fy + dy * pull; fz = fz + dz * pull
        end do
        f(i, 1) = fx; f(i, 2) = fy; f(i, 3) = fz
      end do
    end do
    !$acc end data
  end subroutine

  subroutine multiply(a, b, c)
    real(8) :: a(:, :), b(:, :), c(:, :), total
    integer :: i, j, k
    !$acc data copyin(a, b) copyout(c)
    do while (timed())
      !$acc parallel loop collapse(2) present(a, b, c)
      do j = 1, size(c, 2)
        do i = 1, size(c, 1)
          total = 0
          !$acc loop seq
          do k = 1, size(a, 1)
            total = total + a(k, j) * b(i, k)
          end do
          c(i, j) = total
        end do
      end do
    end do
    !$acc end data
  end subroutine

  subroutine histogram(x, bin)
    real(8) :: x(:)
    integer :: bin(:), i, b
    !$acc data copyin(x) copy(bin)
    do while (timed())
      !$acc parallel loop present(x, bin)
      do i = 1, size(x)
        b = int(x(i) * bins) + 1
        !$acc atomic update
        bin(b) = bin(b) + 1
      end do
    end do
    !$acc end data
  end subroutine

  subroutine launch_sync(a, b)
    real(8) :: a(:), b(:)
    integer :: i, l
    !$acc data copy(a) copyin(b)
    do while (timed())
      do l = 0, launches - 1
        !$acc parallel loop present(a, b)
        do i = 1, size(a)
          a(i) = a(i) + l * b(i)
        end do
      end do
    end do
    !$acc end data
  end subroutine

  subroutine launch_wait(a, b)
    real(8) :: a(:), b(:)
    integer :: i, l
    integer, volatile :: progress
    !$acc data copy(a) copyin(b)
    do while (timed())
      do l = 0, launches - 1
        !$acc parallel loop present(a, b)
        do i = 1, size(a)
          a(i) = a(i) + l * b(i)
        end do
        progress = l
      end do
    end do
    !$acc end data
  end subroutine

  subroutine launch_async(a, b)
    real(8) :: a(:), b(:)
    integer :: i, l
    !$acc data copy(a) copyin(b)
    do while (timed())
      do l = 0, launches - 1
        !$acc parallel loop present(a, b) async(1)
        do i = 1, size(a)
          a(i) = a(i) + l * b(i)
        end do
      end do
      !$acc wait(1)
    end do
    !$acc end data
  end subroutine

  subroutine reduce_tiny(a, total)
    real(8) :: a(:), total, part
    integer :: i, l
    total = 0
    !$acc data copyin(a)
    do while (timed())
      do l = 1, launches
        part = 0
        !$acc parallel loop reduction(+:part) present(a)
        do i = 1, size(a)
          part = part + a(i)
        end do
        total = total + part
      end do
    end do
    !$acc end data
  end subroutine

  subroutine scratch(a, work)
    real(8) :: a(:), work(:)
    integer :: i, l
    !$acc data copy(a)
    do while (timed())
      do l = 1, launches / 10
        !$acc parallel loop present(a) create(work)
        do i = 1, size(a)
          work(i) = a(i)
          a(i) = work(i) + 1
        end do
      end do
    end do
    !$acc end data
  end subroutine

  subroutine round_trip(a)
    real(8) :: a(:)
    integer :: i
    do while (timed())
      !$acc parallel loop copy(a)
      do i = 1, size(a)
        a(i) = a(i) + 1
      end do
    end do
  end subroutine
end module

program main
  use workloads
  implicit none
  real(8), allocatable, target :: a(:), b(:), c(:)
  real(8), pointer :: u(:, :), v(:, :), w(:, :), u3(:, :, :), v3(:, :, :)
  integer, allocatable :: start(:), column(:), bin(:)
  real(8) :: result
  integer :: r, k

  call read_sizes()
  if (begins('triad', [stream, stream, stream])) then
    call triad(a, b, c)
    call finish('triad', 1, a)
  end if
  if (begins('dot', [stream, stream])) then
    call dot(a, b, result)
    call report('dot', 1, result)
  end if
  if (begins('jacobi', [integer(8) :: plane**2, plane**2])) then
    u(1:plane, 1:plane) => a; v(1:plane, 1:plane) => b
    call jacobi(u, v, result)
    call report('jacobi', 1, digest(b, size(b, kind=8)) * result)
  end if
  if (begins('jacobi_kernels', [integer(8) :: plane**2, plane**2])) then
    u(1:plane, 1:plane) => a; v(1:plane, 1:plane) => b
    call jacobi_kernels(u, v, result)
    call report('jacobi_kernels', 1, digest(b, size(b, kind=8)) * result)
  end if
  if (begins('stencil3d', [integer(8) :: cube**3, cube**3])) then
    u3(1:cube, 1:cube, 1:cube) => a; v3(1:cube, 1:cube, 1:cube) => b
    call stencil3d(u3, v3)
    call finish('stencil3d', 1, b)
  end if
  if (begins('spmv', [integer(8) :: rows * row_length, rows, rows])) then
    allocate (start(0:rows), column(0:size(a) - 1))
    forall (r=0:rows) start(r) = r * row_length + 1
    forall (r=0:rows - 1, k=0:row_length - 1) &
      column(r * row_length + k) = mod(r + mod(k, 3) + mod(k / 3, 3) * 128 + k / 9 * 16384, rows) + 1
    call spmv(start, column, a, b, c)
    call finish('spmv', 1, c)
  end if
  if (begins('nbody', [3_8 * bodies, 3_8 * bodies])) then
    u(1:bodies, 1:3) => a; v(1:bodies, 1:3) => b
    call nbody(u, v)
    call finish('nbody', 1, b)
  end if
  if (begins('matmul', [integer(8) :: matrix**2, matrix**2, matrix**2])) then
    u(1:matrix, 1:matrix) => a; v(1:matrix, 1:matrix) => b; w(1:matrix, 1:matrix) => c
    call multiply(u, v, w)
    call finish('matmul', 1, c)
  end if
  if (begins('histogram', [stream / 4])) then
    allocate (bin(bins), source=0)
    call histogram(a, bin)
    call finish('histogram', 1, real(bin, 8))
  end if
  if (begins('launch_sync', [integer(8) :: tiny_length, tiny_length])) then
    call launch_sync(a, b)
    call finish('launch_sync', launches, a)
  end if
  if (begins('launch_wait', [integer(8) :: tiny_length, tiny_length])) then
    call launch_wait(a, b)
    call finish('launch_wait', launches, a)
  end if
  if (begins('launch_async', [integer(8) :: tiny_length, tiny_length])) then
    call launch_async(a, b)
    call finish('launch_async', launches, a)
  end if
  if (begins('reduce_tiny', [integer(8) :: tiny_length])) then
    call reduce_tiny(a, result)
    call report('reduce_tiny', launches, result)
  end if
  if (begins('scratch', [integer(8) :: tiny_length, 2**19])) then
    call scratch(a, b)
    call finish('scratch', launches / 10, a)
  end if
  if (begins('round_trip', [stream])) then
    call round_trip(a)
    call finish('round_trip', 1, a)
  end if
contains
  ! If the workload is chosen, fills the first of a, b and c with so many numbers each.
  logical function begins(name, lengths)
    character(*) :: name
    integer(8) :: lengths(:)
    begins = chosen(name)
    if (begins) call fill(a, lengths, 1)
    if (begins) call fill(b, lengths, 2)
    if (begins) call fill(c, lengths, 3)
  end function

  subroutine fill(x, lengths, seed)
    real(8), allocatable, intent(out) :: x(:)
    integer(8) :: lengths(:)
    integer :: seed
    if (seed > size(lengths)) return
    allocate (x(lengths(seed)))
    call noise(x, lengths(seed), seed)
  end subroutine

  subroutine finish(name, operations, x)
    character(*) :: name
    integer :: operations
    real(8), contiguous :: x(:)
    call report(name, operations, digest(x, size(x, kind=8)))
  end subroutine
end program
