// Each loop's schedule, or what kept it serial.
// RUN: %cc -O2 -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s --check-prefixes=CHECK,OPTIMISED
// RUN: %cc -O0 -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s
#include <math.h>

double sweep(double *u, double *v, int n) {
  double change = 0;
  // CHECK: :[[@LINE+1]]: a second version runs if the arrays may overlap
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: loop over 'j': gang, collapse(2), implicit reduction(max:change)
  for (int j = 1; j < n - 1; j++)
    // CHECK: :[[@LINE+1]]: loop over 'i': gang, vector, collapse(2)
    for (int i = 1; i < n - 1; i++) {
      v[j * n + i] = u[(j - 1) * n + i] + u[(j + 1) * n + i];
      change = fmax(change, fabs(v[j * n + i] - u[j * n + i]));
    }
  return change;
}

void by_columns(double *restrict a, int rows, int columns) {
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: loop over 'i': gang, vector, collapse(2)
  for (int i = 0; i < columns; i++)
    // CHECK: :[[@LINE+1]]: loop over 'j': gang, collapse(2)
    for (int j = 0; j < rows; j++) a[j * columns + i] *= 2;
}

void wavefront(double *a, int n) {
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: loop over 'j' runs serially: one iteration may write an element of 'a' that another reads
  for (int j = 1; j < n; j++)
    // CHECK: :[[@LINE+1]]: loop over 'i': gang, vector
    for (int i = 1; i < n; i++) a[j * n + i] += a[(j - 1) * n + i - 1];
}

void smooth(double *a, int n) {
  double level = 0;
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: loop over 'i' runs serially: 'level' passes from one iteration to the next
  for (int i = 0; i < n; i++) a[i] = level = level / 2 + a[i];
}

void row_sums(const double *a, double *sums, int n) {
#pragma acc parallel loop
  // CHECK: loop over 'j': gang, worker
  for (int j = 0; j < n; j++) {
    double sum = 0;
    // CHECK: :[[@LINE+1]]: loop over 'i': vector, implicit reduction(+:sum)
    for (int i = 0; i < n; i++) sum += a[j * n + i];
    sums[j] = sum;
  }
}

void column_sums(const double *a, double *sums, int n) {
#pragma acc parallel loop
  // CHECK: loop over 'i': gang, vector
  for (int i = 0; i < n; i++) {
    double sum = 0;
    // CHECK: loop over 'j': seq
#pragma acc loop reduction(+ : sum)
    for (int j = 0; j < n; j++) sum += a[j * n + i];
    sums[i] = sum;
  }
}

double old[40][50][60], next[40][50][60];

double relax_fixed_grid(void) {
  double error = 0;
  // CHECK-NOT: a second version
#pragma acc parallel loop reduction(max : error)
  // CHECK: loop over 'j': gang, collapse(2), reduction(max:error)
  for (int j = 1; j < 49; j++)
    // CHECK: loop over 'i': gang, vector, collapse(2)
    for (int i = 1; i < 59; i++) {
      next[0][j][i] = old[0][j - 1][i] + old[0][j + 1][i];
      error = fmax(error, fabs(next[0][j][i] - old[0][j][i]));
    }
  return error;
}

void part_of_fixed_grid(int planes, int rows, int columns) {
  // CHECK: :[[@LINE+1]]: a second version runs if the sizes let iterations meet
#pragma acc kernels
  // CHECK: loop over 'k': gang, collapse(3)
  for (int k = 0; k < planes; k++)
    for (int j = 0; j < rows; j++)
      for (int i = 0; i < columns; i++) next[k][j][i] += old[k][j][i];
}

void forward_substitution(const int *start, const int *column, const double *value, double *x,
                          int n) {
#pragma acc kernels deviceptr(start, column, value, x)
  // CHECK: loop over 'row' runs serially
  for (int row = 0; row < n; row++) {
    double sum = 0;
    // CHECK: loop over 'k': seq
    for (int k = start[row]; k < start[row + 1]; k++) sum += value[k] * x[column[k]];
    x[row] -= sum;
  }
}

