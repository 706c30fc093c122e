// The start of every generated file, in C or C++: the data, and the comparison with the twin.
#include <math.h>
#include <openacc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#include <functional>
#else
#include <complex.h>
#endif

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;

enum { INPUTS = 4096, BINS = 16, SPAN = 12000, ROUNDS = 6, RESULTS = 256, MARGIN = 64 };

typedef struct {
  u64 wide[BINS];
  double real[BINS];
  u32 word[BINS], bits[BINS], drawn[BINS], ticket;
  u16 half[BINS];
  u8 byte[BINS];
} Bins;

typedef struct {
  size_t size;
  bool real, negative;
} Type;

// An array or a scalar to compare. Margins of zeros on both sides show a store out of bounds.
typedef struct {
  const char *name;
  Type type;
  size_t count;
  char *data;
} Result;

typedef struct {
  int round, fills, count;
  const u32 *in;
  Result results[RESULTS];
} Run;

typedef struct {
  const char *name;
  void (*offloaded)(Run *), (*serial)(Run *);
} Case;

#define TYPE(T) type_of(sizeof(T), (T)0.5 != 0, (T) - 1 < 0)
// Declares a pointer to `count` whole numbers from -most, or 0, to `most`. They are compared.
#define ARRAY(T, name, count, most)                                                                \
  T *name = (T *)fill(run, result(run, #name, TYPE(T), count), TYPE(T), count, most)
#define LENGTH(array) (sizeof array / sizeof *array)
#define FILL(array, most) fill(run, array, TYPE(__typeof__(*array)), LENGTH(array), most)
#define KEEP_ALL(array)                                                                            \
  memcpy(result(run, #array, TYPE(__typeof__(*array)), LENGTH(array)), array, sizeof array)
// This takes no address, which would change what the compiler may do with a variable.
#define KEEP(value)                                                                                \
  (*(__typeof__((value) + 0) *)result(run, #value, TYPE(__typeof__((value) + 0)), 1) = (value))

#pragma acc routine seq
static inline u32 mix(u32 x) {
  x *= 2654435761u;
  return x ^ x >> 15;
}

#pragma acc routine seq
static inline u32 fold(long x) { return (u32)x ^ (u32)((u64)x >> 32); }

// A small number that depends on a large one, so that sums of it stay exact in any type.
#pragma acc routine seq
static inline int low(long x) { return (int)(x % 13); }

#pragma acc routine vector
static inline u32 total(const u32 *values, int count) {
  u32 sum = 0;
#pragma acc loop vector reduction(+ : sum)
  for (int i = 0; i < count; i++) sum += values[i];
  return sum;
}

static inline u32 serial_total(const u32 *values, int count) {
  return count ? values[0] + serial_total(values + 1, count - 1) : 0;
}

#ifdef __cplusplus
template <class Body> void forall(int count, Body body) {
#pragma acc parallel loop
  for (int i = 0; i < count; i++) body(i);
}

template <class Body> void serial_forall(int count, Body body) {
  for (int i = 0; i < count; i++) body(i);
}
#endif

// Optimising what follows would take longer than running it.
#pragma clang optimize off

static inline int planted(void) { return 1; }
static inline int serial_planted(void) { return 0; }

// A trip count of at most `most`: the most in the first two rounds, and at most 3 in the fifth.
static inline int trips(const Run *run, int most, u32 salt) {
  if (run->round == 4 && most > 3) most = 3;
  return run->round < 2 ? most : (int)(mix(salt * 8 + run->round) % (most + 1));
}

// Where the second and third of three pointers into one array point, in elements from the first.
static inline int offset(const Run *run, int which) {
  static const int layouts[ROUNDS][2] = {{SPAN, 2 * SPAN}, {1, 2 * SPAN}, {0, SPAN},
                                         {SPAN, SPAN - 1}, {33, 2},       {SPAN, 2 * SPAN}};
  return layouts[run->round][which];
}

static inline Type type_of(size_t size, bool real, bool negative) {
  Type type = {size, real, negative};
  return type;
}

static void *result(Run *run, const char *name, Type type, size_t count) {
  if (run->count == RESULTS) abort();
  Result made = {name, type, count, (char *)calloc(count * type.size + 2 * MARGIN, 1)};
  run->results[run->count++] = made;
  return made.data + MARGIN;
}

// The values repeat with a prime period, since copying is much quicker than drawing.
static void *fill(Run *run, void *data, Type type, size_t count, int most) {
  const size_t period = 2053;
  u32 salt = mix(++run->fills * ROUNDS + run->round);
  for (size_t i = 0; i < count && i < period; i++) {
    u32 drawn = run->in[(i + salt) % INPUTS];
    long value = type.negative ? (long)(drawn % (2 * most + 1)) - most : drawn % (most + 1);
    if (!type.real)
      memcpy((char *)data + i * type.size, &value, type.size);
    else if (type.size == sizeof(float))
      ((float *)data)[i] = value;
    else
      ((double *)data)[i] = value;
  }
  for (size_t i = period; i < count; i += period)
    memcpy((char *)data + i * type.size, data,
           (count - i < period ? count - i : period) * type.size);
  return data;
}

static long double element(const Result *result, long index) {
  Type type = result->type;
  const char *address = result->data + MARGIN + index * (long)type.size;
  if (type.real) return type.size == sizeof(float) ? *(float *)address : *(double *)address;
  u64 bits = 0;
  memcpy(&bits, address, type.size);
  int unused = 64 - 8 * (int)type.size;
  return type.negative ? (long double)((long)(bits << unused) >> unused) : (long double)bits;
}

// Values are compared, and not bits, because a reordered sum may give a zero of the other sign.
static bool same(const Result *got, const Result *want, int round) {
  if (!memcmp(got->data, want->data, want->count * want->type.size + 2 * MARGIN)) return true;
  long margin = MARGIN / (long)want->type.size;
  for (long i = -margin; i < (long)want->count + margin; i++) {
    if (element(got, i) == element(want, i)) continue;
    printf("wrong: in round %d, %s[%ld] is %.20Lg and should be %.20Lg\n", round, want->name, i,
           element(got, i), element(want, i));
    return false;
  }
  return true;
}

static bool check_round(const Case *test, int round, const u32 *in) {
  Run got = {.round = round, .in = in}, want = got;
  test->serial(&want);
  test->offloaded(&got);
  bool agrees = true;
  for (int i = 0; i < want.count; i++) {
    agrees = agrees && same(&got.results[i], &want.results[i], round);
    free(got.results[i].data), free(want.results[i].data);
  }
  return agrees;
}

// Checks the cases that the arguments name, or all. A case that hangs is ended by the alarm.
static int check_cases(const Case *cases, int count, int argc, char **argv) {
  static u32 in[INPUTS];
  for (int i = 0; i < INPUTS; i++) in[i] = mix(mix(i + 1));
  const char *patience = getenv("CASE_SECONDS");
  setvbuf(stdout, NULL, _IOLBF, 0);
  int checked = 0, wrong = 0;
  for (const Case *test = cases; test < cases + count; test++) {
    bool chosen = argc == 1, agrees = true;
    for (int a = 1; a < argc; a++) chosen |= !strcmp(argv[a], test->name);
    if (!chosen) continue;
    printf("begin %s\n", test->name);
    if (patience) alarm(atoi(patience));
    for (int round = 0; round < ROUNDS && agrees; round++) agrees = check_round(test, round, in);
    printf("end %s\n", test->name);
    checked++, wrong += !agrees;
  }
  printf("%d of %d cases differ from their serial twins\n", wrong, checked);
  return wrong || !checked;
}

#pragma clang optimize on
