#pragma once

struct Spring {
  double stiffness;
#pragma acc routine seq
  explicit Spring(double stiffness);
#pragma acc routine seq
  double force(double stretch) const;
};

#pragma acc routine vector
double rowSum(const double *row, int length);

#pragma acc routine seq
int offset(int i);

extern "C" {
int onDevice(int i);
#pragma acc routine seq bind("onDevice")
int whereAmI(int i);
// The program has its own of the first two, and takes the third from the library.
#pragma acc routine seq
double y1(double x) noexcept;
#pragma acc routine seq
int rand_r(unsigned *state) noexcept;
#pragma acc routine seq
double erand48(unsigned short state[3]) noexcept;
}

double fromLibrary();
