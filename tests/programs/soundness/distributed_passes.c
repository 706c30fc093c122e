// Each function has few iterations with two long passes, and something that must pass between them.
#include "../execution/checks.h"

#include <string.h>

enum { ROWS = 8, LONG = 140000 };
static double a[ROWS * LONG];
static int bin[ROWS * LONG];

static void fill(void) {
  for (int i = 0; i < ROWS * LONG; i++) a[i] = 1, bin[i] = i % 4;
}

static void count_worked_out_inside(int rows, int length) {
  fill();
#pragma acc parallel loop copy(a)
  for (int j = 0; j < rows; j++) {
    double sum = 0;
    for (int i = 0; i < length; i += 2) sum += a[j * length + i];
    for (int i = 0; i < length; i++) a[j * length + i] += sum;
  }
  for (int i = 0; i < ROWS * LONG; i++) EXPECT(a[i] == 1 + LONG / 2.0);
}

static void bytes_in_padding(int rows, int length) {
  fill();
#pragma acc parallel loop copy(a)
  for (int j = 0; j < rows; j++) {
    union {
      struct {
        char tag;
        double value;
      } tagged;
      int words[4];
    } both;
    double sum = 0;
    memset(&both, 0, sizeof both);
    both.words[j % 4] = 1000;
    for (int i = 0; i < length; i++) sum += a[j * length + i];
    for (int i = 0; i < length; i++) a[j * length + i] = sum + both.words[i % 4];
  }
  for (int i = 0; i < ROWS * LONG; i++) EXPECT(a[i] == LONG + (i % 4 == i / LONG % 4 ? 1000 : 0));
}

// The second loop reaches the region's copy of the counts under another name.
static void copy_of_the_region(int count) {
  double counts[4] = {100, 100, 100, 100};
  fill();
#pragma acc parallel copy(a) copyin(bin) reduction(+ : counts[0 : 4])
  {
#pragma acc loop gang
    for (int i = 0; i < count; i++) a[i] = 2;
    double *own = counts;
#pragma acc loop gang
    for (int i = 0; i < count; i++) own[bin[i]] += 1;
  }
  for (int k = 0; k < 4; k++) EXPECT(counts[k] == 100 + count / 4.0);
}

// The sum reads what its own iteration has just stored, through one of two pointers.
static void factor_chosen_before_sum(int rows, int length) {
  static double plain[ROWS], raised[ROWS], total[ROWS];
  fill();
#pragma acc parallel loop copyin(a, plain) copy(raised, total)
  for (int j = 0; j < rows; j++) {
    const double *factor = plain;
    if (j % 2) raised[j] = j, factor = raised;
    double sum = 0;
#pragma acc loop reduction(+ : sum)
    for (int i = 0; i < length; i++) sum += a[j * length + i] * factor[j];
    total[j] = sum;
  }
  for (int j = 0; j < ROWS; j++) EXPECT(total[j] == j % 2 * j * LONG);
}

int main(void) {
  const volatile int rows = ROWS, length = LONG;
  count_worked_out_inside(rows, length);
  bytes_in_padding(rows, length);
  copy_of_the_region(rows * length);
  factor_chosen_before_sum(rows, length);
  return failures != 0;
}
