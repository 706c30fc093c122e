// The OpenCL C is valid with and without double precision, and on NVIDIA's driver. A kernel that
// it cannot express is a warning and leaves the others in place.
// RUN: %cc -O2 -fno-caret-diagnostics --offramp-keep=%t -c %s -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LIMIT --implicit-check-not=warning:
// RUN: FileCheck %s --implicit-check-not=acc_limits < %t/opencl.cl
// RUN: %check_opencl %t/opencl.cl
// RUN: %check_opencl -Xclang -cl-ext=-cl_khr_fp64 %t/opencl.cl
// RUN: clang -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -DOFFRAMP_NVIDIA -S -emit-llvm \
// RUN:   %t/opencl.cl -o - | FileCheck %s --check-prefix=NVIDIA
#include <math.h>
#include <stdio.h>

// CHECK: #pragma OPENCL FP_CONTRACT OFF

// CHECK: {{^$}}
// CHECK: kernel void acc_scale_
// CHECK: const global uchar *restrict buffer
// CHECK-COUNT-2: float4 t = *(global any_float4 *)
// CHECK: multiply_add_float(
// CHECK: *(global any_float4 *)
void scale(int n, const float *restrict x, float *restrict y) {
#pragma acc parallel loop deviceptr(x, y)
  for (int i = 0; i < n; i++) y[i] += 2 * x[i];
}

// CHECK: #if defined(cl_khr_fp64)
// CHECK-NEXT: kernel void acc_total_
// NVIDIA-DAG: shfl.sync.bfly
// NVIDIA-DAG: membar.gl
double total(int n, const double *x) {
  double sum = 0;
#pragma acc parallel loop deviceptr(x) reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}

// Three of four neighbours tempt the vectoriser into a masked access.
// CHECK: kernel void acc_gaps_
struct __attribute__((aligned(16))) Four {
  int a, b, c, d;
};
void gaps(int n, struct Four *restrict from, struct Four *restrict to) {
#pragma acc parallel loop deviceptr(from, to)
  for (int i = 0; i < n; i++) {
    to[i].a = from[i].b;
    to[i].b = from[i].d;
    to[i].d = from[i].a;
  }
}

// A loop that is unrolled whole leaves its array in registers.
// CHECK: kernel void acc_unrolled_
// CHECK-NOT: private uchar m
// CHECK: {{^}}}
void unrolled(int n, const float *restrict x, float *restrict y) {
#pragma acc parallel loop gang vector deviceptr(x, y)
  for (int i = 0; i < n; i++) {
    float sums[4] = {0};
    for (int k = 0; k < n; k++)
#pragma unroll 4
      for (int l = 0; l < 4; l++) sums[l] += x[k] * (i + l);
    y[i] = sums[0] * sums[1] + sums[2] * sums[3];
  }
}

// CHECK: #ifdef OFFRAMP_NVIDIA
// CHECK-NEXT: reqd_work_group_size(32, 4, 1)
// CHECK-NEXT: #endif
// CHECK-NEXT: kernel void acc_rows_in_step_
void rows_in_step(int n, const double *restrict a, double *restrict c) {
#pragma acc parallel loop collapse(2) deviceptr(a, c)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < 4; k++)
        for (int l = 0; l < 4; l++) sum += a[(i + k) * n + j + l];
      c[i * n + j] = sum;
    }
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

void limits(int *a, double *x, const char *text) {
  // LIMIT: c:[[@LINE+1]]:{{.*}} warning: {{.*}}opencl{{.*}}recursive function 'fibonacci'
#pragma acc serial deviceptr(a)
  a[0] = fibonacci(a[1]);
  // LIMIT: c:[[@LINE+1]]:{{.*}} warning: {{.*}}opencl{{.*}}Bessel function j0
#pragma acc serial deviceptr(x)
  x[0] = j0(x[1]);
  // LIMIT: c:[[@LINE+1]]:{{.*}} warning: {{.*}}opencl{{.*}}a string that is not a literal
#pragma acc serial deviceptr(text)
  printf("%s", text);
}
