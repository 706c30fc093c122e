// Arrays of counters of several types and sizes in one loop, some small enough for a copy in each
// gang.
#include <stdio.h>
#include <stdlib.h>

enum { N = 200003, FEW = 37, MANY = 70001 };

struct Cell {
  double sum;
  long count;
  int hits;
};

struct Results {
  struct Cell cells[FEW];
  float few[FEW + 5];
  int many[MANY];
};

static int bin(int i, int bins) {
  return i % 5 == 0 ? i / 100 % bins : (int)(i * 2654435761U % bins);
}

int main(void) {
  static struct Results got, wanted;
  struct Cell *cells = got.cells;
  float *few = got.few;
  int *many = got.many;
#pragma acc parallel loop copy(cells[0 : FEW], few[5 : FEW], many[0 : MANY])
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    many[bin(i, MANY)]++;
#pragma acc atomic
    cells[bin(i, FEW)].sum += i % 9;
#pragma acc atomic
    cells[bin(i, FEW)].count -= 3;
#pragma acc atomic
    cells[bin(i, FEW)].hits++;
#pragma acc atomic
    few[5 + bin(i + 1, FEW)] += 0.5f;
  }

  for (int i = 0; i < N; i++) {
    struct Cell *cell = &wanted.cells[bin(i, FEW)];
    wanted.many[bin(i, MANY)]++;
    cell->sum += i % 9, cell->count -= 3, cell->hits++;
    wanted.few[5 + bin(i + 1, FEW)] += 0.5f;
  }
  int wrong = 0;
  for (int i = 0; i < MANY; i++) wrong += many[i] != wanted.many[i];
  for (int i = 0; i < FEW + 5; i++) wrong += few[i] != wanted.few[i];
  for (int i = 0; i < FEW; i++)
    wrong += cells[i].sum != wanted.cells[i].sum || cells[i].count != wanted.cells[i].count ||
             cells[i].hits != wanted.cells[i].hits;
  if (wrong) printf("%d counters are wrong\n", wrong);
  return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
