! The runtime's messages name data and directives as Fortran does.
! expect: "s%u(1:n)" "absent_component.f90:12" "not present"
program main
  type state
    real, allocatable :: u(:)
  end type
  type(state) :: s
  integer :: n = 10
  allocate (s%u(n))
  s%u = 0

  !$acc parallel loop present(s%u(1:n))
  do i = 1, n
    s%u(i) = i
  end do
end program
