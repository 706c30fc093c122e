#include "physics.h"

static double bias = 0.5;

static double cube(double x) { return x * x * x; }

#pragma acc routine seq
Spring::Spring(double stiffness) : stiffness(stiffness) {}

#pragma acc routine seq
double Spring::force(double stretch) const { return stiffness * cube(stretch) + bias + offset(1); }

#pragma acc routine vector
double rowSum(const double *row, int length) {
  double sum = 0;
#pragma acc loop vector reduction(+ : sum)
  for (int k = 0; k < length; k++) sum += row[k];
  return sum;
}

int whereAmI(int i) { return i; }

double y1(double x) noexcept { return x + 1; }
int rand_r(unsigned *state) noexcept { return static_cast<int>(++*state); }
