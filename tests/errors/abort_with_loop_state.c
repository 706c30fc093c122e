// Code that ends the kernel sees the variables of its own iteration.
// devices: nvidia opencl multicore emulated
// expect: "bad element 14 in row 1"
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  enum { N = 40 };
  int a[3][N] = {[1][14] = -1};
#pragma acc kernels
  for (int row = 0; row < 3; row++)
    for (int i = 0; i < N; i++) {
      if (a[row][i] < 0) {
        printf("bad element %d in row %d\n", i, row);
        abort();
      }
      a[row][i]++;
    }
  return 0;
}
