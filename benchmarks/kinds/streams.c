/* Streams, stencils, and neighbouring loops of a kernels region. */
#include "kinds.h"

WORKLOAD(saxpy_from_1) {
  int n = (int)cells;
  ARRAY(float, x, n);
  ARRAY(float, y, n);
  TIMED {
#pragma acc parallel loop
    for (int i = 1; i < n; i++) y[i] += 0.5f * x[i];
  }
  REPORT(y, 12L * n);
  DROP(x);
}

WORKLOAD(blend_bytes) {
  size_t n = 4 * cells;
  INPUT(unsigned char, a, n, 255);
  INPUT(unsigned char, b, n, 255);
  INPUT(unsigned char, c, n, 255);
  TIMED {
#pragma acc parallel loop
    for (size_t i = 0; i < n; i++) c[i] = (a[i] + b[i]) / 2;
  }
  REPORT(c, 3 * n);
  DROP(a);
  DROP(b);
}

WORKLOAD(difference) {
  unsigned n = (unsigned)cells;
  ARRAY(float, x, n);
  ARRAY(float, y, n);
  TIMED {
#pragma acc parallel loop
    for (unsigned i = 1; i < n - 1; i++) y[i] = x[i + 1] - 2 * x[i] + x[i - 1];
  }
  REPORT(y, 8L * n);
  DROP(x);
}

WORKLOAD(masked_update) {
  int n = side;
  ARRAY(float, mask, (long)n *n);
  ARRAY(float, u, (long)n *n);
  TIMED {
#pragma acc parallel loop collapse(2)
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        if (mask[j * n + i] > 0.1f) u[j * n + i] *= 1.01f;
  }
  REPORT(u, 12L * n * n);
  DROP(mask);
}

WORKLOAD(stencil_on_rows) {
  int n = side;
  ARRAY(double, from, (long)n *n);
  ARRAY(double, to, (long)n *n);
  ROWS(double, u, from, n, n);
  ROWS(double, v, to, n, n);
  TIMED {
#pragma acc parallel loop
    for (int j = 1; j < n - 1; j++)
#pragma acc loop
      for (int i = 1; i < n - 1; i++)
        v[j][i] = 0.25 * (u[j][i - 1] + u[j][i + 1] + u[j - 1][i] + u[j + 1][i]);
  }
  REPORT(to, 16L * n * n);
  DROP(from);
  DROP(u);
  DROP(v);
}

WORKLOAD(dense_27) {
  int n = edge;
  ARRAY(double, u, (long)n * n * n);
  ARRAY(double, v, (long)n * n * n);
  ARRAY(double, w, 27);
  TIMED {
#pragma acc parallel loop collapse(3)
    for (int k = 1; k < n - 1; k++)
      for (int j = 1; j < n - 1; j++)
        for (int i = 1; i < n - 1; i++) {
          double sum = 0;
          for (int z = -1; z <= 1; z++)
            for (int y = -1; y <= 1; y++)
              for (int x = -1; x <= 1; x++)
                sum += w[9 * z + 3 * y + x + 13] * u[((k + z) * n + j + y) * n + i + x];
          v[(k * n + j) * n + i] = sum;
        }
  }
  REPORT(v, 16L * n * n * n);
  DROP(u);
  DROP(w);
}

WORKLOAD(seven_point_unsigned) {
  unsigned n = edge;
  ARRAY(float, u, (long)n * n * n);
  ARRAY(float, v, (long)n * n * n);
#define AT(k, j, i) (((k) * n + (j)) * n + (i))
  TIMED {
#pragma acc kernels
    for (unsigned k = 1; k < n - 1; k++)
      for (unsigned j = 1; j < n - 1; j++)
        for (unsigned i = 1; i < n - 1; i++)
          v[AT(k, j, i)] = u[AT(k, j, i - 1)] + u[AT(k, j, i + 1)] + u[AT(k, j - 1, i)] +
                           u[AT(k, j + 1, i)] + u[AT(k - 1, j, i)] + u[AT(k + 1, j, i)];
  }
  REPORT(v, 8L * n * n * n);
  DROP(u);
}

