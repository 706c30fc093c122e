! Objects inside objects and inside arrays: assigned, private, named by host_data, and mapped in part.
module parts
  use openacc
  implicit none
  type vector
    real :: x(3)
  end type
  type particle
    type(vector) :: position, speed
    character(3) :: kind
  end type
  type workspace
    real, allocatable :: line(:)
    real :: scale
  end type
  type neighbour
    real, allocatable :: buffer(:)
    real :: fixed(0:3)
  end type
  type patch
    real, allocatable :: u(:), v(:)
    type(workspace) :: levels(-1:0)
    real, pointer :: p(:) => null()
  end type
contains
  subroutine count_up(x, n)
    integer :: n, i
    real :: x(n)
    !$acc parallel loop deviceptr(x)
    do i = 1, n
      x(i) = x(i) + i
    end do
  end subroutine

  subroutine double(x, n)
    !$acc routine seq
    integer :: n
    real :: x(n)
    x = 2 * x + x(1)
  end subroutine

  ! The array of objects is never mapped, and `k - 1` is at first outside it.
  subroutine add_previous(patches, k)
    type(patch) :: patches(0:)
    integer :: k, i
    !$acc parallel loop
    do i = 1, 3
      patches(k)%u(i) = patches(k)%u(i) + patches(k)%levels(-1)%line(i)
      if (k > 0) patches(k)%u(i) = patches(k)%u(i) + patches(k - 1)%v(i)
    end do
  end subroutine

  subroutine shift(patches, to, from)
    type(patch) :: patches(0:1)
    integer :: to, from, j, k, i
    j = to
    k = from
    !$acc kernels
    patches(j)%v(2:) = 2 * patches(k)%v(:2)
    do i = 2, 3
      patches(j)%u(i) = patches(k)%u(i - 1) + 1
    end do
    !$acc end kernels
  end subroutine

  subroutine components_of_elements()
    type(patch) :: patches(0:1)
    integer :: i, k, chosen
    do k = 0, 1
      patches(k)%u = [1, 2, 3]
      patches(k)%v = [10, 20, 30]
      patches(k)%levels(-1)%line = [100, 200, 300] * k
      !$acc data copy(patches(k)%u)
      call add_previous(patches, k)
      !$acc end data
    end do
    if (any(patches(0)%u /= [1, 2, 3]) .or. any(patches(1)%u /= [111, 222, 333])) error stop 6
    call shift(patches, 1, 1)
    if (any(patches(1)%v /= [10, 20, 40]) .or. any(patches(1)%u /= [111, 112, 113])) error stop 7
    if (acc_get_device_type() == acc_device_opencl) return

    allocate (patches(1)%p(3))
    !$acc parallel loop copyout(patches(1)%p)
    do i = 1, 3
      patches(1)%p(i) = i
    end do
    patches(1)%p = 2 * patches(1)%p
    !$acc data copy(patches(1)%p)
    !$acc serial
    patches(1)%p(2) = 0
    !$acc end serial
    !$acc end data
    if (any(patches(1)%p /= [2, 0, 6])) error stop 8

    ! Only the device knows this subscript.
    chosen = 0
    !$acc enter data copyin(chosen, patches, patches(0)%u, patches(1)%u)
    !$acc serial present(chosen)
    chosen = 1
    !$acc end serial
    !$acc kernels
    patches(chosen)%u(1) = -1
    !$acc end kernels
    ! The host finds one of these two, and the device the other.
    !$acc serial
    do i = 0, 0
      patches(i)%u(2:3) = patches(0)%u(1:2)
      patches(0)%u(2:3) = patches(i)%u(1:2) + 1
    end do
    !$acc end serial
    !$acc exit data copyout(patches(0)%u, patches(1)%u) delete(chosen, patches)
    if (any(patches(0)%u /= [1, 2, 2]) .or. patches(1)%u(1) /= -1) error stop 9
  end subroutine
end module

program main
  use parts
  implicit none
  type(particle) :: all(5), one
  type(workspace) :: work
  type(neighbour) :: sides(2)
  real, allocatable :: rows(:, :), expected(:, :)
  real :: sums(5)
  integer :: i, k

  all = particle(vector([1, 2, 3]), vector(0), 'ion')
  !$acc parallel loop private(one)
  do i = 1, 5
    one = all(i)
    one%speed%x = i * one%position%x
    all(i) = one
  end do
  !$acc kernels
  all(1:3) = all(3:5)
  !$acc end kernels
  if (any(all%speed%x(2) /= [6, 8, 10, 8, 10]) .or. any(all%kind /= 'ion')) error stop 1

  allocate (work%line(3))
  !$acc parallel loop private(work)
  do i = 1, 5
    work%scale = i
    work%line = work%scale
    sums(i) = sum(work%line)
  end do
  if (any(sums /= [3, 6, 9, 12, 15])) error stop 2

  do k = 1, 2
    sides(k) = neighbour([10, 20, 30], 0)
  end do
  k = 2
  !$acc data copy(sides(k)%buffer(2:3), sides(k)%fixed)
  !$acc host_data use_device(sides(k)%buffer(2:3), sides(k)%fixed)
  call count_up(sides(2)%buffer(2:), 2)
  call count_up(sides(k)%fixed(1), 3)
  sides(1)%buffer(1) = 7
  !$acc end host_data
  !$acc end data
  if (any(sides(2)%buffer /= [10, 21, 32]) .or. any(sides(2)%fixed /= [0, 1, 2, 3])) error stop 3
  if (sides(1)%buffer(1) /= 7) error stop 4

  ! The row is packed only if it has gaps, so two paths lead to the routine's loop.
  rows = reshape([(i, i = 1, 20)], [4, 5])
  expected = rows
  do i = 1, 4
    call double(expected(i, :i), i)
  end do
  !$acc parallel loop
  do i = 1, 4
    call double(rows(i, :i), i)
  end do
  if (any(rows /= expected)) error stop 5

  call components_of_elements()
end program
