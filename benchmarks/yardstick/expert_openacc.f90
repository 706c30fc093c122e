! The workloads of expert_openacc.c in plain Fortran, on assumed-shape arrays.
module expert_workloads
  use yardstick
  implicit none
  integer, parameter :: columns = 32, taps = 7, line = 512, width = 1024, nodes = 8
  integer, parameter :: dimensions = 32, centres = 64, neighbours = 64, grid = 256, step_unit = 50
  type vector
    real(8) :: x, y, z
  end type
contains
  subroutine turn(a, b)
    real(8) :: a(:, :), b(:, :)
    integer :: i, j
    call noise(a, size(a, kind=8), 1)
    !$acc data copyin(a) copyout(b)
    do while (timed())
      !$acc parallel loop collapse(2)
      do j = 1, size(b, 2)
        do i = 1, size(b, 1)
          b(i, j) = a(j, i)
        end do
      end do
    end do
    !$acc end data
    call report('transpose', 1, digest(b, size(b, kind=8)))
  end subroutine

  subroutine sgemm(a, b, c)
    real :: a(:, :), b(:, :), c(:, :), total
    integer :: i, j, k
    call float_noise(a, size(a, kind=8), 1)
    call float_noise(b, size(b, kind=8), 2)
    !$acc data copyin(a, b) copyout(c)
    do while (timed())
      !$acc parallel loop collapse(2)
      do j = 1, size(c, 2)
        do i = 1, size(c, 1)
          total = 0
          do k = 1, size(a, 1)
            total = total + a(k, j) * b(i, k)
          end do
          c(i, j) = total
        end do
      end do
    end do
    !$acc end data
    call report('sgemm', 1, float_digest(c, size(c, kind=8)))
  end subroutine

  subroutine column_sums(a, totals)
    real(8) :: a(:, :), totals(:), total
    integer :: c, r
    call noise(a, size(a, kind=8), 1)
    !$acc data copyin(a) copyout(totals)
    do while (timed())
      !$acc parallel loop
      do c = 1, size(a, 1)
        total = 0
        !$acc loop reduction(+:total)
        do r = 1, size(a, 2)
          total = total + a(c, r)
        end do
        totals(c) = total
      end do
    end do
    !$acc end data
    call report('column_sums', 1, digest(totals, size(totals, kind=8)))
  end subroutine

  subroutine convolve(in, out, weight)
    real :: in(:, :), out(:, :), weight(:, :), total
    integer :: i, j, x, y
    call float_noise(in, size(in, kind=8), 1)
    call float_noise(out, size(out, kind=8), 2)
    call float_noise(weight, size(weight, kind=8), 3)
    !$acc data copyin(in, weight) copy(out)
    do while (timed())
      !$acc parallel loop collapse(2)
      do j = 1, size(in, 2) - taps + 1
        do i = 1, size(in, 1) - taps + 1
          total = 0
          do y = 1, taps
            do x = 1, taps
              total = total + weight(x, y) * in(i + x - 1, j + y - 1)
            end do
          end do
          out(i, j) = total
        end do
      end do
    end do
    !$acc end data
    call report('convolve', 1, float_digest(out, size(out, kind=8)))
  end subroutine

  subroutine wave(u, speed, next)
    real :: u(:, :, :), speed(:, :, :), next(:, :, :), total
    real, parameter :: w(0:4) = [-8.54, 1.6, -0.2, 0.0254, -0.0018]
    integer :: i, j, k, r
    call float_noise(u, size(u, kind=8), 1)
    call float_noise(speed, size(u, kind=8), 2)
    call float_noise(next, size(u, kind=8), 3)
    !$acc data copyin(u, speed) copy(next)
    do while (timed())
      !$acc parallel loop collapse(3)
      do k = 5, size(u, 3) - 4
        do j = 5, size(u, 2) - 4
          do i = 5, size(u, 1) - 4
            total = w(0) * u(i, j, k)
            do r = 1, 4
              total = total + w(r) * (u(i - r, j, k) + u(i + r, j, k) + u(i, j - r, k) &
                                      + u(i, j + r, k) + u(i, j, k - r) + u(i, j, k + r))
            end do
            next(i, j, k) = 2 * u(i, j, k) + speed(i, j, k) * total
          end do
        end do
      end do
    end do
    !$acc end data
    call report('wave', 1, float_digest(next, size(u, kind=8)))
  end subroutine

  subroutine line_sweep(in, out)
    real(8) :: in(:, :), out(:, :), state
    integer :: i, l
    call noise(in, size(in, kind=8), 1)
    !$acc data copyin(in) copyout(out)
    do while (timed())
      !$acc parallel loop
      do l = 1, size(in, 2)
        state = 0
        !$acc loop seq
        do i = 1, size(in, 1)
          state = 0.9d0 * state + in(i, l)
          out(i, l) = state
        end do
      end do
    end do
    !$acc end data
    call report('line_sweep', 1, digest(out, size(out, kind=8)))
  end subroutine

  subroutine normalise(in, out)
    real :: in(:, :), out(:, :), most, total
    integer :: i, r
    call float_noise(in, size(in, kind=8), 1)
    !$acc data copyin(in) copyout(out)
    do while (timed())
      !$acc parallel loop
      do r = 1, size(in, 2)
        most = -huge(most)
        total = 0
        !$acc loop reduction(max:most)
        do i = 1, width
          most = max(most, in(i, r))
        end do
        !$acc loop reduction(+:total)
        do i = 1, width
          out(i, r) = exp(in(i, r) - most)
          total = total + out(i, r)
        end do
        !$acc loop
        do i = 1, width
          out(i, r) = out(i, r) * (1 / total)
        end do
      end do
    end do
    !$acc end data
    call report('normalise', 1, float_digest(out, size(out, kind=8)))
  end subroutine

  subroutine elements(u, g, w, d)
    real(8) :: u(:, :, :, :), g(:, :, :, :), w(:, :, :, :), d(:, :), x, y, z
    real(8), dimension(nodes, nodes, nodes) :: dx, dy, dz
    integer :: e, i, j, k, l
    call noise(u, size(u, kind=8), 1)
    call noise(g, size(g, kind=8), 2)
    call noise(d, size(d, kind=8), 4)
    !$acc data copyin(u, g, d) copyout(w)
    do while (timed())
      !$acc parallel loop gang private(dx, dy, dz)
      do e = 1, size(u, 4)
        !$acc loop vector collapse(3)
        do k = 1, nodes
          do j = 1, nodes
            do i = 1, nodes
              x = 0; y = 0; z = 0
              do l = 1, nodes
                x = x + d(l, i) * u(l, j, k, e)
                y = y + d(l, j) * u(i, l, k, e)
                z = z + d(l, k) * u(i, j, l, e)
              end do
              dx(i, j, k) = g(i, j, k, e) * x
              dy(i, j, k) = g(i, j, k, e) * y
              dz(i, j, k) = g(i, j, k, e) * z
            end do
          end do
        end do
        !$acc loop vector collapse(3)
        do k = 1, nodes
          do j = 1, nodes
            do i = 1, nodes
              x = 0
              do l = 1, nodes
                x = x + (d(i, l) * dx(l, j, k) + d(j, l) * dy(i, l, k) + d(k, l) * dz(i, j, l))
              end do
              w(i, j, k, e) = x
            end do
          end do
        end do
      end do
    end do
    !$acc end data
    call report('elements', 1, digest(w, size(w, kind=8)))
  end subroutine

  subroutine nearest_centre(point, centre, best)
    real :: point(:, :), centre(:, :), best(:), least, distance
    integer :: p, c, k
    call float_noise(point, size(point, kind=8), 1)
    call float_noise(centre, size(centre, kind=8), 3)
    !$acc data copyin(point, centre) copyout(best)
    do while (timed())
      !$acc parallel loop
      do p = 1, size(best)
        least = huge(least)
        do c = 1, centres
          distance = 0
          do k = 1, dimensions
            distance = distance + (point(k, p) - centre(k, c))**2
          end do
          least = min(least, distance)
        end do
        best(p) = least
      end do
    end do
    !$acc end data
    call report('nearest', 1, float_digest(best, size(best, kind=8)))
  end subroutine

  subroutine pair_forces(position, force, list)
    type(vector) :: position(:), force(:)
    integer :: list(:, :), i, j, k
    real(8) :: fx, fy, fz, x, y, z, r2, r6, f
    real(8), allocatable :: flat(:, :)
    allocate (flat(3, size(force)))
    call noise(flat, size(flat, kind=8), 1)
    do i = 0, size(force) - 1
      position(i + 1) = vector(0.2d0 * flat(1, i + 1) + mod(i, 64), &
                               0.2d0 * flat(2, i + 1) + mod(i / 64, 64), 0.2d0 * flat(3, i + 1) + i / 4096)
      do k = 0, neighbours - 1
        list(k + 1, i + 1) = mod(i + 1 + mod(k, 4) + mod(k / 4, 4) * 64 + k / 16 * 4096, size(force)) + 1
      end do
    end do
    !$acc data copyin(position, list) copyout(force)
    do while (timed())
      !$acc parallel loop
      do i = 1, size(force)
        fx = 0; fy = 0; fz = 0
        !$acc loop reduction(+:fx, fy, fz)
        do k = 1, neighbours
          j = list(k, i)
          x = position(i)%x - position(j)%x
          y = position(i)%y - position(j)%y
          z = position(i)%z - position(j)%z
          r2 = 1 / (x * x + y * y + z * z)
          r6 = r2 * r2 * r2
          f = 48 * r6 * (r6 - 0.5d0) * r2
          fx = fx + f * x; fy = fy + f * y; fz = fz + f * z
        end do
        force(i) = vector(fx, fy, fz)
      end do
    end do
    !$acc end data
    flat(1, :) = force%x; flat(2, :) = force%y; flat(3, :) = force%z
    call report('pair_forces', 1, digest(flat, size(flat, kind=8)))
  end subroutine

  subroutine cg_update(x, p, r, q, m, z)
    real(8) :: x(:), p(:), r(:), q(:), m(:), z(:), rr, rz
    integer(8) :: n
    n = size(x)
    call noise(x, n, 1); call noise(p, n, 2); call noise(r, n, 3); call noise(q, n, 4); call noise(m, n, 5)
    !$acc data copy(x) copyin(p, r, q, m) create(z)
    do while (timed())
      !$acc kernels
      x = x + 0.01d0 * p
      r = r - 0.01d0 * q
      rr = sum(r * r)
      z = m * r
      rz = dot_product(r, z)
      !$acc end kernels
    end do
    !$acc end data
    call report('cg_update', 1, digest(x, n) + rr + rz)
  end subroutine

  subroutine time_steps(ex, ey, h)
    real(8) :: ex(:, :), ey(:, :), h(:, :)
    integer :: i, j, n, step, steps
    n = size(h, 1)
    steps = launches / step_unit * step_unit
    call noise(ex, size(h, kind=8), 1); call noise(ey, size(h, kind=8), 2); call noise(h, size(h, kind=8), 3)
    !$acc data copyin(ex, ey) copy(h)
    do while (timed())
      do step = 1, steps
        !$acc parallel loop collapse(2)
        do j = 2, n
          do i = 1, n
            ey(i, j) = ey(i, j) - 0.5d0 * (h(i, j) - h(i, j - 1))
          end do
        end do
        !$acc parallel loop collapse(2)
        do j = 1, n
          do i = 2, n
            ex(i, j) = ex(i, j) - 0.5d0 * (h(i, j) - h(i - 1, j))
          end do
        end do
        !$acc parallel loop collapse(2)
        do j = 1, n - 1
          do i = 1, n - 1
            h(i, j) = h(i, j) - 0.7d0 * (ex(i + 1, j) - ex(i, j) + ey(i, j + 1) - ey(i, j))
          end do
        end do
      end do
    end do
    !$acc end data
    call report('time_steps', steps, digest(h, size(h, kind=8)))
  end subroutine
