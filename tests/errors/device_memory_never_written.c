// A region adds to an array that is only copied out.
// env: OFFRAMP_CHECK=stale
// expect: reads a[0], which nothing has written on the device

static double a[100];

int main(void) {
#pragma acc parallel loop copyout(a)
  for (int i = 0; i < 100; i++) a[i] += i;
  return 0;
}
