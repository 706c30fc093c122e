// Each transformation is applied to a plain loop: the report names it, and the kernel's IR shows it.
// RUN: %cc -O2 -Minfo=accel --offramp-targets=opencl --offramp-stages -c %s -o /dev/null 2> %t
// RUN: FileCheck %s --check-prefix=REPORT < %t
// RUN: FileCheck %s --check-prefix=IR < %t
// RUN: FileCheck %s --check-prefix=CPU < %t

// IR-LABEL: define {{.*}}@acc_stream_{{.*}}(
// IR: load float, ptr {{.*}}, align 16
// IR-NEXT: getelementptr i8, ptr {{.*}}, i64 4
void stream(int n, const float *restrict x, float *restrict y) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU: unroll-and-jam 'i' by 4; accesses of 4 elements
  for (int i = 0; i < n; i++) y[i] += 2 * x[i];
}

// IR-LABEL: define {{.*}}@acc_rows_{{.*}}(
// IR-COUNT-4: store double
void rows(int n, const double *restrict u, double *restrict v) {
#pragma acc parallel loop collapse(2)
  // REPORT: :[[@LINE+1]]: on a GPU{{.*}}: unroll-and-jam 'j' by {{4|8|16}} [
  for (int j = 1; j < n - 1; j++)
    for (int i = 1; i < n - 1; i++) v[j * n + i] = u[j * n + i - 1] + u[j * n + i + 1] + u[j * n + i - n] + u[j * n + i + n];
}

// IR-LABEL: define {{.*}}@acc_product_{{.*}}(
// IR: @shared
// IR: @__offramp_gpu_gang_barrier()
// IR-COUNT-64: @llvm.fmuladd.f32
void product(int n, const float *restrict a, const float *restrict b, float *restrict c) {
#pragma acc parallel loop collapse(2)
  // REPORT: :[[@LINE+1]]: on a GPU, for the largest counts: {{.*}}tiles of 128 x 128; 'a' and 'b' staged in shared memory, 16 iterations at a time
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
#pragma acc loop seq
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

// IR-LABEL: define {{.*}}@acc_transpose_{{.*}}(
// IR: @shared
// IR: @__offramp_gpu_gang_barrier()
void transpose(int n, const double *restrict a, double *restrict b) {
#pragma acc parallel loop collapse(2)
  // REPORT: :[[@LINE+1]]: on a GPU, for large counts: tiles of {{.*}}; 'a' staged in shared memory
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) b[j * n + i] = a[i * n + j];
}

// IR-LABEL: define {{.*}}@acc_recurrence_{{.*}}(
// IR: chunk
// IR: @__offramp_gpu_gang_barrier()
void recurrence(int n, int m, float *restrict a) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for large counts: tiles of {{.*}}; 'a' staged in shared memory, 64 iterations at a time
  for (int l = 0; l < n; l++)
    for (int i = 1; i < m; i++) a[l * m + i] += a[l * m + i - 1] / 2;
}

// The last gang to take a ticket combines the parts.
// IR-LABEL: define {{.*}}@acc_column_sums_{{.*}}(
// IR: atomicrmw add ptr {{.*}}, i32 1
// IR: load atomic double
void column_sums(int n, int m, const double *restrict a, double *restrict total) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for few results: each sum split among gangs
  for (int c = 0; c < m; c++) {
    double sum = 0;
    for (int r = 0; r < n; r++) sum += a[r * m + c];
    total[c] = sum;
  }
}

// IR-LABEL: define {{.*}}@acc_array_reduction_{{.*}}(
// IR: load atomic double
void array_reduction(int n, int m, const double *restrict a, double *restrict total) {
#pragma acc parallel loop reduction(+ : total[0 : m])
  // REPORT: :[[@LINE+1]]: loop over 'r': moved inside the loop over 'c'
  for (int r = 0; r < n; r++)
    // REPORT: :[[@LINE+1]]: on a GPU, for few results: each sum split among gangs
    for (int c = 0; c < m; c++) total[c] += a[r * m + c];
}

// The array is in the shared memory that the launch sizes.
// IR-LABEL: define {{.*}}@acc_columns_{{.*}}(
// IR-NOT: alloca double
// IR: ret void
void columns(int n, int levels, double *restrict x) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, if they fit: {{.*}}private arrays in shared memory
  for (int i = 0; i < n; i++) {
    double below[levels], sum = 0;
    for (int k = 0; k < levels; k++) below[k] = sum = sum / 2 + x[k * n + i];
    for (int k = levels - 1; k >= 0; k--) x[k * n + i] = sum = sum / 2 + below[k];
  }
}

