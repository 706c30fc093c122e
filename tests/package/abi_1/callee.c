// A routine with a variable of its own, and a region that the compiler finishes. See caller.c.
static double weight = 3;
#pragma acc declare copyin(weight)

#pragma acc routine seq
double weighted(int x) { return weight * x; }

long count_odd(const int *values, int n) {
  long count = 0;
#pragma acc parallel loop copyin(values[0 : n]) reduction(+ : count)
  for (int i = 0; i < n; i++) count += values[i] % 2;
  return count;
}
