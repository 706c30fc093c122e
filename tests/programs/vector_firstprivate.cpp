// limit opencl: "allocates or frees memory"
// Each gang gets a vector of its own, with the host's elements.
#include <cassert>
#include <vector>

int main() {
  std::vector<double> table(4, 1), result(1);
#pragma acc parallel loop firstprivate(table) num_gangs(1)
  for (int i = 0; i < 1; i++) {
    table[0] = 5;
    result[i] = table[0] + table[3] + table.size();
  }
  assert(result[0] == 10 && table[0] == 1);
}
