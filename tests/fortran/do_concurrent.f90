! With -stdpar, `do concurrent` needs no directive. It uses present data, and copies the rest.
! flags: -stdpar
! env: OFFRAMP_MANAGED_PINNED=1
program main
  use openacc
  implicit none
  integer :: i, j, t, total, a(30, 20), on_host(1), base
  a = -1
  total = 0
  base = 5
  !$acc enter data copyin(a)
  do concurrent(j=1:20, i=1:30, i /= j) local(t) local_init(base) reduce(+:total)
    t = i + base
    a(i, j) = t * j
    total = total + 1
  end do
  !$acc exit data copyout(a)
  if (total /= 580 .or. a(3, 3) /= -1 .or. a(30, 20) /= 700) error stop 1
  do concurrent(integer :: k=1:1)
    on_host(k) = merge(1, 0, acc_on_device(acc_device_host))
  end do
  if (on_host(1) == 1 .and. acc_get_device_type() == acc_device_nvidia) error stop 2
end program
