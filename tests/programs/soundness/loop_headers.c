// Loops whose headers are not canonical run the iterations that C gives them.
#include "../execution/checks.h"

#include <stddef.h>
#include <stdint.h>

#define COUNTS(expected, ...)                                                                      \
  do {                                                                                             \
    long count = 0;                                                                                \
    _Pragma("acc parallel loop reduction(+ : count)") for (__VA_ARGS__) count++;                   \
    EXPECT(count == (expected));                                                                   \
  } while (0)

static void wrapping(size_t n, int down) {
  COUNTS(100, size_t i = n - 1; i != (size_t)-1; i--);
  COUNTS(100, size_t i = n - 1; i < n; i--);
  COUNTS(34, unsigned i = n - 1; i < n; i -= 3);
  COUNTS(50, unsigned i = n - 1; i < n; i += down);
  COUNTS(100, unsigned i = n - 1; i != -1u; i += -1u);
  COUNTS(100, int i = n - 1; i < n; i--);
  COUNTS(10, uint8_t i = 250; i != 4; i++);
  COUNTS(100, uint16_t i = n - 1; i <= n; i--);
  COUNTS(6, uint8_t i = 250; i > 0; i++);
  COUNTS(0, size_t i = n; i < n; i--);
  COUNTS(15, unsigned i = 0; i < n; i -= -7);
}

struct Work {
  int count, item[64];
};

static void growingBounds(struct Work *work, int *alias) {
  int n = 4, done = 0;
#pragma acc kernels loop reduction(+ : done)
  for (int i = 0; i < n; i++) {
    if (i < 10) n++;
    done++;
  }
  EXPECT(done == 14);
#pragma acc kernels loop copy(work[0 : 1])
  for (int i = 0; i < work->count; i++) {
    work->item[i] = 1;
    if (i < 20) ++*alias;
  }
  EXPECT(work->item[20] == 1 && work->item[21] == 0);
}

static void searches(void) {
  int key[64], found[64], j = -1;
  for (int i = 0; i < 64; i++) key[i] = 63 - i;
#pragma acc parallel loop copyin(key) copyout(found)
  for (int i = 0; i < 64; i++) {
#pragma acc loop seq
    for (j = 0; j < 64; j++)
      if (key[j] == i) break;
    found[i] = j;
  }
  for (int i = 0; i < 64; i++) EXPECT(found[i] == 63 - i);
  EXPECT(j == -1);
}

int main(void) {
  struct Work work = {1, {0}};
  wrapping(100, -2);
  growingBounds(&work, &work.count);
  searches();
  return failures != 0;
}
