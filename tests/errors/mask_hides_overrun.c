// expect: the region uses 'from'
// Only the mask keeps the subscripts off a guard page, so no section can be inferred.
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
  const long page = getpagesize();
  char *guard = mmap(0, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(guard, page, PROT_NONE);
  char *from = guard + page, inside[64] = {0, 1}, to[64];
#pragma acc parallel loop
  for (int i = 0; i < 64; i++)
    if (inside[i]) to[i] = from[i - 1];
  return to[1];
}
