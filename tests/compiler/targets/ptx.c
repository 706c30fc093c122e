// The PTX uses the read-only path, global addresses, native atomics and exact arithmetic.
// REQUIRES: ptx, ptxas
// RUN: %cc -O2 --offramp-keep=%t -c %s -o /dev/null
// RUN: FileCheck %s < %t/ptx.ptx
// RUN: %ptxas -arch=sm_75 %t/ptx.ptx
// RUN: sed 's|^//@sm_90 ||; s/^.target sm_70/.target sm_90/' %t/ptx.ptx > %t/raised.ptx
// RUN: %ptxas -arch=sm_90 %t/raised.ptx
// RUN: %cc -O2 -g -gpu=cc90 --offramp-keep=%t -c %s -o %t/machine_code.o
// RUN: FileCheck %s --check-prefix=LINES < %t/ptx.ptx
// RUN: grep -q '\.nv\.info' %t/machine_code.o
// RUN: %cc -O2 -ffast-math --offramp-keep=%t -c %s -o /dev/null
// RUN: FileCheck %s --check-prefix=FAST < %t/ptx.ptx
#include <math.h>

// CHECK: .version 7.8
// CHECK-NEXT: .target sm_70{{$}}
// LINES: .target sm_70{{$}}

// No access comes before the wait, and the exit after it keeps ptxas from moving loads there.
// CHECK-LABEL: .entry acc_product_
// CHECK: .maxntid
// CHECK-NEXT: {
// CHECK-NEXT: {{^}}//@sm_90 griddepcontrol.launch_dependents;
// CHECK-NOT: {{\.global\.[a-z.]*[bf]|bra}}
// CHECK: {{^}}//@sm_90 griddepcontrol.wait;
// CHECK: {{^}}//@sm_90 {{ *}}@never exit;
// CHECK-COUNT-8: ld.global.nc
void product(int n, const double *restrict a, const double *restrict x, double *restrict y) {
#pragma acc parallel loop gang vector deviceptr(a, x, y)
  for (int i = 0; i < n; i++) {
    double sum = 0;
    // LINES: .loc {{[0-9]+}} [[@LINE+2]]
#pragma acc loop seq
    for (int k = 0; k < n; k++) sum += a[k * n + i] * x[k];
    y[i] = sum;
  }
}

// CHECK-LABEL: .entry acc_stream_
// CHECK-DAG: ld.global.nc.{{v4.b32|v2.b64}}
// CHECK-DAG: st.global.{{v4.b32|v2.b64}}
void stream(int n, const float *restrict x, float *restrict y) {
#pragma acc parallel loop deviceptr(x, y)
  for (int i = 0; i < n; i++) y[i] += 2 * x[i];
}

// CHECK-LABEL: .entry acc_rows_
// CHECK-NOT: {{(ld|st)\.b(32|64)}}
// CHECK: st.global
// CHECK-NOT: {{(ld|st)\.b(32|64)}}
void rows(int n, float **row) {
#pragma acc parallel loop deviceptr(row)
  for (int i = 0; i < n; i++) row[i][i] += 1;
}

// CHECK-LABEL: .entry acc_scatter_
// CHECK: red.global.add.f64
void scatter(int n, const int *where, double *total) {
#pragma acc parallel loop deviceptr(where, total)
  for (int i = 0; i < n; i++) {
#pragma acc atomic update
    total[where[i]] += i;
  }
}

// CHECK-LABEL: .entry acc_announce_
// CHECK: fence.sc.gpu
// CHECK-NEXT: atom.global.exch
// CHECK-NEXT: fence.acq_rel.gpu
void announce(int n, int *flag, int *old) {
#pragma acc parallel loop deviceptr(flag, old)
  for (int i = 0; i < n; i++) old[i] = __atomic_exchange_n(&flag[i / 2], 1, __ATOMIC_SEQ_CST);
}

// CHECK-LABEL: .entry acc_observe_
// CHECK: ld.relaxed.gpu.global
void observe(int n, const double *restrict from, double *restrict to) {
#pragma acc parallel loop deviceptr(from, to)
  for (int i = 0; i < n; i++) {
#pragma acc atomic read
    to[i] = from[i];
  }
}

// ptxas would convert the double to an integer if the store itself narrowed it.
// CHECK-LABEL: .entry acc_low_bits_
// CHECK: cvt.u32.u{{32|64}} [[LOW:[%a-z0-9]+]], %rd
// CHECK: st.global.b32 {{.*}}, [[LOW]];
void low_bits(const double *from, unsigned *to) {
#pragma acc serial deviceptr(from, to)
  {
    const double twice = *from * 2;
    __builtin_memcpy(to, &twice, sizeof *to);
  }
}

// CHECK-LABEL: .entry acc_exact_
// CHECK-DAG: sqrt.rn.f32
// CHECK-DAG: div.rn.f32
// CHECK-NOT: sin.approx
// FAST-LABEL: .entry acc_exact_
// FAST-DAG: sqrt.approx
// FAST-DAG: sin.approx
void exact(float *a) {
#pragma acc serial deviceptr(a)
  a[0] = sqrtf(a[1]) + a[2] / a[3] + sinf(a[4]);
}

// Jammed rows share the load from b.
// CHECK-LABEL: .entry acc_rows_in_step_
// CHECK: fma.rn.f32 {{%r[0-9]+}}, {{%r[0-9]+}}, [[SHARED:%r[0-9]+]],
// CHECK-COUNT-3: fma.rn.f32 {{%r[0-9]+}}, {{%r[0-9]+}}, [[SHARED]],
void rows_in_step(int n, const float *restrict a, const float *restrict b, float *restrict c) {
#pragma acc parallel loop collapse(2) deviceptr(a, b, c)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
#pragma acc loop seq
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// To ptxas a division is a branch, past which it would not start a load.
// CHECK-LABEL: .entry acc_loads_first_
// CHECK: ld.global.nc.b64
// CHECK-NOT: div.rn
// CHECK: ld.global.nc.b64
// CHECK-NOT: div.rn
// CHECK: ld.global.nc.b64
// CHECK: div.rn.f64
void loads_first(const double *restrict a, const double *restrict b, double *restrict c) {
#pragma acc serial deviceptr(a, b, c)
  {
    c[0] = a[0] / a[2];
    c[2] = b[0];
  }
}

struct __attribute__((packed)) Atom {
  float x, y, z, charge;
};

// CHECK-LABEL: .entry acc_packed_records_
// CHECK-DAG: ld.global.nc.b8
// CHECK-DAG: ld.global.nc.{{v4.b32|v2.b64}}
void packed_records(int n, const struct Atom *restrict atoms, float *restrict out) {
#pragma acc parallel loop deviceptr(atoms, out)
  for (int i = 0; i < n; i++) out[i] = atoms[i].x + atoms[i].y + atoms[i].z + atoms[i].charge;
}

// With many arrays a thread takes one point, and no jam.
// CHECK-LABEL: .entry acc_many_arrays_
// CHECK-NOT: .minnctapersm
// CHECK: st.global
// CHECK-NOT: st.global.b64
void many_arrays(int n, const double *restrict a, const double *restrict b, double *restrict c) {
#pragma acc parallel loop collapse(2) deviceptr(a, b, c)
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) c[j * n + i] = a[j * n + i] + a[j * n + i + 1] - b[j * n + i];
}