// IR-LABEL: define {{.*}}@acc_deposit_{{.*}}(
// IR-DAG: atomicrmw fadd {{.*}} syncscope("block")
// IR-DAG: @__offramp_gpu_ballot(
void deposit(int n, const int *restrict cell, const double *restrict weight, double *restrict charge) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+2]]: on a GPU, if they fit: {{.*}}counters privatised in each gang
  // REPORT: :[[@LINE+1]]: on a GPU, otherwise: {{.*}}atomic additions combined within a warp
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    charge[cell[i]] += weight[i];
  }
}

// IR-LABEL: define {{.*}}@acc_compact_{{.*}}(
// IR: atomicrmw add ptr {{.*}}@shared{{.*}} syncscope("block")
// IR: atomicrmw add ptr %used, {{.*}}!offramp.once
// IR-NOT: atomicrmw
// IR: ret void
void compact(int n, const float *restrict x, float *restrict kept, int *restrict used) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for large counts: {{.*}}one atomic capture for each gang
  for (int i = 0; i < n; i++)
    if (x[i] < 0) {
      int slot;
#pragma acc atomic capture
      slot = used[0]++;
      kept[slot] = x[i];
    }
}

// One nest has both stores.
// IR-LABEL: define {{.*}}@acc_fused_{{.*}}(
// IR: fmul float
// IR-NOT: ret void
// IR: fsub float
void fused(int n, float *restrict p, float *restrict q) {
#pragma acc kernels
  {
    for (int i = 0; i < n; i++) q[i] = 3 * p[i];
    // REPORT: :[[@LINE+1]]: loop over 'i': fused with the loop at line [[@LINE-1]]
    for (int i = 0; i < n; i++) p[i] -= q[i];
  }
}

// The kernel has the loop over the levels.
// IR-LABEL: define {{.*}}@acc_levels_{{.*}}(
// IR: %k.{{.*}} = phi i32
void levels(int n, int m, double *restrict a) {
#pragma acc kernels
  // REPORT: :[[@LINE+1]]: loop over 'k': moved inside the loop over 'i'
  for (int k = 1; k < m; k++)
    for (int i = 0; i < n; i++) a[k * n + i] += a[(k - 1) * n + i];
}

// IR-LABEL: define {{.*}}@acc_flat_{{.*}}(
// IR: @shared
void flat(int n, int m, const double *restrict a, double *restrict b) {
#pragma acc parallel loop
  // REPORT-DAG: :[[@LINE+2]]: loop over 't': runs as a nest with rows of n, if that divides its count
  // REPORT-DAG: :[[@LINE+1]]: on a GPU, for large counts: tiles of {{.*}}; 'a' staged in shared memory
  for (int t = 0; t < n * m; t++) b[t] = a[t % n * m + t / n];
}

// IR-LABEL: define {{.*}}@acc_scaled_first_{{.*}}(
// IR: @shared
void scaled_first(int n, const float *restrict a, const float *restrict b, float *restrict c) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for the largest counts: {{.*}}'a' and 'b' staged in shared memory
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) c[i * n + j] *= 2;
    for (int k = 0; k < n; k++)
      // REPORT: :[[@LINE+1]]: loop over 'j': fused with the loop at line [[@LINE-2]]
      for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
}

// IR-LABEL: define {{.*}}@acc_padded_{{.*}}(
// IR: @shared
void padded(int n, const float *restrict in, const float *restrict w, float *restrict out) {
#pragma acc parallel loop collapse(2)
  // REPORT: :[[@LINE+1]]: on a GPU, for the largest counts: the interior runs without the boundary's tests; tiles of {{.*}}'in'
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int r = -3; r <= 3; r++)
        for (int q = -3; q <= 3; q++)
          if (y + r >= 0 && y + r < n && x + q >= 0 && x + q < n) sum += in[(y + r) * n + x + q] * w[7 * r + q];
      out[y * n + x] = sum;
    }
}

// IR-LABEL: define {{.*}}@acc_many_taps_{{.*}}(
// IR: @shared
void many_taps(int n, const float *restrict in, const float *restrict w, float *restrict out) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for large counts: tiles of {{.*}}'in'{{.*}} unroll-and-jam 'x' by
  for (int x = 0; x < n; x++) {
    float sum = 0;
    for (int at = x - 32; at <= x + 32; at++) sum += in[at] * w[at - x];
    out[x] = sum;
  }
}

// IR-LABEL: define {{.*}}@acc_solve_rows_{{.*}}(
// IR: @shared
void solve_rows(int n, int m, double *restrict d) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for large counts: tiles of {{.*}}; 'd' staged in shared memory
  for (int j = 0; j < m; j++) {
    double kept[n], last = 0;
    for (int i = 0; i < n; i++) kept[i] = last = last / 2 + d[j * n + i];
    for (int i = n - 1; i >= 0; i--) d[j * n + i] = last = last / 2 + kept[i];
  }
}

