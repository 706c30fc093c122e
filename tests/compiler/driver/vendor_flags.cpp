// A build line for NVIDIA's compiler, with host OpenMP around the regions.
// RUN: %cxx -fast -mp -acc=multicore -gpu=pinned -Minfo=accel -Msafeptr %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BUILD
// BUILD: warning: '-gpu=pinned' has no effect
// BUILD: vendor_flags.cpp:
// RUN: %t | FileCheck %s -DTYPE=multicore
// RUN: env ACC_DEVICE_TYPE=emulated %t | FileCheck %s -DTYPE=other
// CHECK: [[TYPE]] 3 threads 150

// RUN: not %cxx -acc -gpu=deepcopy %s 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: offramp-c++: error: '-gpu=deepcopy' is not supported
#include <accelmath.h>
#include <openacc.h>
#include <stdio.h>

static double roots(const double *restrict x, int n) {
  register double sum = 0; // an error in Clang's own C++17
#pragma acc parallel loop copyin(x[0:n]) reduction(+:sum)
  for (int i = 0; i < n; i++) sum += sqrt(x[i]);
  return sum;
}

int main() {
  double total = 0;
  int threads = 0;
#pragma omp parallel num_threads(3) reduction(+:total, threads)
  {
    double x[] = {100, 225, 625};
    total += roots(x, 3);
    threads++;
  }
  printf("%s %d threads %g\n", acc_get_device_type() == acc_device_multicore ? "multicore" : "other",
         threads, total);
}
