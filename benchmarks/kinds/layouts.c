/* Accesses that cannot all be contiguous, private arrays, and contended atomics. */
#include "kinds.h"

WORKLOAD(transpose_add) {
  int m = side, n = side - 1000 * (side > 2000);
  ARRAY(float, a, (long)m *n);
  ARRAY(float, b, (long)m *n);
  TIMED {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) b[j * m + i] += a[i * n + j];
  }
  REPORT(b, 12L * m * n);
  DROP(a);
}

WORKLOAD(transpose_rows) {
  int n = side;
  ARRAY(double, from, (long)n *n);
  ARRAY(double, to, (long)n *n);
  ROWS(double, a, from, n, n);
  ROWS(double, b, to, n, n);
  TIMED {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) b[j][i] = a[i][j];
  }
  REPORT(to, 16L * n * n);
  DROP(from);
  DROP(a);
  DROP(b);
}

WORKLOAD(permute_3) {
  size_t nx = edge, ny = edge - 11, nz = edge + 13;
  ARRAY(float, a, nx * ny * nz);
  ARRAY(float, b, nx * ny * nz);
  TIMED {
#pragma acc kernels
    for (size_t k = 0; k < nz; k++)
      for (size_t j = 0; j < ny; j++)
#pragma acc loop independent
        for (size_t i = 0; i < nx; i++) b[(i * ny + j) * nz + k] = a[(k * ny + j) * nx + i];
  }
  REPORT(b, 8 * nx * ny * nz);
  DROP(a);
}

WORKLOAD(running_sums) {
  int length = 777 + (side < 0), lines = (int)(cells / length);
  ARRAY(float, a, (long)lines *length);
  TIMED {
#pragma acc parallel loop
    for (int l = 0; l < lines; l++)
      for (int i = 1; i < length; i++)
        a[l * length + i] = 0.5f * (a[l * length + i] + a[l * length + i - 1]);
  }
  REPORT(a, 8L * lines * length);
}

WORKLOAD(tridiagonal_rows) {
  int n = edge, lines = n * n / 2;
  ARRAY(double, lower, (long)lines *n);
  ARRAY(double, upper, (long)lines *n);
  ARRAY(double, x, (long)lines *n);
  TIMED {
#pragma acc parallel loop
    for (int l = 0; l < lines; l++) {
      double *row = x + (long)l * n;
      for (int i = 1; i < n; i++) row[i] -= 0.5 * lower[(long)l * n + i] * row[i - 1];
      for (int i = n - 2; i >= 0; i--) row[i] -= 0.5 * upper[(long)l * n + i] * row[i + 1];
    }
  }
  REPORT(x, 48L * lines * n);
  DROP(lower);
  DROP(upper);
}

WORKLOAD(lattice_records) {
  static const int dx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, dy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  int n = side / 3;
  ARRAY(float, from, 9L * n * n);
  ARRAY(float, to, 9L * n * n);
  TIMED {
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++) {
        float f[9], density = 0;
        for (int q = 0; q < 9; q++) {
          f[q] = from[((y - dy[q] + n) % n * n + (x - dx[q] + n) % n) * 9 + q];
          density += f[q];
        }
        for (int q = 0; q < 9; q++) to[(y * n + x) * 9 + q] = 0.5f * f[q] + density / 18;
      }
  }
  REPORT(to, 72L * n * n);
  DROP(from);
}

WORKLOAD(move_particles) {
  typedef struct {
    float x, y, z, u, v, w, mass;
  } Particle;
  int n = (int)(cells / 7);
  ARRAY(float, fields, 7L * n);
  Particle *p = (Particle *)fields;
  TIMED {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      p[i].w -= 0.01f * p[i].mass;
      p[i].x += 0.1f * p[i].u;
      p[i].y += 0.1f * p[i].v;
      p[i].z += 0.1f * p[i].w;
    }
  }
  REPORT(fields, 56L * n);
}

WORKLOAD(small_matrices) {
  int n = (int)(cells / 32);
  ARRAY(double, a, 16L * n);
  ARRAY(double, b, 16L * n);
  ARRAY(double, c, 16L * n);
  TIMED {
#pragma acc parallel loop
    for (int m = 0; m < n; m++)
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
          double sum = 0;
          for (int k = 0; k < 4; k++) sum += a[16 * m + 4 * i + k] * b[16 * m + 4 * k + j];
          c[16 * m + 4 * i + j] = sum;
        }
  }
  REPORT(c, 384L * n);
  DROP(a);
  DROP(b);
}

#define SOLVE_COLUMNS(name, count)                                                                 \
  WORKLOAD(name) {                                                                                 \
    const int levels = (count);                                                                    \
    int n = (int)(cells / 2 / levels);                                                             \
    ARRAY(double, a, (long)levels *n);                                                             \
    ARRAY(double, x, (long)levels *n);                                                             \
    TIMED {                                                                                        \
      _Pragma("acc parallel loop") for (int i = 0; i < n; i++) {                                   \
        double c[levels], d[levels];                                                               \
        c[0] = a[i] / 4, d[0] = x[i] / 4;                                                          \
        for (int k = 1; k < levels; k++) {                                                         \
          double pivot = 1 / (4 - a[k * n + i] * c[k - 1]);                                        \
          c[k] = a[k * n + i] * pivot;                                                             \
          d[k] = (x[k * n + i] + d[k - 1]) * pivot;                                                \
        }                                                                                          \
        double above = 0;                                                                          \
        for (int k = levels - 1; k >= 0; k--) x[k * n + i] = above = d[k] + c[k] * above;          \
      }                                                                                            \
    }                                                                                              \
    REPORT(x, 24L * levels * n);                                                                   \
    DROP(a);                                                                                       \
  }