WORKLOAD(wide_cross) {
  long n = side;
  ARRAY(float, u, n *n);
  ARRAY(float, v, n *n);
  TIMED {
#pragma acc parallel loop collapse(2)
    for (long j = 6; j < n - 6; j++)
      for (long i = 6; i < n - 6; i++) {
        const float *centre = u + j * n + i;
        float sum = 0;
        for (int r = 1; r <= 6; r++)
          sum += (centre[-r] + centre[r] + centre[-r * n] + centre[r * n]) * (0.5f - 0.05f * r);
        v[j * n + i] = sum;
      }
  }
  REPORT(v, 8 * n * n);
  DROP(u);
}

WORKLOAD(blur_5x5) {
  int n = side;
  ARRAY(double, from, (long)n *n);
  ARRAY(double, to, (long)n *n);
  ARRAY(double, w, 25);
  double (*in)[n] = (double (*)[n])from, (*out)[n] = (double (*)[n])to;
  TIMED {
#pragma acc parallel loop tile(32, 8)
    for (int j = 2; j < n - 2; j++)
      for (int i = 2; i < n - 2; i++) {
        double sum = 0;
        for (int y = 0; y < 5; y++)
          for (int x = 0; x < 5; x++) sum += w[5 * y + x] * in[j + y - 2][i + x - 2];
        out[j][i] = sum;
      }
  }
  REPORT(to, 16L * n * n);
  DROP(from);
  DROP(w);
}

WORKLOAD(filter_25_taps) {
  int n = (int)cells;
  ARRAY(float, x, n + 24);
  ARRAY(float, y, n);
  ARRAY(float, h, 25);
  TIMED {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      float sum = 0;
      for (int k = 0; k < 25; k++) sum += h[k] * x[i + k];
      y[i] = sum;
    }
  }
  REPORT(y, 8L * n);
  DROP(x);
  DROP(h);
}

WORKLOAD(blur_any_radius) {
  int n = side, taps = 5 + (side < 0);
  ARRAY(float, in, (long)n *n);
  ARRAY(float, out, (long)n *n);
  ARRAY(float, w, taps *taps);
  TIMED {
#pragma acc parallel loop collapse(2)
    for (int j = 0; j <= n - taps; j++)
      for (int i = 0; i <= n - taps; i++) {
        float sum = 0;
        for (int y = 0; y < taps; y++)
          for (int x = 0; x < taps; x++) sum += w[y * taps + x] * in[(j + y) * n + i + x];
        out[j * n + i] = sum;
      }
  }
  REPORT(out, 8L * n * n);
  DROP(in);
  DROP(w);
}

WORKLOAD(fused_updates) {
  int n = (int)(cells / 2);
  float norm = 0;
  ARRAY(float, p, n);
  ARRAY(float, q, n);
  ARRAY(float, r, n);
  TIMED {
#pragma acc kernels
    {
      for (int i = 0; i < n; i++) q[i] = 2 * p[i] + r[i];
      for (int i = 0; i < n; i++) norm = fmaxf(norm, q[i]);
      for (int i = 0; i < n; i++) r[i] = 0.25f * q[i];
    }
  }
  REPORT(r, 16L * n);
  DROP(p);
  DROP(q);
}

WORKLOAD(levels_outermost) {
  int levels = 137, n = (int)sqrt((double)cells / 2 / levels);
  ARRAY(double, heat, (long)levels * n * n);
  ARRAY(double, flux, (long)levels * n * n);
  TIMED {
#pragma acc kernels
    for (int k = 1; k < levels; k++)
      for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++)
          flux[(k * n + j) * n + i] =
              0.9 * flux[((k - 1) * n + j) * n + i] + heat[(k * n + j) * n + i];
  }
  REPORT(flux, 16L * levels * n * n);
  DROP(heat);
}

int main(int argc, char **argv) {
  static const Workload all[] = {
      LISTED(saxpy_from_1),         LISTED(blend_bytes),     LISTED(difference),
      LISTED(masked_update),        LISTED(stencil_on_rows), LISTED(dense_27),
      LISTED(seven_point_unsigned), LISTED(wide_cross),      LISTED(blur_5x5),
      LISTED(filter_25_taps),       LISTED(blur_any_radius), LISTED(fused_updates),
      LISTED(levels_outermost)};
  return run_kinds(argc, argv, all, sizeof all / sizeof *all);
}
