// Atomic operations keep their order in a loop with no directive, and an ordered one keeps the
// accesses around it in theirs.
#include "../execution/checks.h"

enum { ROWS = 3, LONG = 20000, SIDE = 200, TERMS = 40, PAIRED = 4096, ROUNDS = 200 };

static void captures_along_a_row(void) {
  static int next[ROWS], slot[ROWS][LONG];
#pragma acc parallel loop copy(next) copyout(slot)
  for (int j = 0; j < ROWS; j++)
    for (int i = 0; i < LONG; i++) {
#pragma acc atomic capture
      slot[j][i] = next[j]++;
    }
  for (int j = 0; j < ROWS; j++)
    for (int i = 0; i < LONG; i++) EXPECT(slot[j][i] == i);
}

static void chain_along_a_row(void) {
  static int x[ROWS][LONG];
#pragma acc parallel loop copy(x)
  for (int j = 0; j < ROWS; j++)
    for (int i = 1; i < LONG; i++) {
      int before;
#pragma acc atomic read
      before = x[j][i - 1];
#pragma acc atomic write
      x[j][i] = before + 1;
    }
  for (int j = 0; j < ROWS; j++) EXPECT(x[j][LONG - 1] == LONG - 1);
}

static void last_in_a_triangle(void) {
  static int factor[SIDE][TERMS], last[SIDE];
#pragma acc parallel loop copyin(factor) copy(last)
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j <= i; j++) {
      int sum = j;
      for (int k = 0; k < TERMS; k++) sum += factor[i][k] * factor[j][k];
#pragma acc atomic write
      last[i] = sum;
    }
  for (int i = 0; i < SIDE; i++) EXPECT(last[i] == i);
}

// The second of a pair to arrive reads what the first has stored.
static void store_before_signal(void) {
  static int value[PAIRED], arrived[PAIRED], seen[PAIRED], mate[PAIRED];
  for (int i = 0; i < PAIRED; i++) mate[i] = PAIRED - 1 - i;
  for (int round = 1; round <= ROUNDS; round++) {
    for (int i = 0; i < PAIRED; i++) arrived[i] = 0;
#pragma acc parallel loop copyin(mate, value, arrived) copy(seen)
    for (int i = 0; i < PAIRED; i++) {
      const int pair = mate[i] < i ? mate[i] : i;
      value[i] = round;
      if (__atomic_fetch_add(&arrived[pair], 1, __ATOMIC_SEQ_CST) == 1) seen[pair] = value[mate[i]];
    }
    for (int pair = 0; pair < PAIRED / 2; pair++) EXPECT(seen[pair] == round);
  }
}

int main(void) {
  captures_along_a_row();
  chain_along_a_row();
  last_in_a_triangle();
  store_before_signal();
  return failures != 0;
}
