! What a region sees of variables that change between calls, on the host or on the device.
! devices: emulated
module fields
  type field
    real, allocatable :: u(:)
  end type
  type(field) :: levels(2)
  integer :: current = 1
contains
  subroutine advance
    !$acc serial present(current)
    current = current + 1
    !$acc end serial
  end subroutine

  real function last_of_saved(n)
    integer :: n, i
    real, save :: work(100)
    !$acc declare create(work(1:n))
    !$acc parallel loop
    do i = 1, n
      work(i) = i
    end do
    !$acc update self(work(n:n))
    last_of_saved = work(n)
  end function
end module

subroutine fill_from_block(a)
  real :: a(4)
  common /block/ scale, n
  !$acc declare copyin(/block/)
  !$acc parallel loop
  do i = 1, 4
    a(i) = scale * n
  end do
end subroutine

program values_between_calls
  use fields
  real :: a(4)
  common /block/ scale, n
  allocate(levels(1)%u(8), levels(2)%u(8), source=0.)
  !$acc enter data copyin(levels, current)
  !$acc enter data copyin(levels(1)%u, levels(2)%u)
  call advance
  !$acc kernels
  do i = 1, 8
    levels(current)%u(i) = 77
  end do
  !$acc end kernels
  !$acc update self(levels(1)%u, levels(2)%u)
  if (any(levels(1)%u /= 0) .or. any(levels(2)%u /= 77)) error stop 'subscript'

  if (last_of_saved(10) /= 10) error stop 'first section'
  if (last_of_saved(20) /= 20) error stop 'longer section'

  scale = 2
  do n = 3, 5
    call fill_from_block(a)
    if (any(a /= 2 * n)) error stop 'common block'
  end do
end program
