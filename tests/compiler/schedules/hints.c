// `cache` and `tile` are obeyed, or the report says why not. A schedule can be forced where it is legal.
// RUN: %cc -O2 -Werror -Minfo=accel -c %s -o /dev/null 2>&1 | FileCheck %s
// RUN: %cc -O2 -Minfo=accel '--offramp-schedule=jam(2) block(64,1) stage(0) chunk(8)' -c %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=FORCED
// RUN: not %cc '--offramp-schedule=jam(two)' -c %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=MALFORMED
// MALFORMED: error: {{.*}}jam(two)

void neighbours(int n, const float *restrict a, float *restrict b) {
#pragma acc parallel loop
  // CHECK: :[[@LINE+2]]: on a GPU, for large counts: {{.*}}'a' staged in shared memory
  // FORCED: :[[@LINE+1]]: on a GPU, as forced: tiles of 128; 'a' staged in shared memory
  for (int i = 1; i < n - 1; i++) {
#pragma acc cache(a[i - 1 : 3])
    b[i] = a[i - 1] + a[i] + a[i + 1];
  }
}

void gather(int n, const float *restrict a, float *restrict b) {
#pragma acc parallel loop
  // CHECK: :[[@LINE+2]]: on a GPU, 'cache' leaves 'a' where it is, because its subscripts are not affine
  // FORCED: :[[@LINE+1]]: on a GPU, the forced schedule is not legal here: 'a' cannot be staged
  for (int i = 0; i < n; i++) {
#pragma acc cache(a[0 : n])
    b[i] = a[i * i % n];
  }
}

void tiles(int n, float *restrict a) {
#pragma acc parallel loop tile(16, 8)
  // CHECK: :[[@LINE+2]]: loop over 'j': gang, collapse(2), tile(16,8)
  // CHECK: :[[@LINE+1]]: on a GPU: {{.*}} grid(16)
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) a[j * n + i] *= 2;
}

#pragma acc routine vector
// CHECK-COUNT-1: :[[@LINE+3]]: loop over 'k': 
static void clear(float *row, int n) {
#pragma acc loop vector
  for (int k = 0; k < n; k++) row[k] = 0;
}
// CHECK-NOT: loop over 'k'

void names(int n, float *restrict a) {
#pragma acc parallel loop gang
  for (int j = 0; j < n; j++) clear(a + j * n, n);
#pragma acc parallel loop gang
  for (int j = 0; j < n; j++) clear(a + j * n, n);
#pragma acc kernels
  {
    // CHECK: :[[@LINE+1]]: loop over 'i':
    for (int i = 0; i < n; i++) a[i] = 0;
    // CHECK: :[[@LINE+1]]: loop over 'i':
    for (int i = 0; i < 2 * n; i++) a[i] += 1;
    // CHECK: :[[@LINE+1]]: loop over 'i2':
    for (int i2 = 0; i2 < 3 * n; i2++) a[i2] += 1;
  }
  // CHECK: :[[@LINE+1]]: the region has no loop to run in parallel
#pragma acc kernels
  a[0] = 1;
}
