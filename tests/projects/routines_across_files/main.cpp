// Regions call routines in other objects and archive members: a constructor, a vector routine, a
// bound one, and one that calls on into a third file. A shared library has copies of its own.
#include "physics.h"

#include <cstdio>
#include <openacc.h>

int main() {
  constexpr int n = 20, m = 100;
  double cells[n][m], got[n];
  int place[n];
  for (int i = 0; i < n; i++)
    for (int k = 0; k < m; k++) cells[i][k] = i + k;
#pragma acc parallel loop gang copyin(cells) copyout(got)
  for (int i = 0; i < n; i++) got[i] = rowSum(cells[i], m);
#pragma acc parallel loop copy(got) copyout(place)
  for (int i = 0; i < n; i++) {
    got[i] += Spring(2).force(i);
    place[i] = whereAmI(i);
  }

  const int sign = acc_get_device_type() == acc_device_host ? 1 : -1;
  for (int i = 0; i < n; i++) {
    const double want = i * m + m * (m - 1) / 2.0 + 2.0 * i * i * i + 100.5;
    if (got[i] != want || place[i] != sign * i)
      return std::printf("%d gives %g and %d, want %g\n", i, got[i], place[i], want), 1;
  }
  double own = 0;
#pragma acc parallel loop reduction(+ : own)
  for (unsigned i = 0; i < 4; i++) {
    unsigned state = i;
    unsigned short seed[3] = {1, 2, 3};
    own += y1(i) + rand_r(&state) + (erand48(seed) < 1);
  }
  if (own != 24) return std::puts("a routine was taken for the library's"), 1;
  if (fromLibrary() != 4500) return std::puts("the shared library's sum is wrong"), 1;
}
