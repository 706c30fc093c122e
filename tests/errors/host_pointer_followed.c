// A kernel that follows a host pointer is warned of, and the program goes on.
// devices: emulated
// output: host_pointer_followed.c:13 follows the host pointer
#include <stdlib.h>

struct Table {
  double *row;
};

int main(void) {
  struct Table table = {calloc(8, sizeof(double))};
#pragma acc data copy(table)
#pragma acc parallel loop
  for (int i = 0; i < 8; i++) table.row[i] = i;
  // Kernels that allocate do not silence it.
  double *blocks[1];
#pragma acc serial copyout(blocks)
  blocks[0] = calloc(1, sizeof(double));
#pragma acc serial copyin(blocks)
  free(blocks[0]);
  const int isWrong = table.row[7] != 7;
  free(table.row);
  return isWrong;
}