void variance(int n, int m, const double *restrict a, double *restrict spread) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for few results: inner loops in lanes
  for (int j = 0; j < m; j++) {
    double sum = 0, squares = 0;
    for (int i = 0; i < n; i++) sum += a[i * m + j];
    for (int i = 0; i < n; i++) squares += (a[i * m + j] - sum / n) * (a[i * m + j] - sum / n);
    spread[j] = squares;
  }
}

void planes(int n, int m, double *restrict a) {
#pragma acc kernels
  // REPORT: :[[@LINE+1]]: loop over 'k': moved inside the loop over 'i'
  for (int k = 1; k < m; k++)
#pragma acc loop collapse(2)
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) a[(k * n + j) * n + i] += a[((k - 1) * n + j) * n + i];
}

// IR-LABEL: define {{.*}}@acc_reduced_bins_{{.*}}(
// IR: atomicrmw add
void reduced_bins(int n, const int *restrict bin, int *restrict counts) {
#pragma acc parallel loop reduction(+ : counts[0 : 256])
  // REPORT: :[[@LINE+1]]: on a GPU, if they fit: {{.*}}counters privatised in each gang
  for (int i = 0; i < n; i++) counts[bin[i]]++;
}

// The two nests want their lanes on different loops, so they do not fuse.
void both_ways(int n, const double *restrict a, double *restrict x, double *restrict y) {
  // REPORT: :[[@LINE+1]]: each loop of the region is a kernel of its own, because that is faster
#pragma acc parallel
  {
#pragma acc loop
    // REPORT: :[[@LINE+1]]: on a GPU, for few results: {{.*}}split-rows
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) x[i] += a[i * n + j];
#pragma acc loop
    // REPORT: :[[@LINE+1]]: on a GPU, for few results: {{.*}}split-columns
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) y[i] += a[j * n + i];
  }
}

// IR-LABEL: define {{.*}}@acc_triangle_{{.*}}(
// IR: @shared
void triangle(int n, int m, const float *restrict a, float *restrict c) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for the largest counts: no tiles beyond the diagonal; {{.*}}'a' staged in shared memory
  for (int i = 0; i < n; i++)
    // REPORT: :[[@LINE+1]]: loop over 'j': runs over its longest range, with a test of its bound
    for (int j = 0; j <= i; j++) {
      float sum = 0;
      for (int k = 0; k < m; k++) sum += a[i * m + k] * a[j * m + k];
      c[i * n + j] = sum;
    }
}

// One kernel splits the sums among gangs, and a later one divides.
// IR-LABEL: define {{.*}}@acc_long_passes_{{.*}}(
// IR: load atomic double
// IR: define {{.*}}@acc_long_passes_{{.*}}(
// IR: fdiv double
void long_passes(int n, int m, double *restrict a) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: loop over 'j': each of its passes is a kernel of its own
  for (int j = 0; j < m; j++) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += a[i * m + j];
    for (int i = 0; i < n; i++) a[i * m + j] /= sum;
  }
}

// The window of radius 1 has no loop left.
// IR-LABEL: define {{.*}}@acc_any_radius_{{.*}}(
// IR-COUNT-9: load float
void any_radius(int n, int r, const float *restrict in, float *restrict out) {
  // REPORT: :[[@LINE+1]]: specialised for r = 1 or 2 or 3 or 4
#pragma acc parallel loop collapse(2)
  for (int j = r; j < n - r; j++)
    for (int i = r; i < n - r; i++) {
      float sum = 0;
      for (int y = -r; y <= r; y++)
        for (int x = -r; x <= r; x++) sum += in[(j + y) * n + i + x];
      out[j * n + i] = sum;
    }
}

// IR-LABEL: define {{.*}}@acc_any_taps_{{.*}}(
// IR: @shared
void any_taps(int n, int taps, const float *restrict in, const float *restrict w, float *restrict out) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for large counts: {{.*}}'in' staged in shared memory, {{[0-9]+}} iterations at a time
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < taps; k++) sum += w[k] * in[i + k];
    out[i] = sum;
  }
}

// Each counter claims a place in the gang's table.
// IR-LABEL: define {{.*}}@acc_chosen_counters_{{.*}}(
// IR: cmpxchg {{.*}} syncscope("block")
void chosen_counters(int n, const int *restrict bin, int *restrict next, int *restrict order) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for large counts: {{.*}}one atomic capture for each gang
  for (int i = 0; i < n; i++) {
    int slot;
#pragma acc atomic capture
    slot = next[bin[i]]++;
    order[slot] = i;
  }
}

