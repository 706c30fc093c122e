// Packed and loosely aligned records give the same results wherever their array starts.
#include "checks.h"

#include <openacc.h>

enum { COUNT = 301 };

struct __attribute__((packed)) Site {
  float x, y;
  int kind, weight;
};

struct Pair {
  int first, second;
};

static void *placed(char *block, int offset, const void *from, size_t size) {
  acc_memcpy_to_device(block + offset, (void *)from, size);
  return block + offset;
}

static void packed(char *block, int offset) {
  struct Site sites[COUNT], after[COUNT];
  for (int i = 0; i < COUNT; i++) sites[i] = (struct Site){(float)i, 0.5F * (float)i, i % 3, i};
  struct Site *on = placed(block, offset, sites, sizeof sites);
  long total = 0;
#pragma acc parallel loop deviceptr(on) reduction(+ : total)
  for (int i = 0; i < COUNT; i++) {
    total += on[i].kind + on[i].weight;
    on[i].x += on[i].y;
  }
  acc_memcpy_from_device(after, on, sizeof after);
  for (int i = 0; i < COUNT; i++) {
    total -= i % 3 + i;
    sites[i].x += sites[i].y;
  }
  EXPECT(total == 0);
  for (int i = 0; i < COUNT; i++) EXPECT(after[i].x == sites[i].x && after[i].weight == i);
}

static void pairs(char *block, int offset) {
  struct Pair all[COUNT];
  int sums[COUNT];
  for (int i = 0; i < COUNT; i++) all[i] = (struct Pair){i % 5, i % 7};
  const struct Pair *on = placed(block, offset, all, sizeof all);
#pragma acc parallel loop deviceptr(on) copyout(sums)
  for (int i = 0; i < COUNT; i++) {
    int sum = 0;
#pragma acc loop seq
    for (int k = 0; k <= i; k++) sum += on[k].first * on[k].second;
    sums[i] = sum;
  }
  for (int i = 0, want = 0; i < COUNT; i++) {
    want += (i % 5) * (i % 7);
    EXPECT(sums[i] == want);
  }
}

int main(void) {
  char *block = acc_malloc((COUNT + 2) * sizeof(struct Site));
  for (int offset = 0; offset <= 16; offset++) packed(block, offset);
  for (int offset = 0; offset <= 16; offset += sizeof(int)) pairs(block, offset);
  acc_free(block);
  return failures != 0;
}
