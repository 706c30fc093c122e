/* cuRAND's usual device functions, for regions on every device and for the host. Every type of
 * state is the generator Philox4x32-10, so the numbers are not those of cuRAND. */
#ifndef OFFRAMP_OPENACC_CURAND_H
#define OFFRAMP_OPENACC_CURAND_H

#include <math.h>
#include <stdint.h>

typedef struct curandStateXORWOW {
  uint64_t seed, sequence;
  uint64_t position; /* the count of 32-bit numbers drawn */
  uint32_t block[4];
} curandStateXORWOW, curandStateXORWOW_t, curandState, curandState_t, curandStateMRG32k3a,
    curandStateMRG32k3a_t, curandStatePhilox4_32_10, curandStatePhilox4_32_10_t;

static inline void offramp_curand_fill(curandState *state) {
  uint32_t a = (uint32_t)(state->position >> 2), b = (uint32_t)(state->position >> 34);
  uint32_t c = (uint32_t)state->sequence, d = (uint32_t)(state->sequence >> 32);
  for (uint32_t round = 0; round < 10; ++round) {
    const uint64_t first = (uint64_t)0xd2511f53U * a, second = (uint64_t)0xcd9e8d57U * c;
    a = (uint32_t)(second >> 32) ^ b ^ ((uint32_t)state->seed + round * 0x9e3779b9U);
    c = (uint32_t)(first >> 32) ^ d ^ ((uint32_t)(state->seed >> 32) + round * 0xbb67ae85U);
    b = (uint32_t)second;
    d = (uint32_t)first;
  }
  state->block[0] = a, state->block[1] = b, state->block[2] = c, state->block[3] = d;
}

static inline void skipahead(unsigned long long count, curandState *state) {
  state->position += count;
  offramp_curand_fill(state);
}

static inline void skipahead_sequence(unsigned long long count, curandState *state) {
  state->sequence += count;
  offramp_curand_fill(state);
}

static inline void curand_init(unsigned long long seed, unsigned long long sequence,
                               unsigned long long offset, curandState *state) {
  state->seed = seed, state->sequence = sequence, state->position = offset;
  offramp_curand_fill(state);
}

static inline unsigned curand(curandState *state) {
  /* Constant subscripts let the state live in registers. */
  const unsigned at = state->position & 3;
  const uint32_t number = at < 2    ? at == 0 ? state->block[0] : state->block[1]
                          : at == 2 ? state->block[2]
                                    : state->block[3];
  if ((++state->position & 3) == 0) offramp_curand_fill(state);
  return number;
}

/* Above 0, and up to 1. */
static inline float curand_uniform(curandState *state) {
  return (float)((curand(state) >> 8) + 1) / 16777216.0F;
}

static inline double curand_uniform_double(curandState *state) {
  const uint64_t high = curand(state), low = curand(state) >> 11;
  return (double)((high << 21 | low) + 1) / 9007199254740992.0;
}

static inline float curand_normal(curandState *state) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state)));
  return radius * cosf(6.28318531F * curand_uniform(state));
}

static inline double curand_normal_double(curandState *state) {
  const double radius = sqrt(-2 * log(curand_uniform_double(state)));
  return radius * cos(6.283185307179586 * curand_uniform_double(state));
}

static inline float curand_log_normal(curandState *state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}

static inline double curand_log_normal_double(curandState *state, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}

/* Counts the arrivals of a process of rate 1, which takes time in proportion to the mean. Above a
 * mean of 1,000 it rounds a normal number instead. */
static inline unsigned curand_poisson(curandState *state, double mean) {
  unsigned count = 0;
  if (mean > 1000) return (unsigned)(mean + sqrt(mean) * curand_normal_double(state) + 0.5);
  while ((mean += log(curand_uniform_double(state))) > 0) ++count;
  return count;
}

#endif
