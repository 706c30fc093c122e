// flags: -acc
// What programs written for NVIDIA's compilers take for granted.
#include <accel.h>
#include <accelmath.h>
#include <cassert>
#include <cstdlib>
#include <omp.h>

namespace grid {
double height[16];
}
static long trunc(float x) { return static_cast<long>(x) + 100; }

int main(int argc, char **) {
  const double start = omp_get_wtime();
  using grid::height;
  const int wide = argc + 3;
#pragma acc parallel loop tile(wide, (argc + 1) * 2) num_gangs(argc / 128) copyout(height)
  for (int y = 0; y < 4; y++)
    for (int x = 0; x < 4; x++) height[y * 4 + x] = trunc(abs(-0.5F * x));
  assert(height[15] == 101 && omp_get_wtime() >= start);

  int *rows[3] = {}, *none = static_cast<int *>(malloc(1)), count = argc - 1, storage[3][4];
#pragma acc enter data create(rows[0 : 3][0 : 1], none[0 : count])
  for (int r = 0; r < 3; r++) {
    rows[r] = storage[r];
#pragma acc enter data create(rows[r : 1][0 : r + 1])
  }
#pragma acc parallel loop present(rows, none)
  for (int r = 0; r < 3; r++) {
    rows[r][r] = r;
    for (int i = 0; i < count; i++) none[i] = 0;
  }
#pragma acc update self(rows[2 : 1][0 : 3])
#pragma acc exit data delete (rows[0 : 3][0 : 1])
  acc_present_dump();
  acc_clear_freelists();
  free(none);
  return storage[2][2] != 2 || acc_get_device() != acc_get_device_type();
}
