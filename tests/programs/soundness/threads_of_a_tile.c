// A tile has threads with no iteration, whose loads give zeros, and all of its threads must meet at
// its barriers.
#include "../execution/checks.h"

#include <stdlib.h>

enum { COUNT = 5000, SIDE = 256, TERMS = 64, FAR = 100000 };
static double b[SIDE][SIDE], c[SIDE][SIDE];

static void assumption_about_a_load(void) {
  static int weight[COUNT], kept[2 * COUNT];
  int used = 0;
  for (int i = 0; i < COUNT; i++) weight[i] = 1;
#pragma acc parallel loop copyin(weight) copy(kept, used)
  for (int i = 0; i < COUNT; i++) {
    int slot;
    if (weight[i] <= 0) __builtin_unreachable();
#pragma acc atomic capture
    slot = used++;
    kept[slot] = weight[i];
  }
  EXPECT(used == COUNT);
}

static void branch_on_a_reduction(void) {
  int bad = 0;
  c[0][5] = -1;
#pragma acc parallel loop collapse(2) copyin(b, c) reduction(| : bad)
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) {
      if (c[i][j] < 0) bad |= 1;
      if (bad) continue;
      double sum = 0;
      for (int k = 0; k < SIDE; k++) sum += b[i][k] * b[k][j];
      if (sum < 0) bad |= 2;
    }
  EXPECT(bad == 1);
}

static void far_along_a_row(void) {
  enum { ROWS = 64 };
  double **a = malloc(ROWS * sizeof *a);
  for (int i = 0; i < ROWS; i++) {
    a[i] = calloc(FAR + TERMS, sizeof **a);
    for (int k = 0; k < TERMS; k++) a[i][k] = 1, a[i][FAR + k] = i;
  }
#pragma acc parallel loop collapse(2) copyin(a[0 : ROWS][0 : FAR + TERMS], b) copy(c)
  for (int i = 0; i < ROWS; i++)
    for (int j = 0; j < SIDE; j++) {
      double sum = 0;
      for (int k = 0; k < TERMS; k++) sum += (a[i][k] + a[i][FAR + k]) * b[k][j];
      c[i][j] = sum;
    }
  for (int i = 0; i < ROWS; i++) {
    EXPECT(c[i][0] == (1 + i) * TERMS);
    free(a[i]);
  }
  free(a);
}

int main(void) {
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++) b[i][j] = 1;
  assumption_about_a_load();
  branch_on_a_reduction();
  far_along_a_row();
  return failures != 0;
}
