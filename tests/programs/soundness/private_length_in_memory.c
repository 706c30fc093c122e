// The length of a private section may lie in a struct, behind a pointer or in a global.
#include "../execution/checks.h"

struct Grid {
  int n;
};
int width = 3;

static void fill(struct Grid g, const struct Grid *p, int *t, int *u, int *v) {
  int out[20];
#pragma acc parallel copyout(out) copyin(p[0 : 1], width)
  {
#pragma acc loop gang private(t[0 : g.n], u[0 : p->n], v[0 : width])
    for (int i = 0; i < 20; i++) {
      for (int j = 0; j < g.n; j++) t[j] = j;
      for (int j = 0; j < p->n; j++) u[j] = j;
      for (int j = 0; j < width; j++) v[j] = j;
      out[i] = t[i % g.n] + u[i % p->n] + v[i % width];
    }
  }
  for (int i = 0; i < 20; i++) EXPECT(out[i] == i % 5 + i % 7 + i % 3);
}

int main(void) {
  int t[5], u[7], v[3];
  fill((struct Grid){5}, &(struct Grid){7}, t, u, v);
  return failures != 0;
}
