/* CUDA's atomic functions, for regions on every device and for the host. Each returns the old
 * value, and orders no other access. In C++, <cuda_runtime.h> brings them too. */
#ifndef OFFRAMP_ATOMICS_H
#define OFFRAMP_ATOMICS_H

#ifndef __CUDA__
#ifdef __cplusplus
extern "C++" {
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#ifdef __cplusplus
/* A program's own function of the same name wins over a template. */
#define OFFRAMP_ATOMIC template <class = void> static inline
#else
#define OFFRAMP_ATOMIC static inline __attribute__((overloadable))
#endif
#define OFFRAMP_ATOMIC_FETCH(T, name, operation)                                                   \
  OFFRAMP_ATOMIC T name(T *address, T value) {                                                     \
    return __atomic_fetch_##operation(address, value, __ATOMIC_RELAXED);                           \
  }
#define OFFRAMP_ATOMIC_NUMBER(T)                                                                   \
  OFFRAMP_ATOMIC_FETCH(T, atomicAdd, add)                                                          \
  OFFRAMP_ATOMIC_FETCH(T, atomicSub, sub)                                                          \
  OFFRAMP_ATOMIC_FETCH(T, atomicMin, min)                                                          \
  OFFRAMP_ATOMIC_FETCH(T, atomicMax, max)                                                          \
  OFFRAMP_ATOMIC T atomicExch(T *address, T value) {                                               \
    T old;                                                                                         \
    __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED);                                    \
    return old;                                                                                    \
  }                                                                                                \
  OFFRAMP_ATOMIC T atomicCAS(T *address, T expected, T value) {                                    \
    __atomic_compare_exchange(address, &expected, &value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);  \
    return expected;                                                                               \
  }
#define OFFRAMP_ATOMIC_INTEGER(T)                                                                  \
  OFFRAMP_ATOMIC_NUMBER(T)                                                                         \
  OFFRAMP_ATOMIC_FETCH(T, atomicAnd, and)                                                          \
  OFFRAMP_ATOMIC_FETCH(T, atomicOr, or)                                                            \
  OFFRAMP_ATOMIC_FETCH(T, atomicXor, xor)
/* NOLINTEND(bugprone-macro-parentheses) */

OFFRAMP_ATOMIC_NUMBER(float)
OFFRAMP_ATOMIC_NUMBER(double)
OFFRAMP_ATOMIC_INTEGER(int)
OFFRAMP_ATOMIC_INTEGER(unsigned)
OFFRAMP_ATOMIC_INTEGER(long)
OFFRAMP_ATOMIC_INTEGER(unsigned long)
OFFRAMP_ATOMIC_INTEGER(long long)
OFFRAMP_ATOMIC_INTEGER(unsigned long long)

OFFRAMP_ATOMIC unsigned atomicInc(unsigned *address, unsigned limit) {
  unsigned old = __atomic_load_n(address, __ATOMIC_RELAXED), seen;
  while ((seen = atomicCAS(address, old, old >= limit ? 0 : old + 1)) != old) old = seen;
  return old;
}

OFFRAMP_ATOMIC unsigned atomicDec(unsigned *address, unsigned limit) {
  unsigned old = __atomic_load_n(address, __ATOMIC_RELAXED), seen;
  while ((seen = atomicCAS(address, old, old == 0 || old > limit ? limit : old - 1)) != old)
    old = seen;
  return old;
}

#ifdef __cplusplus
}
#endif
#endif
#endif
