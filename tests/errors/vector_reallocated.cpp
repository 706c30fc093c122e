// expect: the vector 'v' was reallocated while it was mapped
#include <vector>

int main() {
  std::vector<int> v(10);
#pragma acc enter data copyin(v)
  v.resize(100000);
#pragma acc parallel loop
  for (int i = 0; i < 10; i++) v[i] = i;
}