SOLVE_COLUMNS(columns_of_20, 20)
SOLVE_COLUMNS(columns_of_72, 72)
SOLVE_COLUMNS(columns_any_size, 50 + (side < 0))

static void deposit(double *charge, const int *cell, const double *weight, int n) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    charge[cell[i]] += weight[i];
  }
}

#define DEPOSIT(name, where, bytes)                                                                \
  WORKLOAD(name) {                                                                                 \
    int n = (int)cells, count = n / 90 + 1;                                                        \
    INPUT(int, cell, n, 1);                                                                        \
    ARRAY(double, weight, n);                                                                      \
    ARRAY(double, charge, count);                                                                  \
    _Pragma("acc parallel loop") for (int i = 0; i < n; i++) cell[i] = (where);                    \
    TIMED deposit(charge, cell, weight, n);                                                        \
    REPORT(charge, bytes);                                                                         \
    DROP(cell);                                                                                    \
    DROP(weight);                                                                                  \
  }
DEPOSIT(deposit_sorted, i / 90, 12L * n)
DEPOSIT(deposit_random, scramble(i) % count, 0)

WORKLOAD(compact) {
  int n = (int)cells;
  ARRAY(float, x, n);
  INPUT(float, kept, n, 0);
  INPUT(int, used, 1, 0);
  TIMED {
#pragma acc serial
    used[0] = 0;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      if (x[i] < 0.3f) {
        int slot;
#pragma acc atomic capture
        slot = used[0]++;
        kept[slot] = x[i];
      }
  }
  REPORT(used, 5.2 * n);
  DROP(x);
  DROP(kept);
}

WORKLOAD(atomic_total) {
  long n = cells;
  ARRAY(double, x, n);
  INPUT(double, total, 2, 0);
  TIMED {
#pragma acc parallel loop
    for (long i = 0; i < n; i++) {
#pragma acc atomic
      total[1] += x[i] * x[i];
    }
  }
  REPORT(total, 8 * n);
  DROP(x);
}

WORKLOAD(wide_histogram) {
  int n = (int)cells, bins = 20000 + (side < 0);
  INPUT(int, bin, n, bins);
  INPUT(int, counts, bins, 0);
  TIMED {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
#pragma acc atomic
      counts[bin[i]]++;
    }
  }
  REPORT(counts, 4L * n);
  DROP(bin);
}

WORKLOAD(bucket_slots) {
  int n = (int)(cells / 2), buckets = 100 + (side < 0);
  INPUT(int, bucket, n, buckets);
  INPUT(int, next, buckets, 0);
  INPUT(int, slot, n, 0);
  TIMED {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
#pragma acc atomic capture
      slot[i] = next[bucket[i]]++;
    }
  }
  REPORT(next, 8L * n);
  DROP(bucket);
  DROP(slot);
}

WORKLOAD(few_long_columns) {
  int n = side;
  ARRAY(double, u, (long)n *n);
  TIMED {
#pragma acc kernels
    for (int j = 1; j < n; j++)
      for (int i = 0; i < n; i++) u[j * n + i] = (u[j * n + i] + u[(j - 1) * n + i]) / 2;
  }
  REPORT(u, 16L * n * n);
}

WORKLOAD(systems_of_5) {
  long n = cells / 30;
  ARRAY(double, a, n * 25);
  ARRAY(double, b, n * 5);
  TIMED {
#pragma acc parallel loop
    for (long s = 0; s < n; s++) {
      double m[5][5], x[5];
      for (int i = 0; i < 5; i++) {
        x[i] = b[s * 5 + i];
        for (int j = 0; j < 5; j++) m[i][j] = a[s * 25 + i * 5 + j] + 5 * (i == j);
      }
      for (int k = 0; k < 5; k++)
        for (int i = k + 1; i < 5; i++) {
          double factor = m[i][k] / m[k][k];
          for (int j = k + 1; j < 5; j++) m[i][j] -= factor * m[k][j];
          x[i] -= factor * x[k];
        }
      for (int i = 0; i < 5; i++) b[s * 5 + i] = 5 * x[i] / m[i][i];
    }
  }
  REPORT(b, 280 * n);
  DROP(a);
}

WORKLOAD(counts_and_sums) {
  long n = cells;
  ARRAY(double, x, n);
  INPUT(int, count, 100, 0);
  INPUT(double, sum, 100, 0);
  TIMED {
#pragma acc parallel loop
    for (long i = 0; i < n; i++) {
      int bin = (int)(x[i] * 100);
#pragma acc atomic
      count[bin]++;
#pragma acc atomic
      sum[bin] += x[i];
    }
  }
  REPORT(sum, 8 * n);
  DROP(x);
  DROP(count);
}

int main(int argc, char **argv) {
  static const Workload all[] = {
      LISTED(transpose_add),  LISTED(transpose_rows),   LISTED(permute_3),
      LISTED(running_sums),   LISTED(tridiagonal_rows), LISTED(lattice_records),
      LISTED(move_particles), LISTED(small_matrices),   LISTED(columns_of_20),
      LISTED(columns_of_72),  LISTED(columns_any_size), LISTED(deposit_sorted),
      LISTED(deposit_random), LISTED(compact),          LISTED(atomic_total),
      LISTED(wide_histogram), LISTED(bucket_slots),     LISTED(few_long_columns),
      LISTED(systems_of_5),   LISTED(counts_and_sums)};
  return run_kinds(argc, argv, all, sizeof all / sizeof *all);
}
