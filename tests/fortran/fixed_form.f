! Fixed form, with each sentinel, continuation lines and the include file.
      PROGRAM MAIN
      INCLUDE 'openacc_lib.h'
      PARAMETER (N = 50)
      DIMENSION A(N), B(N)
      DATA A /N*2.0/
      S = 0
C$ACC DATA PCOPYIN(A)
C$ACC&  COPYOUT(B)
*$ACC PARALLEL LOOP
!$ACC+  REDUCTION(+:S)
      DO 10 I = 1, N
        B(I) = A(I)
     &    * I
   10 S = S + B(I)
C$ACC END PARALLEL LOOP
      IF (.NOT. ACC_IS_PRESENT(B)) ERROR STOP 1
c$acc end data
      IF (S .NE. N * (N + 1) .OR. B(N) .NE. 2 * N) ERROR STOP 2
      END