// The optimiser turns both locals into scalars, which only the inner loops set.
void small_aggregates(float *restrict out, int width, int n) {
#pragma acc kernels
  // CHECK: loop over 'i': gang, vector
  for (int i = 0; i < n; i++) {
    float total[1];
    struct { float low, high; } range;
    for (int l = 0; l < width; l++) total[l] = range.low = range.high = i;
    for (int k = 0; k < n; k++) total[0] = total[0] / 2 + k;
    out[i] = total[0] + range.high - range.low;
  }
}

int all_positive_but_some_large(const double *a, int n) {
  _Bool all = 1, any = 0;
#pragma acc kernels
  // OPTIMISED: loop over 'i': gang, vector, {{.*}}reduction(&:all)
  for (int i = 0; i < n; i++) {
    const double x = a[i];
    all = all && x > 0;
    any = any || x > 9;
  }
  return all && any;
}

void few_components(const double *restrict in, double *restrict out, int n) {
#pragma acc parallel loop
  // CHECK: loop over 'cell': gang, vector
  for (int cell = 0; cell < n; cell++) {
    double density = 0;
    for (int q = 0; q < 19; q++) density += in[cell * 19 + q];
    out[cell] = density;
  }
}

void moments(const double *restrict x, double *restrict sums, int n) {
#pragma acc kernels
  // CHECK: loop over 'i': gang, vector, implicit reduction(+:sums), implicit reduction(+:sums)
  for (int i = 0; i < n; i++) sums[0] += x[i], sums[1] += x[i] * x[i];
#pragma acc kernels
  // CHECK: loop over 'i' runs serially
  for (int i = 0; i < n; i++) sums[0] += x[i], sums[1] = sums[1] / 2 + x[i];
}

void add_product(const double *a, const double *x, double *restrict y, int n) {
#pragma acc kernels
  // CHECK: loop over 'i': gang, worker{{$}}
  for (int i = 0; i < n; i++)
    // CHECK: loop over 'j': vector, implicit reduction(+:y)
    for (int j = 0; j < n; j++) y[i] += a[i * n + j] * x[j];
}

void inner_loop_never_repeats(int *x, int n) {
#pragma acc parallel loop gang
  // CHECK: :[[@LINE+1]]: loop over 'i': gang, vector{{$}}
  for (int i = 0; i < n; i++)
#pragma acc loop vector
    for (int j = 0; j < n; j++) {
      x[j] = i;
      __builtin_abort();
    }
}

double constant_bounds(const double *a) {
  double sum = 0;
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: loop over 'i': gang, collapse(2), implicit reduction(+:sum)
  for (int i = 0; i < 600; i++)
    for (int j = 0; j < 600; j++) sum += a[i * 600 + j];
  return sum;
}

void unsigned_neighbours(double *u, unsigned n) {
#pragma acc kernels
  for (unsigned j = 1; j < n; j++)
    // CHECK: :[[@LINE+1]]: loop over 'i': gang, vector
    for (unsigned i = 0; i < n; i++) u[j * n + i] += u[(j - 1) * n + i];
}

void marks(const int *restrict where, char *restrict seen, int n) {
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: loop over 'i': gang, vector
  for (int i = 0; i < n; i++) seen[where[i]] = 1;
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: loop over 'i' runs serially
  for (int i = 0; i < n; i++) seen[where[i]] = (char)i;
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: loop over 'i' runs serially
  for (int i = 0; i < n; i++) seen[where[i]] = 1, seen[i] = 2;
}

double shared_sum;

void sum_of_rows(double **rows, int n) {
  // OPTIMISED: :[[@LINE+1]]: a pointer that the region loads may point to 'shared_sum'
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: loop over 'i': gang, vector, implicit reduction(+:shared_sum)
  for (int i = 0; i < n; i++) shared_sum += rows[i][0];
}
