// Counts that are not what their usual patterns suggest. One that an outer loop carries is 0 at
// first, and later what the iteration before left.
#include "../execution/checks.h"

#include <stdlib.h>

enum { SIDE = 70, TERMS = 40, LONG = 3000, PASSES = 4 };

static int factor[SIDE][TERMS], product[SIDE][SIDE], line[2 * LONG + 1], expected[2 * LONG + 1];

static void strict_triangle(void) {
  for (int i = 0; i < SIDE; i++)
    for (int k = 0; k < TERMS; k++) factor[i][k] = 1;
#pragma acc parallel loop copyin(factor) copy(product)
  for (size_t i = 0; i < SIDE; i++)
#pragma acc loop
    for (size_t j = 0; j < i; j++) {
      int sum = 0;
      for (size_t k = 0; k < TERMS; k++) sum += factor[i][k] * factor[j][k];
      product[i][j] = sum;
    }
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) EXPECT(product[i][j] == (j < i ? TERMS : 0));
}

// The last iteration of each pass reads what the first one wrote.
static void shrinking_shift(void) {
  size_t length = 0;
  for (size_t pass = 0; pass < PASSES; pass++) {
    for (size_t i = 0; i < length; i++) expected[i + LONG - pass] = expected[i] + 1;
    length = LONG - pass;
  }
#pragma acc kernels copy(line)
  {
    size_t count = 0;
    for (size_t pass = 0; pass < PASSES; pass++) {
#pragma acc loop auto
      for (size_t i = 0; i < count; i++) line[i + LONG - pass] = line[i] + 1;
      count = LONG - pass;
    }
  }
  for (int i = 0; i <= 2 * LONG; i++) EXPECT(line[i] == expected[i]);
}

// With no clause, only what the region reaches is copied.
static void switched_off(size_t count, int isOn, const int *weight) {
#pragma acc parallel loop copy(line)
  for (int j = 0; j < LONG; j++)
    for (size_t i = 0; i < (isOn ? count : 0); i++) line[j] += weight[i];
  for (int i = 0; i < LONG; i++) EXPECT(line[i] == expected[i]);
}

static void ends_by_wrapping(size_t bound) {
  int marks[LONG] = {0};
#pragma acc kernels copy(marks)
  for (signed char c = 0; (size_t)c < bound; c++) marks[(int)c] = 1;
  for (int i = 0; i < LONG; i++) EXPECT(marks[i] == (i < 128));
}

// Each count wraps, and only a test keeps its loop from running.
static void guarded_wraps(size_t width, int mode) {
#pragma acc parallel loop copy(product)
  for (size_t i = 0; i < SIDE; i++)
    if (i < width)
      for (size_t j = 0; j < width - 1; j++) product[i][j] = -1;
#pragma acc kernels copy(product)
  for (size_t i = 0; i < SIDE; i++) switch (mode) {
    case 1:
    case 4:
      for (size_t j = 1; j < width - 1; j++) product[i][j] = -1;
    default: break;
    }
#pragma acc kernels copy(product)
  for (size_t i = 0; i < SIDE; i++)
    if (width > 0)
      for (size_t j = 0; j < width - 1; j++) product[i][j] = -1;
#pragma acc parallel loop copy(product)
  for (int i = 0; i < SIDE; i++)
    if (mode > 0)
#pragma acc loop
      for (long j = 1; j != mode - 2; j++) product[i][j] = -1;
#pragma acc parallel loop copy(product)
  for (int i = 0; i < SIDE; i++)
    if (i < mode)
#pragma acc loop
      for (size_t j = 0; j < (size_t)(mode - 1); j++) product[i][j] = -1;
  EXPECT(product[0][0] == 0 && product[0][1] == 0);
}

int main(void) {
  strict_triangle();
  shrinking_shift();
  const volatile size_t many = 10000000, none = 0, bound = LONG;
  int *weight = calloc(1, sizeof *weight);
  switched_off(many, none != 0, weight);
  free(weight);
  ends_by_wrapping(bound);
  guarded_wraps(none, (int)none);
  return failures != 0;
}
