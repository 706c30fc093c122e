// expect: the vector 'v' has grown since it was mapped
#include <vector>

int main() {
  std::vector<int> v(10);
  v.reserve(20);
#pragma acc enter data copyin(v)
  v.resize(20);
#pragma acc parallel loop
  for (int i = 0; i < 20; i++)
    if (i % 2) v[i] = i;
}
