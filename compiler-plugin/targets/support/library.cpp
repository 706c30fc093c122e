// The functions of C's and Fortran's libraries that no device has. This file becomes bitcode with
// the host's calling convention, and is linked into the device code that calls them.
#include "complex.h"
#include "fortran.h"
#include "letters.h"
#include "random.h"

using size_t = __SIZE_TYPE__;

namespace {

template <class T> T fractionAndExponent(T x, int *exponent) {
  *exponent = x == 0 || !__builtin_isfinite(x) ? 0 : binaryExponent(x) + 1;
  return scale(x, -*exponent);
}

template <class T> T fractionAndWhole(T x, T *whole) {
  *whole = __builtin_elementwise_trunc(x);
  return withSign(__builtin_isinf(x) ? T(0) : x - *whole, x);
}

template <class T> struct Division {
  T quotient;
  T remainder;
};

} // namespace

extern "C" {

#define FOR_PRECISION(T, f, multiplyName, divideName)                                              \
  Complex<T> multiplyName(T a, T b, T c, T d) { return multiply(a, b, c, d); }                     \
  Complex<T> divideName(T a, T b, T c, T d) { return divide(a, b, c, d); }                         \
  T creal##f(Complex<T> z) { return __real__ z; }                                                  \
  T cimag##f(Complex<T> z) { return __imag__ z; }                                                  \
  T cabs##f(Complex<T> z) { return hypotenuse(__real__ z, __imag__ z); }                           \
  T carg##f(Complex<T> z) { return angle(__imag__ z, __real__ z); }                                \
  Complex<T> conj##f(Complex<T> z) { return ~z; }                                                  \
  Complex<T> cproj##f(Complex<T> z) { return project(__real__ z, __imag__ z); }                    \
  Complex<T> cexp##f(Complex<T> z) { return complexExp(__real__ z, __imag__ z); }                  \
  Complex<T> clog##f(Complex<T> z) { return complexLog(__real__ z, __imag__ z); }                  \
  Complex<T> csqrt##f(Complex<T> z) { return complexSqrt(__real__ z, __imag__ z); }                \
  Complex<T> cpow##f(Complex<T> z, Complex<T> w) { return complexPow<T>(z, w); }                   \
  Complex<T> csinh##f(Complex<T> z) { return complexSinh(__real__ z, __imag__ z); }                \
  Complex<T> ccosh##f(Complex<T> z) { return complexCosh(__real__ z, __imag__ z); }                \
  Complex<T> ctanh##f(Complex<T> z) { return complexTanh(__real__ z, __imag__ z); }                \
  Complex<T> csin##f(Complex<T> z) { return overI<T>(complexSinh(-__imag__ z, __real__ z)); }      \
  Complex<T> ccos##f(Complex<T> z) { return complexCosh(-__imag__ z, __real__ z); }                \
  Complex<T> ctan##f(Complex<T> z) { return overI<T>(complexTanh(-__imag__ z, __real__ z)); }      \
  Complex<T> casin##f(Complex<T> z) { return complexAsin(__real__ z, __imag__ z); }                \
  Complex<T> cacos##f(Complex<T> z) { return complexAcos(__real__ z, __imag__ z); }                \
  Complex<T> catan##f(Complex<T> z) { return overI<T>(complexAtanh(-__imag__ z, __real__ z)); }    \
  Complex<T> casinh##f(Complex<T> z) { return overI<T>(complexAsin(-__imag__ z, __real__ z)); }    \
  Complex<T> cacosh##f(Complex<T> z) { return complexAcosh(__real__ z, __imag__ z); }              \
  Complex<T> catanh##f(Complex<T> z) { return complexAtanh(__real__ z, __imag__ z); }              \
  T frexp##f(T x, int *exponent) { return fractionAndExponent(x, exponent); }                      \
  T modf##f(T x, T *whole) { return fractionAndWhole(x, whole); }                                  \
  T scalbn##f(T x, int exponent) { return scale(x, exponent); }                                    \
  long lrint##f(T x) { return static_cast<long>(__builtin_elementwise_rint(x)); }                  \
  long lround##f(T x) { return static_cast<long>(__builtin_elementwise_round(x)); }                \
  long long llrint##f(T x) { return lrint##f(x); }                                                 \
  long long llround##f(T x) { return lround##f(x); }                                               \
  void sincos##f(T x, T *s, T *c) {                                                                \
    *s = sine(x);                                                                                  \
    *c = cosine(x);                                                                                \
  }

FOR_PRECISION(float, f, __mulsc3, __divsc3)
FOR_PRECISION(double, , __muldc3, __divdc3)

int abs(int x) { return __builtin_abs(x); }
long labs(long x) { return __builtin_labs(x); }
long long llabs(long long x) { return __builtin_llabs(x); }
int ffs(int x) { return __builtin_ffs(x); }

Division<int> div(int a, int b) { return {a / b, a % b}; }
Division<long> ldiv(long a, long b) { return {a / b, a % b}; }
Division<long long> lldiv(long long a, long long b) { return {a / b, a % b}; }

void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

// What _FORTIFY_SOURCE turns them into.
void *__memcpy_chk(void *to, const void *from, size_t size, size_t) {
  return memcpy(to, from, size);
}
void *__memmove_chk(void *to, const void *from, size_t size, size_t) {
  return memmove(to, from, size);
}
void *__memset_chk(void *to, int byte, size_t size, size_t) { return memset(to, byte, size); }

int memcmp(const unsigned char *a, const unsigned char *b, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}
int bcmp(const unsigned char *a, const unsigned char *b, size_t size) { return memcmp(a, b, size); }

const void *memchr(const unsigned char *bytes, int byte, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (bytes[i] == static_cast<unsigned char>(byte)) return bytes + i;
  return nullptr;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length]) ++length;
  return length;
}

int strncmp(const unsigned char *a, const unsigned char *b, size_t size) {
  for (size_t i = 0; i < size; ++i)
    if (a[i] != b[i] || !a[i]) return a[i] - b[i];
  return 0;
}
int strcmp(const unsigned char *a, const unsigned char *b) { return strncmp(a, b, ~size_t{0}); }

const char *strchr(const char *text, int letter) {
  for (; *text != static_cast<char>(letter); ++text)
    if (!*text) return nullptr;
  return text;
}

char *strcpy(char *to, const char *from) {
  size_t i = 0;
  while ((to[i] = from[i])) ++i;
  return to;
}
char *__strcpy_chk(char *to, const char *from, size_t) { return strcpy(to, from); }

void *malloc(size_t size);
void free(void *block);

void *calloc(size_t count, size_t size) {
  size_t bytes = 0;
  void *block = __builtin_mul_overflow(count, size, &bytes) ? nullptr : malloc(bytes);
  return block ? memset(block, 0, bytes) : nullptr;
}

} // extern "C"

namespace std {
[[noreturn]] void __throw_bad_alloc();
} // namespace std

void *operator new(size_t size) {
  void *block = malloc(size ? size : 1);
  if (!block) std::__throw_bad_alloc();
  return block;
}
void *operator new[](size_t size) { return operator new(size); }
void operator delete(void *block) noexcept { free(block); }
void operator delete[](void *block) noexcept { free(block); }
void operator delete(void *block, size_t) noexcept { free(block); }
void operator delete[](void *block, size_t) noexcept { free(block); }
