// expect: the routine got: offramp: error: 'a' is not present
#include <openacc.h>
#include <stdio.h>

static void tell(char *message) { fprintf(stderr, "the routine got: %s\n", message); }

int main(void) {
  int a[4] = {0};
  acc_set_error_routine(tell);
#pragma acc update self(a)
  return a[0];
}
