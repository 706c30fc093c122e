// Loads move ahead of the arithmetic, but not one whose address that arithmetic gives.
#include "../execution/checks.h"

enum { SIDE = 1500, ENTRIES = 16 };
static double x[SIDE * SIDE], y[SIDE * SIDE], table[ENTRIES];

int main(void) {
  const volatile int side = SIDE;
  const int n = side;
  const double scale = 2.0 * n / SIDE;
  for (int i = 0; i < n * n; i++) x[i] = i % 7;
  for (int i = 0; i < ENTRIES; i++) table[i] = i + 1;
#pragma acc parallel loop collapse(2) copyin(x, table) copy(y)
  for (int j = 1; j < n - 1; j++)
    for (int i = 1; i < n - 1; i++)
      y[j * n + i] = table[(int)(x[j * n + i] * scale)] * (x[j * n + i - 1] + x[j * n + i + 1] +
                                                           x[(j - 1) * n + i] + x[(j + 1) * n + i]);
  for (int j = 1; j < n - 1; j++)
    for (int at = j * n + 1; at < j * n + n - 1; at++)
      EXPECT(y[at] == (2 * x[at] + 1) * (x[at - 1] + x[at + 1] + x[at - n] + x[at + n]));
  return failures != 0;
}
