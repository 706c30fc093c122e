// Stores of one value run in parallel. ThreadSanitizer sees those that may meet as atomic.
// RUN: %cc -O2 -fsanitize=thread --offramp-targets=cpu -S -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}} @acc_marks_{{[0-9]+}}_cpu(
// CHECK-NOT: @__tsan_write
// CHECK: @__tsan_atomic8_store
// CHECK-NOT: @__tsan_write
void marks(const int *restrict where, char *restrict seen, int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++) seen[where[i]] = 1;
}

// CHECK-LABEL: define {{.*}} @acc_fill_{{[0-9]+}}_cpu(
// CHECK-NOT: @__tsan_atomic
// CHECK: @__tsan_write4
void fill(int *restrict a, int n) {
#pragma acc kernels
  for (int i = 0; i < n; i++) a[i] = 1;
}
