// A wait moves to the first point at which the host could tell.
// RUN: %cc -O2 -S -emit-llvm -Minfo=accel --offramp-targets=cpu %s -o %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REPORT
// RUN: FileCheck %s < %t.ll
// RUN: %cc -O2 --offramp-targets=cpu %s -o %t
// RUN: env ACC_DEVICE_TYPE=emulated OFFRAMP_LOG=wait %t 2>&1 | grep -c "offramp: wait" | FileCheck %s --check-prefix=FEW
// FEW: {{^[1-9]$}}
// RUN: env ACC_DEVICE_TYPE=emulated OFFRAMP_LOG=wait OFFRAMP_KEEP_WAITS=1 %t 2>&1 | grep -c "offramp: wait" \
// RUN:   | FileCheck %s --check-prefix=MANY
// MANY: {{^10[0-9]$}}
// RUN: %cc -O2 -S -emit-llvm --offramp-keep-waits %s -o - | not grep offramp_settle
// RUN: %cc -O0 -S -emit-llvm %s -o - | not grep offramp_settle
#include <time.h>

// CHECK-LABEL: define {{.*}} @timed(
// CHECK: call void @offramp_compute_in_run({{.*}}, i32 1)
long timed(float *a, int steps) {
  for (int step = 0; step < steps; step++) {
    // REPORT: waits.c:[[#@LINE+1]]: the wait is dropped
#pragma acc parallel loop present(a[0:99])
    for (int i = 0; i < 99; i++) a[i] += 1;
  }
  return clock();
}

// CHECK-LABEL: define {{.*}} @watched(
// CHECK: call void @offramp_compute_in_run({{.*}}, i32 0)
void watched(float *a, int steps, volatile int *progress) {
  for (int step = 0; step < steps; step++) {
    // REPORT-NOT: the wait is dropped
#pragma acc parallel loop present(a[0:99])
    for (int i = 0; i < 99; i++) a[i] += 1;
    *progress = step;
  }
}

// CHECK-LABEL: define {{.*}} @straight(
// CHECK: call void @offramp_compute_in_run({{.*}}, i32 1)
// CHECK: call void @offramp_settle()
// CHECK-NEXT: call {{.*}} @clock()
__attribute__((noinline)) void straight(float *a, int asks) {
#pragma acc serial present(a[0:99]) async
  a[0] = 1;
  if (asks) clock();
#pragma acc serial present(a[0:99]) async
  a[1] = 1;
}

int main(void) {
  float a[99] = {0};
#pragma acc data copy(a)
  timed(a, 100);
  return a[98] != 100;
}
