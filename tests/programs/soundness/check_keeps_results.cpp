// The serial run of OFFRAMP_CHECK=compare leaves no trace, even where it follows host pointers.
// flags: -acc
// env: OFFRAMP_CHECK=compare
// devices: emulated multicore
#include <vector>

int main() {
  std::vector<double> y(1000, 1);
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++) y[i] += i;
  return y[999] != 1000;
}
