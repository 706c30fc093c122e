! Habits of weather and hydrodynamics codes: an outer index in an inner `private`, automatic arrays
! larger than the stack, `data present` in a routine, and a pool of Cray pointers.
module model
contains
  subroutine column(n, out, pool)
    !$acc routine seq
    integer :: n, k
    real(8) :: out(n), work(n)
    integer(8) :: pool
    pointer(at, work)
    at = pool
    !$acc data present(out)
    do k = 1, n
      work(k) = out(k) + k
    end do
    out = work(n:1:-1)
    !$acc end data
  end subroutine

  subroutine step(n, m)
    real(8) :: field(n, m), pool(n, m)
    !$acc data copyout(field) create(pool)
    !$acc kernels loop independent
    do j = 1, m
      !$acc loop independent private(i, j)
      do i = 1, n
        field(i, j) = j
      end do
    end do
    !$acc parallel loop
    do j = 1, m
      call column(n, field(:, j), loc(pool(1, j)))
    end do
    !$acc end data
    if (field(1, m) /= m + n .or. field(n, 1) /= 2) error stop 1
  end subroutine
end module

use model
call step(100, 20000)
end
