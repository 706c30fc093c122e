real(8) function halve(x)
  !$acc routine seq
  real(8), intent(in) :: x
  halve = x / 2
end function