end module

program main
  use expert_workloads
  implicit none
  call read_sizes()
  block
    real(8), allocatable, dimension(:, :) :: a, b
    if (chosen('transpose')) then
      allocate (a(plane, plane), b(plane, plane))
      call turn(a, b)
    end if
  end block
  block
    real, allocatable, dimension(:, :) :: a, b, c
    if (chosen('sgemm')) then
      allocate (a(2 * matrix, 2 * matrix), b(2 * matrix, 2 * matrix), c(2 * matrix, 2 * matrix))
      call sgemm(a, b, c)
    end if
  end block
  block
    real(8), allocatable :: a(:, :), totals(:)
    if (chosen('column_sums')) then
      allocate (a(columns, rows), totals(columns))
      call column_sums(a, totals)
    end if
  end block
  block
    real, allocatable, dimension(:, :) :: in, out, weight
    if (chosen('convolve')) then
      allocate (in(plane, plane), out(plane, plane), weight(taps, taps))
      call convolve(in, out, weight)
    end if
  end block
  block
    real, allocatable, dimension(:, :, :) :: u, speed, next
    if (chosen('wave')) then
      allocate (u(cube, cube, cube), speed(cube, cube, cube), next(cube, cube, cube))
      call wave(u, speed, next)
    end if
  end block
  block
    real(8), allocatable, dimension(:, :) :: in, out
    if (chosen('line_sweep')) then
      allocate (in(line, stream / line), out(line, stream / line))
      call line_sweep(in, out)
    end if
  end block
  block
    real, allocatable, dimension(:, :) :: in, out
    if (chosen('normalise')) then
      allocate (in(width, stream / width), out(width, stream / width))
      call normalise(in, out)
    end if
  end block
  block
    real(8), allocatable, dimension(:, :, :, :) :: u, g, w
    real(8) :: d(nodes, nodes)
    if (chosen('elements')) then
      allocate (u(nodes, nodes, nodes, bodies))
      allocate (g, w, mold=u)
      call elements(u, g, w, d)
    end if
  end block
  block
    real, allocatable :: point(:, :), centre(:, :), best(:)
    if (chosen('nearest')) then
      allocate (point(dimensions, rows), centre(dimensions, centres), best(rows))
      call nearest_centre(point, centre, best)
    end if
  end block
  block
    type(vector), allocatable :: position(:), force(:)
    integer, allocatable :: list(:, :)
    if (chosen('pair_forces')) then
      allocate (position(rows / 4), force(rows / 4), list(neighbours, rows / 4))
      call pair_forces(position, force, list)
    end if
  end block
  block
    real(8), allocatable, dimension(:) :: x, p, r, q, m, z
    if (chosen('cg_update')) then
      allocate (x(stream / 4))
      allocate (p, r, q, m, z, mold=x)
      call cg_update(x, p, r, q, m, z)
    end if
  end block
  block
    real(8), allocatable, dimension(:, :) :: ex, ey, h
    if (chosen('time_steps')) then
      allocate (ex(grid, grid), ey(grid, grid), h(grid, grid))
      call time_steps(ex, ey, h)
    end if
  end block
end program
