// A count that an outer loop carries is 0 at first, and later what the iteration before left.
#include "../execution/checks.h"

#include <stddef.h>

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

int main(void) {
  strict_triangle();
  shrinking_shift();
  return failures != 0;
}