// The whole array would not fit in shared memory.
void roomy_columns(int n, int levels, double *restrict x) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, if they fit: {{.*}}private arrays in shared memory
  for (int i = 0; i < n; i++) {
    double below[1000], sum = 0;
    for (int k = 0; k < levels; k++) below[k] = sum = sum / 2 + x[k * n + i];
    for (int k = levels - 1; k >= 0; k--) x[k * n + i] = sum = sum / 2 + below[k];
  }
}

void nearest_centre(int n, int m, const float *restrict point, const float *restrict centre, float *restrict best) {
#pragma acc parallel loop
  // CPU: :[[@LINE+1]]: on a CPU: unroll-and-jam 'i' by 8 [inner(thread)
  for (int i = 0; i < n; i++) {
    float least = 1e30f;
    for (int j = 0; j < m; j++) {
      float distance = 0;
      for (int k = 0; k < 32; k++) distance += point[32 * i + k] * centre[32 * j + k];
      least = __builtin_fminf(least, distance);
    }
    best[i] = least;
  }
}

// IR-LABEL: define {{.*}}@acc_down_columns_{{.*}}(
// IR-COUNT-8: load float
void down_columns(int n, float *u) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+2]]: on a GPU, for small counts: sequential loops load 32 iterations ahead
  // REPORT: :[[@LINE+1]]: on a GPU, otherwise: sequential loops load 8 iterations ahead
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) u[j * n + i] += u[(j - 1) * n + i] / 2;
}

// IR-LABEL: define {{.*}}@acc_gram_{{.*}}(
// IR-COUNT-16: @llvm.fmuladd.f64
void gram(long n, int m, const double *restrict a, double *restrict g) {
#pragma acc parallel loop collapse(2)
  // REPORT: :[[@LINE+1]]: on a GPU, for few results: each sum split among gangs; unroll-and-jam 'j' by 4 and 'i' by 4
  for (int i = 0; i < m; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (long r = 0; r < n; r++) sum += a[r * m + i] * a[r * m + j];
      g[i * m + j] = sum;
    }
}

// IR-LABEL: define {{.*}}@acc_two_histograms_{{.*}}(
// IR-DAG: atomicrmw add {{.*}} syncscope("block")
// IR-DAG: atomicrmw fadd {{.*}} syncscope("block")
void two_histograms(int n, const int *restrict bin, int *restrict count, float *restrict sum) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, if they fit: {{.*}}counters privatised in each gang
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    count[bin[i]]++;
#pragma acc atomic
    sum[bin[i]] += i;
  }
}

void flags(int n, const int *restrict x, int *restrict seen) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: loop over 'i': gang, vector, implicit reduction(|:seen)
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    *seen |= x[i];
  }
}

// IR-LABEL: define {{.*}}@acc_eliminate_{{.*}}(
// IR-NOT: alloca [4 x
// IR: ret void
void eliminate(int n, const double *restrict a, double *restrict last) {
#pragma acc parallel loop
  for (int s = 0; s < n; s++) {
    double m[4][4];
    for (int i = 0; i < 16; i++) m[i / 4][i % 4] = a[i * n + s];
    for (int k = 0; k < 4; k++)
      for (int i = k + 1; i < 4; i++)
        for (int j = k + 1; j < 4; j++) m[i][j] -= m[i][k] * m[k][j];
    last[s] = m[3][3];
  }
}

struct Particle {
  double x[3], v[3];
  int cell;
  float age;
};

void mixed_fields(int n, struct Particle *p) {
#pragma acc parallel loop
  // REPORT: :[[@LINE+1]]: on a GPU, for large counts: tiles of {{.*}}; 'p' staged in shared memory
  for (int i = 0; i < n; i++) {
    for (int d = 0; d < 3; d++) p[i].x[d] += p[i].v[d];
    p[i].age += 1;
  }
}

void small_products(int n, const float (*restrict a)[4][3][3], const float (*restrict b)[3][3], float (*restrict c)[4][3][3]) {
#pragma acc parallel loop collapse(4)
  // REPORT: :[[@LINE+1]]: on a GPU{{.*}}: unroll-and-jam {{.*}}'s' by
  for (int s = 0; s < n; s++)
    for (int d = 0; d < 4; d++)
      for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
          c[s][d][i][j] = a[s][d][i][0] * b[d][0][j] + a[s][d][i][1] * b[d][1][j] + a[s][d][i][2] * b[d][2][j];
}

struct Plane {
  int n;
  double *u, *x;
};

// The sizes are in device memory, so no launch can check them.
void sizes_in_struct(struct Plane *p) {
#pragma acc kernels present(p->u[0:p->n * p->n], p->x[0:p->n])
  for (int j = 0; j < p->n; j++)
    // REPORT: :[[@LINE+1]]: loop over 'i': gang, collapse(2)
    for (int i = 0; i < p->n; i++) p->u[i * p->n + j] += p->x[i];
}
