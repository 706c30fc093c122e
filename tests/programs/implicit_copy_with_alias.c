// An array that a region only reads by name comes back if the region writes it through a pointer.
#include <stdio.h>

struct View {
  int *element;
};

int main(void) {
  int direct[4] = {1, 2, 3, 4}, attached[4] = {1, 2, 3, 4};
  int *inside = &direct[3];
  struct View view = {&attached[3]};
#pragma acc kernels
  inside[0] += direct[1];
#pragma acc serial
  view.element[0] += attached[1];
  if (direct[3] == 6 && attached[3] == 6) return 0;
  printf("the last elements are %d and %d, not 6\n", direct[3], attached[3]);
  return 1;
}
