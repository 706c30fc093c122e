// A program that ends with kernels and downloads still queued exits cleanly, and a download into
// a local that has gone does not reach the stack.
// env: POCL_KERNEL_CACHE=0
#include "../execution/checks.h"

static double kept[100000];

static __attribute__((noinline)) void leaveDownload(void) {
  double gone[5000];
#pragma acc parallel loop async(2)
  for (int i = 0; i < 5000; i++) gone[i] = 1;
}

static __attribute__((noinline)) void reuseStack(void) {
  volatile double mine[5000];
  for (int i = 0; i < 5000; i++) mine[i] = 0;
#pragma acc wait(2)
  for (int i = 0; i < 5000; i++) EXPECT(mine[i] == 0);
}

int main(void) {
  leaveDownload();
  reuseStack();
  double local[5000];
#pragma acc parallel loop async(1)
  for (int i = 0; i < 5000; i++) local[i] = i;
#pragma acc enter data create(kept)
#pragma acc parallel loop present(kept) async(3)
  for (int i = 0; i < 100000; i++) kept[i] = i;
  return failures != 0;
}
