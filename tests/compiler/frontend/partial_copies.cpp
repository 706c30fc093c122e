// RUN: %cxx -c --offramp-targets=cpu -fno-caret-diagnostics %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <vector>

struct Shape {
  virtual double area() const { return 0; }
};

void areas(const Shape &unknown, double *out) {
  const Shape whole;
  // CHECK: cpp:[[@LINE+2]]:{{.*}} warning: unless 'unknown' is present, only its 'Shape' part
#pragma acc serial copyout(out[0 : 1])
  out[0] = unknown.area() + whole.area();
}

void sizes(std::vector<int> scratch, long *out) {
  // CHECK: cpp:[[@LINE+1]]:{{.*}} warning: the private copy of 'scratch' starts empty
#pragma acc serial private(scratch) copyout(out[0 : 1])
  out[0] = static_cast<long>(scratch.size());
}
