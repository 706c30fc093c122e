! A `stop` in a region ends the program with its message.
! expect: "negative density"
! devices: host multicore emulated opencl nvidia
program main
  real :: density(100)
  density = 1
  density(42) = -1
  !$acc parallel loop
  do i = 1, 100
    if (density(i) < 0) error stop 'negative density'
    density(i) = sqrt(density(i))
  end do
end program
