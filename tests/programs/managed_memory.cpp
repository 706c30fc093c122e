// flags: -acc -gpu=managed
// env: OFFRAMP_MANAGED_PINNED=1
// The heap needs no clauses, and its blocks can be freed by any code at any time.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <openacc.h>
#include <string>
#include <thread>
#include <utility>

struct Node {
  int value;
  Node *next;
};
struct alignas(256) Wide {
  int value;
};
static std::list<int> early(3, 7);

int main() {
  Node *first = nullptr;
  for (int i = 1; i <= 100; i++) first = new Node{i, first};
  auto **rows = static_cast<int **>(malloc(8 * sizeof(int *)));
  for (int r = 0; r < 8; r++) rows[r] = static_cast<int *>(calloc(100 << 2 * r, sizeof(int)));
  auto *wide = new Wide[3]();
  int sum = 0, onStack[8];
#pragma acc parallel loop reduction(+ : sum) copy(rows[0 : 8][0 : 100]) copyout(onStack)
  for (int r = 0; r < 8; r++) {
    for (const Node *node = first; node; node = node->next) rows[r][99] += node->value;
    sum += onStack[r] = rows[r][99];
    if (r < 3) wide[r].value = r;
  }
  assert(sum == 8 * 5050 && rows[7][99] == 5050 && onStack[7] == 5050 && wide[2].value == 2);
  assert(reinterpret_cast<uintptr_t>(wide) % 256 == 0 && acc_is_present(rows[7], 400));

  rows[0] = static_cast<int *>(realloc(rows[0], 1 << 20));
#pragma acc serial async
  rows[0][200000] = rows[0][99] + 1;
#pragma acc wait
  assert(rows[0][200000] == 5051);

  // The C and C++ libraries grow and free these in their own code.
  size_t room = 1;
  auto *line = static_cast<char *>(malloc(room));
  char text[] = "a line that is longer than the block that it is read into";
  FILE *file = fmemopen(text, strlen(text), "r");
  assert(getline(&line, &room, file) > 0 && std::string(line).append(5000, 'x').size() > 5000);
  fclose(file);
  std::thread([&] { free(line); }).join();

  acc_shutdown(acc_get_device_type());
  assert(rows[7][99] == 5050);
  for (int r = 0; r < 8; r++) free(rows[r]);
  free(rows);
  delete[] wide;
  while (first) delete std::exchange(first, first->next);
}
