// The generators, <ctype.h> and CUDA's atomic functions give on a device what they give on the
// host.
#include <assert.h>
#include <ctype.h>
#include <offramp/atomics.h>
#include <openacc_curand.h>
#include <stdlib.h>

enum { N = 256 };

static long sample(int i) {
  unsigned seed = 7919 * i;
  unsigned short state[3] = {1, i, 3};
  curandState generator;
  curand_init(42, i, i, &generator);
  long sum = rand_r(&seed);
  sum += rand_r(&seed) + nrand48(state);
  sum += jrand48(state) + curand(&generator);
  sum += (long)(erand48(state) * 1e14);
  return sum + !!isalpha(i) + 2 * !!isdigit(i) + 4 * !!ispunct(i) + 8 * !!isspace(i) +
         16 * !!iscntrl(i) + 32 * !!(isxdigit)(i) + 64 * toupper(i) + 99 * (tolower)(i);
}

int main(void) {
  long samples[N];
  double normal = 0, square = 0, arrivals = 0;
  int top = 0, owner = 0, winners = 0;
  unsigned turns = 0;
#pragma acc parallel loop copyout(samples) copy(top, owner, turns)                                 \
    reduction(+ : normal, square, arrivals, winners)
  for (int i = 0; i < N; i++) {
    samples[i] = sample(i);
    curandState generator;
    curand_init(1, i, 0, &generator);
    for (int k = 0; k < 100; k++) {
      const double x = curand_normal(&generator);
      normal += x, square += x * x, arrivals += curand_poisson(&generator, 3);
    }
    atomicMax(&top, i);
    atomicInc(&turns, 99);
    winners += atomicCAS(&owner, 0, i + 1) == 0;
  }
  for (int i = 0; i < N; i++) assert(samples[i] == sample(i));
  assert(fabs(normal) < 3 * N && fabs(square - 100 * N) < 4 * N &&
         fabs(arrivals - 300 * N) < 5 * N);
  assert(top == N - 1 && winners == 1 && turns == N % 100);

  // The published first word of Philox4x32-10 for a key and a counter of zero.
  curandState zero;
  curand_init(0, 0, 0, &zero);
  return curand(&zero) != 0x6627e8d5;
}
