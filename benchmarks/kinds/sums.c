/* Sums along rows and down columns, products, and gathers. */
#include "kinds.h"

WORKLOAD(few_row_sums) {
  int rows = 11;
  long length = cells / rows;
  ARRAY(double, a, rows *length);
  ARRAY(double, total, rows);
  TIMED {
#pragma acc parallel loop gang
    for (int r = 0; r < rows; r++) {
      double sum = 0;
#pragma acc loop vector reduction(+ : sum)
      for (long i = 0; i < length; i++) sum += a[r * length + i] * a[r * length + i];
      total[r] = sqrt(sum);
    }
  }
  REPORT(total, 8 * rows * length);
  DROP(a);
}

WORKLOAD(column_maxima) {
  int columns = 100 + (side < 0), rows = (int)(cells / columns);
  ARRAY(float, a, (long)rows *columns);
  ARRAY(float, most, columns);
  TIMED {
#pragma acc kernels
    for (int c = 0; c < columns; c++) {
      most[c] = 0;
      for (int r = 0; r < rows; r++) most[c] = fmaxf(most[c], a[r * columns + c]);
    }
  }
  REPORT(most, 4L * rows * columns);
  DROP(a);
}

WORKLOAD(matrix_vector) {
  int n = side;
  ARRAY(float, a, (long)n *n);
  ARRAY(float, x, n);
  ARRAY(float, y, n);
  TIMED {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int j = 0; j < n; j++) sum += a[i * n + j] * x[j];
      y[i] = (float)sum;
    }
  }
  REPORT(y, 4L * n * n);
  DROP(a);
  DROP(x);
}

WORKLOAD(vector_matrix) {
  size_t n = side;
  ARRAY(double, a, n *n);
  ARRAY(double, x, n);
  ARRAY(double, y, n);
  TIMED {
#pragma acc parallel loop
    for (size_t i = 0; i < n; i++) {
      double sum = y[i] / 2;
      for (size_t j = 0; j < n; j++) sum += a[j * n + i] * x[j];
      y[i] = sum;
    }
  }
  REPORT(y, 8 * n * n);
  DROP(a);
  DROP(x);
}

static void normalise_rows(float *out, const float *in, int rows, int width) {
#pragma acc parallel loop
  for (int r = 0; r < rows; r++) {
    float mean = 0, spread = 0;
#pragma acc loop reduction(+ : mean)
    for (int i = 0; i < width; i++) mean += in[r * width + i];
    mean /= width;
#pragma acc loop reduction(+ : spread)
    for (int i = 0; i < width; i++)
      spread += (in[r * width + i] - mean) * (in[r * width + i] - mean);
    float scale = 1 / sqrtf(spread);
#pragma acc loop
    for (int i = 0; i < width; i++) out[r * width + i] = (in[r * width + i] - mean) * scale;
  }
}

#define ROWS_OF(width)                                                                             \
  WORKLOAD(rows_of_##width) {                                                                      \
    ARRAY(float, in, cells);                                                                       \
    ARRAY(float, out, cells);                                                                      \
    TIMED normalise_rows(out, in, (int)(cells / (width)), width);                                  \
    REPORT(out, 8 * cells);                                                                        \
    DROP(in);                                                                                      \
  }
ROWS_OF(24)
ROWS_OF(300)
ROWS_OF(5000)

WORKLOAD(gather_40) {
  int width = 40 + (side < 0), n = (int)(cells / 2 / width);
  INPUT(int, column, (long)n *width, 1);
  ARRAY(float, value, (long)n *width);
  ARRAY(float, x, n);
  ARRAY(float, y, n);
#pragma acc parallel loop
  for (int e = 0; e < n * width; e++)
    column[e] = (e / width + e % width % 5 + e % width / 5 * 300) % n;
  TIMED {
#pragma acc parallel loop
    for (int r = 0; r < n; r++) {
      float sum = 0;
      for (int k = 0; k < width; k++) sum += value[r * width + k] * x[column[r * width + k]];
      y[r] = sum;
    }
  }
  REPORT(y, 8L * n * (width + 1));
  DROP(column);
  DROP(value);
  DROP(x);
}

WORKLOAD(product_transposed) {
  int m = side / 3, n = m - 100, depth = m + 7;
  ARRAY(float, a, m *depth);
  ARRAY(float, b, n *depth);
  ARRAY(float, c, m *n);
  TIMED {
#pragma acc parallel loop
    for (int i = 0; i < m; i++)
#pragma acc loop
      for (int j = 0; j < n; j++) {
        float sum = 0;
#pragma acc loop reduction(+ : sum)
        for (int k = 0; k < depth; k++) sum += a[i * depth + k] * b[j * depth + k];
        c[i * n + j] = 0.5f * c[i * n + j] + sum;
      }
  }
  REPORT(c, 0);
  DROP(a);
  DROP(b);
}

