// An inner loop with no directive keeps the order of its atomic additions to one number.
#include <stdio.h>

int main(void) {
  enum { ROWS = 50, COLUMNS = 300 };
  static float terms[ROWS][COLUMNS], totals[ROWS];
  for (int r = 0; r < ROWS; r++)
    for (int c = 0; c < COLUMNS; c++) terms[r][c] = 1.0f / (float)(1 + (r * 31 + c * 17) % 97);
#pragma acc parallel loop copyin(terms) copy(totals)
  for (int r = 0; r < ROWS; r++)
    for (int c = 0; c < COLUMNS; c++) {
#pragma acc atomic update
      totals[r] += terms[r][c];
    }
  int wrong = 0;
  for (int r = 0; r < ROWS; r++) {
    float want = 0;
    for (int c = 0; c < COLUMNS; c++) want += terms[r][c];
    wrong += totals[r] != want;
  }
  printf("%d rows differ\n", wrong);
  return wrong != 0;
}
