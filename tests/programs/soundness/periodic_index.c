// An index that wraps at a power of two wraps in a vectorised loop too.
#include "../execution/checks.h"

enum { GANGS = 5, STEPS = 7, WIDTH = 64 };

static unsigned expected[GANGS][STEPS][WIDTH], found[GANGS][STEPS][WIDTH];

int main(void) {
#pragma acc parallel loop gang copyout(found)
  for (int g = 0; g < GANGS; g++) {
    unsigned rows[2 * WIDTH];
    for (int k = 0; k < STEPS; k++) {
#pragma acc loop vector
      for (int j = 0; j < WIDTH; j++) {
        const unsigned sum = g + j + 1 + (k < 1 ? 1 : rows[(k + 1) % 2 * WIDTH + j]);
        rows[k % 2 * WIDTH + (j + 1) % WIDTH] = sum % 1000;
        found[g][k][j] = sum;
      }
    }
  }
  for (int g = 0; g < GANGS; g++)
    for (int k = 0; k < STEPS; k++)
      for (int j = 0; j < WIDTH; j++) {
        expected[g][k][j] =
            g + j + 1 + (k < 1 ? 1 : expected[g][k - 1][(j + WIDTH - 1) % WIDTH] % 1000);
        EXPECT(found[g][k][j] == expected[g][k][j]);
      }
  return failures != 0;
}