WORKLOAD(product_in_place) {
  long n = side / 5;
  ARRAY(double, a, n *n);
  ARRAY(double, b, n *n);
  ARRAY(double, c, n *n);
  TIMED {
#pragma acc kernels
    for (long i = 0; i < n; i++)
      for (long k = 0; k < n; k++)
        for (long j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
  }
  REPORT(c, 0);
  DROP(a);
  DROP(b);
}

WORKLOAD(nearest_any_size) {
  int dimensions = 20 + (side < 0), centres = 50 + (side < 0), n = (int)(cells / 2 / dimensions);
  ARRAY(float, point, (long)n *dimensions);
  ARRAY(float, centre, centres *dimensions);
  INPUT(int, label, n, 1);
  TIMED {
#pragma acc parallel loop
    for (int p = 0; p < n; p++) {
      float least = INFINITY;
      for (int c = 0; c < centres; c++) {
        float distance = 0;
        for (int k = 0; k < dimensions; k++) {
          float gap = point[p * dimensions + k] - centre[c * dimensions + k];
          distance += gap * gap;
        }
        if (distance < least) least = distance, label[p] = c;
      }
    }
  }
  REPORT(label, 0);
  DROP(point);
  DROP(centre);
}

WORKLOAD(contraction_6) {
  enum { N = 6, POINTS = N * N * N };
  int count = (int)(cells / POINTS);
  ARRAY(float, u, (long)count *POINTS);
  ARRAY(float, v, (long)count *POINTS);
  ARRAY(float, d, N *N);
  TIMED {
#pragma acc parallel loop gang
    for (int e = 0; e < count; e++) {
      float half[POINTS];
#pragma acc loop vector collapse(3)
      for (int k = 0; k < N; k++)
        for (int j = 0; j < N; j++)
          for (int i = 0; i < N; i++) {
            float sum = 0;
            for (int l = 0; l < N; l++) sum += d[i * N + l] * u[e * POINTS + (k * N + j) * N + l];
            half[(k * N + j) * N + i] = sum;
          }
#pragma acc loop vector collapse(3)
      for (int k = 0; k < N; k++)
        for (int j = 0; j < N; j++)
          for (int i = 0; i < N; i++) {
            float sum = 0;
            for (int l = 0; l < N; l++) sum += d[k * N + l] * half[(l * N + j) * N + i];
            v[e * POINTS + (k * N + j) * N + i] = sum;
          }
    }
  }
  REPORT(v, 8L * count * POINTS);
  DROP(u);
  DROP(d);
}

WORKLOAD(product_triangle) {
  int n = side / 3, terms = side / 7;
  ARRAY(float, a, (long)n *terms);
  INPUT(float, c, (long)n *n, 0);
  TIMED {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      for (int j = 0; j <= i; j++) {
        float sum = 0;
        for (int k = 0; k < terms; k++) sum += a[i * terms + k] * a[j * terms + k];
        c[i * n + j] = sum;
      }
  }
  REPORT(c, 0);
  DROP(a);
}

WORKLOAD(centre_columns) {
  int columns = 50 + (side < 0), rows = (int)(cells / columns);
  ARRAY(double, a, (long)rows *columns);
  TIMED {
#pragma acc parallel loop
    for (int c = 0; c < columns; c++) {
      double sum = 0;
      for (int r = 0; r < rows; r++) sum += a[r * columns + c];
      for (int r = 0; r < rows; r++) a[r * columns + c] -= sum / rows;
    }
  }
  REPORT(a, 24L * rows * columns);
}

WORKLOAD(gram_matrix) {
  int m = 6 + (side < 0);
  long n = cells / m;
  ARRAY(float, a, n *m);
  ARRAY(float, b, n *m);
  ARRAY(double, g, m *m);
  TIMED {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < m; j++) {
        double sum = 0;
        for (long r = 0; r < n; r++) sum += a[i * n + r] * b[j * n + r];
        g[i * m + j] = sum;
      }
  }
  REPORT(g, 8 * n * m);
  DROP(a);
  DROP(b);
}

WORKLOAD(batched_rows_of_14) {
  int m = 14 + (side < 0);
  long n = cells / m / m;
  ARRAY(double, a, n * m * m);
  ARRAY(double, x, n *m);
  ARRAY(double, y, n *m);
  TIMED {
#pragma acc parallel loop collapse(2)
    for (long b = 0; b < n; b++)
      for (int i = 0; i < m; i++) {
        double sum = 0;
        for (int j = 0; j < m; j++) sum += a[(b * m + i) * m + j] * x[b * m + j];
        y[b * m + i] = sum;
      }
  }
  REPORT(y, 8 * n * m * (m + 2));
  DROP(a);
  DROP(x);
}

int main(int argc, char **argv) {
  static const Workload all[] = {
      LISTED(few_row_sums),      LISTED(column_maxima),    LISTED(matrix_vector),
      LISTED(vector_matrix),     LISTED(rows_of_24),       LISTED(rows_of_300),
      LISTED(rows_of_5000),      LISTED(gather_40),        LISTED(product_transposed),
      LISTED(product_in_place),  LISTED(nearest_any_size), LISTED(contraction_6),
      LISTED(product_triangle),  LISTED(centre_columns),   LISTED(gram_matrix),
      LISTED(batched_rows_of_14)};
  return run_kinds(argc, argv, all, sizeof all / sizeof *all);
}
