// Under -acc, an async upload has read pageable memory by the time its directive returns.
// flags: -acc
// devices: emulated opencl nvidia
#include "../execution/checks.h"

enum { N = 1 << 20 };
static int a[N], plane[64][64];

int main(void) {
#pragma acc enter data copyin(a, plane)
  for (int n = 1; n <= N; n *= 32) {
    for (int i = 0; i < n; i++) a[i] = n;
    plane[63][1] = n;
#pragma acc update device(a[0 : n], plane[0 : 64][1 : 1]) async(1)
    for (int i = n - 1; i >= 0; i--) a[i] = 0;
    plane[63][1] = 0;
#pragma acc update self(a[0 : n], plane) wait(1)
    EXPECT(a[0] == n && a[n - 1] == n && plane[63][1] == n);
  }
  return failures != 0;
}
