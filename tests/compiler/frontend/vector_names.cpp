// A warning calls the elements of a private vector by the vector's name.
// RUN: %cxx -O2 -c %s -o %t.o 2>&1 | FileCheck %s
#include <vector>

void fill(double *out, std::vector<double> scratch, int n) {
#pragma acc parallel loop firstprivate(scratch) copyout(out[0 : n])
  // CHECK: the same element of 'scratch'
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 4; k++) scratch[k] = i + k;
    out[i] = scratch[0] + scratch[3];
  }
}
