// A struct with thousands of scalars reduces as an array does, whatever their types and spacing.
#include "../execution/checks.h"

enum { N = 1000, BINS = 4096, GROUPS = 300 };
static struct {
  int bin[BINS];
} plain;
static struct {
  struct {
    short count[3];
    double sum;
  } group[GROUPS];
} mixed[2];

int main(void) {
#pragma acc parallel loop reduction(+ : plain)
  for (int i = 0; i < N; i++) plain.bin[i * 37 % BINS] += i;
  for (int i = 0; i < N; i++) plain.bin[i * 37 % BINS] -= i;
  for (int k = 0; k < BINS; k++) EXPECT(plain.bin[k] == 0);

#pragma acc parallel loop reduction(+ : mixed)
  for (int i = 0; i < N; i++) {
    mixed[i % 2].group[i % GROUPS].count[i % 3]++;
    mixed[i % 2].group[i % GROUPS].sum += i;
  }
  for (int i = 0; i < N; i++) {
    mixed[i % 2].group[i % GROUPS].count[i % 3]--;
    mixed[i % 2].group[i % GROUPS].sum -= i;
  }
  for (int m = 0; m < 2; m++)
    for (int g = 0; g < GROUPS; g++) {
      EXPECT(mixed[m].group[g].sum == 0);
      for (int k = 0; k < 3; k++) EXPECT(mixed[m].group[g].count[k] == 0);
    }
  return failures != 0;
}
