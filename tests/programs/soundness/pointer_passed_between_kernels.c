// A pointer that one kernel of a region chooses, and the next one uses, may be any of the arrays.
#include <stdio.h>

enum { N = 500 };

static void shift(int *a, int *b, const int *choice, int n) {
#pragma acc kernels copy(a[0 : n + 1], b[0 : n + 1]) copyin(choice[0 : 1])
  {
    int *chosen = choice[0] ? a : b;
    for (int i = 0; i <= n; i++) b[i] += 1;
    for (int i = 0; i < n; i++) {
      a[i] = i;
      chosen[i] += 5;
      b[i] += a[i];
    }
  }
}

int main(void) {
  for (int choice = 0; choice < 2; choice++) {
    int a[N + 1] = {0}, b[N + 1] = {0};
    shift(a, b, &choice, N);
    for (int i = 0; i < N; i++)
      if (a[i] != i + 5 * choice || b[i] != i + 6)
        return printf("choice %d: a[%d] is %d and b[%d] is %d\n", choice, i, a[i], i, b[i]), 1;
  }
  return 0;
}
