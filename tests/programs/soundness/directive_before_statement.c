// A standalone directive between a construct and its statement leaves the statement in it.
// flags: -w
#include "../execution/checks.h"

int main(void) {
  double weight[2] = {2, 3}, out[64] = {0};
#pragma acc data copy(out)
  {
#pragma acc kernels copyin(weight)
#pragma acc cache(weight)
#pragma acc loop independent
    for (int i = 0; i < 64; i++) out[i] = weight[i & 1];
  }
  EXPECT(out[0] == 2 && out[63] == 3);
#pragma acc data copy(out)
#pragma acc wait
#pragma acc parallel loop present(out)
  for (int i = 0; i < 64; i++) out[i]++;
  EXPECT(out[0] == 3);
  return failures != 0;
}
