! An assignment in a region cannot give an allocatable a new shape, and says so.
! expect: "'a' and 'b' have different shapes" "shapes_differ.f90:7"
! devices: host multicore emulated opencl nvidia
program main
  real, allocatable :: a(:), b(:)
  allocate (a(5), b(9), source=1.)
  !$acc kernels
  a = 2 * b
  !$acc end kernels
end program
