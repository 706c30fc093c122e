#pragma acc routine seq
int cube(int x);

#pragma acc routine seq
double add_one(double x) { return x + 1; }

int sum_of_cubes(int count) {
  int sum = 0;
#pragma acc parallel loop reduction(+ : sum) copy(sum)
  for (int i = 1; i <= count; i++) sum += cube(i);
  return sum;
}
