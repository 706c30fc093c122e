! Allocated components need no clauses in managed memory.
! flags: -gpu=managed
! env: OFFRAMP_MANAGED_PINNED=1
program main
  implicit none
  type column
    real, allocatable :: levels(:)
    real, pointer :: top => null()
  end type
  type(column), allocatable :: columns(:)
  integer :: j, status
  allocate (columns(20))
  do j = 1, 20
    allocate (columns(j)%levels(j), source=1.0, stat=status)
    allocate (columns(j)%top)
  end do
  !$acc parallel loop
  do j = 1, 20
    columns(j)%top = sum(columns(j)%levels)
  end do
  if (columns(20)%top /= 20) error stop 1
  deallocate (columns(1)%top, columns)
end program
