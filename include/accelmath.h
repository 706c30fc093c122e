/* For programs written for compilers that declare their device maths here. */
#ifndef OFFRAMP_ACCELMATH_H
#define OFFRAMP_ACCELMATH_H

#if !defined(__cplusplus) || __cplusplus < 201103L
#include <math.h>
#else
/* <math.h> would forbid a program's own global overloads, and templates leave room for them. */
extern "C++" {
#include <cmath>

#define OFFRAMP_MATHS(name)                                                                        \
  template <class... T> auto name(T... x) -> decltype(std::name(x...)) { return std::name(x...); }
/* clang-format off */
OFFRAMP_MATHS(abs) OFFRAMP_MATHS(acos) OFFRAMP_MATHS(acosh)
OFFRAMP_MATHS(asin) OFFRAMP_MATHS(asinh) OFFRAMP_MATHS(atan)
OFFRAMP_MATHS(atan2) OFFRAMP_MATHS(atanh) OFFRAMP_MATHS(cbrt)
OFFRAMP_MATHS(ceil) OFFRAMP_MATHS(copysign) OFFRAMP_MATHS(cos)
OFFRAMP_MATHS(cosh) OFFRAMP_MATHS(erf) OFFRAMP_MATHS(erfc)
OFFRAMP_MATHS(exp) OFFRAMP_MATHS(exp2) OFFRAMP_MATHS(expm1)
OFFRAMP_MATHS(fabs) OFFRAMP_MATHS(fdim) OFFRAMP_MATHS(floor)
OFFRAMP_MATHS(fma) OFFRAMP_MATHS(fmax) OFFRAMP_MATHS(fmin)
OFFRAMP_MATHS(fmod) OFFRAMP_MATHS(fpclassify) OFFRAMP_MATHS(frexp)
OFFRAMP_MATHS(hypot) OFFRAMP_MATHS(ilogb) OFFRAMP_MATHS(isfinite)
OFFRAMP_MATHS(isgreater) OFFRAMP_MATHS(isgreaterequal) OFFRAMP_MATHS(isinf)
OFFRAMP_MATHS(isless) OFFRAMP_MATHS(islessequal) OFFRAMP_MATHS(islessgreater)
OFFRAMP_MATHS(isnan) OFFRAMP_MATHS(isnormal) OFFRAMP_MATHS(isunordered)
OFFRAMP_MATHS(ldexp) OFFRAMP_MATHS(lgamma) OFFRAMP_MATHS(llrint)
OFFRAMP_MATHS(llround) OFFRAMP_MATHS(log) OFFRAMP_MATHS(log10)
OFFRAMP_MATHS(log1p) OFFRAMP_MATHS(log2) OFFRAMP_MATHS(logb)
OFFRAMP_MATHS(lrint) OFFRAMP_MATHS(lround) OFFRAMP_MATHS(modf)
OFFRAMP_MATHS(nearbyint) OFFRAMP_MATHS(nextafter) OFFRAMP_MATHS(nexttoward)
OFFRAMP_MATHS(pow) OFFRAMP_MATHS(remainder) OFFRAMP_MATHS(remquo)
OFFRAMP_MATHS(rint) OFFRAMP_MATHS(round) OFFRAMP_MATHS(scalbln)
OFFRAMP_MATHS(scalbn) OFFRAMP_MATHS(signbit) OFFRAMP_MATHS(sin)
OFFRAMP_MATHS(sinh) OFFRAMP_MATHS(sqrt) OFFRAMP_MATHS(tan)
OFFRAMP_MATHS(tanh) OFFRAMP_MATHS(tgamma) OFFRAMP_MATHS(trunc)
/* clang-format on */
#undef OFFRAMP_MATHS
}
#endif

#endif
