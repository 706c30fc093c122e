// The scalar intrinsics for which Flang calls its runtime.
#pragma once

#include "complex.h"

namespace {

template <class T, class Integer> T power(T base, Integer exponent) {
  T result = 1;
  for (Integer rest = exponent; rest != 0; rest /= 2) {
    if (rest % 2 != 0) result *= base;
    if (rest / 2 != 0) base *= base;
  }
  return exponent < 0 ? 1 / result : result;
}

inline float remainderOf(float x, float y) { return __builtin_fmodf(x, y); }
inline double remainderOf(double x, double y) { return __builtin_fmod(x, y); }

template <class T> T floorRemainder(T x, T y) {
  const T rest = remainderOf(x, y);
  return rest == 0 ? withSign(T(0), y) : (rest < 0) != (y < 0) ? rest + y : rest;
}

template <class T> int modelExponent(T x) {
  return x == 0 ? 0 : __builtin_isfinite(x) ? binaryExponent(x) + 1 : __INT_MAX__;
}

template <class T> T modelFraction(T x) {
  return __builtin_isfinite(x) ? scale(x, -modelExponent(x)) : x - x;
}

inline int clampedExponent(long exponent) {
  constexpr long beyondAny = 1 << 16;
  return static_cast<int>(exponent < -beyondAny  ? -beyondAny
                          : exponent > beyondAny ? beyondAny
                                                 : exponent);
}

template <class T> T modelSpacing(T x, int digits, T tiny) {
  if (!__builtin_isfinite(x)) return x - x;
  const T gap = scale(T(1), modelExponent(x) - digits);
  return x == 0 || gap < tiny ? tiny : gap;
}

/// The position from 1 of the first, or last, of `count` places that `matches`; 0 if none does.
template <class Test> long findPosition(long count, bool back, Test matches) {
  for (long step = 0; step < count; ++step)
    if (const long at = back ? count - 1 - step : step; matches(at)) return at + 1;
  return 0;
}

inline bool isAmong(char letter, const char *set, long count) {
  return findPosition(count, false, [&](long at) { return set[at] == letter; }) != 0;
}

} // namespace

extern "C" {

#define FOR_KIND(T, kind, powi, cpow, digits, tiny)                                                \
  T powi(T x, int exponent) { return power(x, exponent); }                                         \
  Complex<T> _FortranA##cpow##i(Complex<T> z, int exponent) { return power(z, exponent); }         \
  Complex<T> _FortranA##cpow##k(Complex<T> z, long exponent) { return power(z, exponent); }        \
  T _FortranAModReal##kind(T x, T y, const char *, int) { return remainderOf(x, y); }              \
  T _FortranAModuloReal##kind(T x, T y, const char *, int) { return floorRemainder(x, y); }        \
  int _FortranAExponent##kind##_4(T x) { return modelExponent(x); }                                \
  long _FortranAExponent##kind##_8(T x) { return modelExponent(x); }                               \
  T _FortranAFraction##kind(T x) { return modelFraction(x); }                                      \
  T _FortranAScale##kind(T x, long by) { return scale(x, clampedExponent(by)); }                   \
  T _FortranASetExponent##kind(T x, long to) {                                                     \
    return scale(modelFraction(x), clampedExponent(to));                                           \
  }                                                                                                \
  T _FortranASpacing##kind(T x) { return modelSpacing<T>(x, digits, tiny); }                       \
  T _FortranARRSpacing##kind(T x) { return scale(magnitude(modelFraction(x)), digits); }

FOR_KIND(float, 4, __powisf2, cpow, __FLT_MANT_DIG__, __FLT_MIN__)
FOR_KIND(double, 8, __powidf2, zpow, __DBL_MANT_DIG__, __DBL_MIN__)
#undef FOR_KIND

/// `nearest` raises flags, which a device does not keep.
int _FortranAMapException(int flags) { return flags; }
void _FortranAferaiseexcept(int) {}

long _FortranAIndex1(const char *text, long length, const char *part, long partLength, bool back) {
  return findPosition(length - partLength + 1, back, [&](long at) {
    return findPosition(partLength, false, [&](long i) { return text[at + i] != part[i]; }) == 0;
  });
}

long _FortranAScan1(const char *text, long length, const char *set, long count, bool back) {
  return findPosition(length, back, [&](long at) { return isAmong(text[at], set, count); });
}

long _FortranAVerify1(const char *text, long length, const char *set, long count, bool back) {
  return findPosition(length, back, [&](long at) { return !isAmong(text[at], set, count); });
}

int _FortranACharacterCompareScalar1(const char *a, const char *b, long aLength, long bLength) {
  for (long at = 0; at < aLength || at < bLength; ++at) {
    const unsigned char left = at < aLength ? a[at] : ' ', right = at < bLength ? b[at] : ' ';
    if (left != right) return left < right ? -1 : 1;
  }
  return 0;
}

} // extern "C"
