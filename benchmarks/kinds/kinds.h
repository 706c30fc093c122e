/* What the workloads of this folder share. Their sizes are no powers of two, their pointers are not
 * restrict, and each states the bytes that must move, from which side_by_side.py takes a floor. */
#ifndef KINDS_H
#define KINDS_H

#include "../yardstick/yardstick.h"

#pragma acc routine(scramble) seq

/* About as many elements as a large array has, and the sides of a square and a cube of that many.
 */
static long cells;
static int side, edge;

/* Declares an array on the device, with values in [0, 1) times `scale`. */
#define INPUT(type, name, count, scale)                                                            \
  const long name##_count = (count);                                                               \
  type *name = (type *)malloc(name##_count * sizeof(type));                                        \
  _Pragma(TEXT(acc enter data create(name [0:name##_count]))) _Pragma(                             \
      TEXT(acc parallel loop present(name [0:name##_count]))) for (long at = 0; at < name##_count; \
                                                                   at++) name[at] =                \
      (type)((scramble(at + ((long)sizeof #name << 40) + #name[0]) >> 8) / 16777216.0 * (scale))
#define ARRAY(type, name, count) INPUT(type, name, count, 1)

/* Declares pointers to the rows of such an array. */
#define ROWS(type, name, array, rows, length)                                                      \
  type **name = (type **)malloc((rows) * sizeof(type *));                                          \
  _Pragma(TEXT(acc enter data create(name [0:(rows)]))) _Pragma(TEXT(acc parallel loop present(    \
      name [0:(rows)], array [0:1]))) for (long at = 0; at < (rows); at++) name[at] =              \
      array + at * (length)

#define DROP(name) _Pragma(TEXT(acc exit data delete (name [0:1]))) free(name)
#define TEXT(words) #words

/* Prints the workload's line, with a digest of `result`, and drops that array. */
#define REPORT(result, bytes)                                                                      \
  double sum_ = 0;                                                                                 \
  _Pragma(TEXT(acc parallel loop reduction(+ : sum_)                                               \
                   present(result [0:1]))) for (long at = 0; at < result##_count; at++) sum_ +=    \
      fabs((double)result[at]) * (1 + at % 7);                                                     \
  report_bytes(__func__, sum_, (double)(bytes));                                                   \
  DROP(result)

/* `bytes` is 0 for a workload that arithmetic bounds. */
static void report_bytes(const char *name, double result, double bytes) {
  qsort(samples, SAMPLES, sizeof *samples, ascending);
  printf("%-20s %14.3f %.10e %.0f\n", name, 1e6 * samples[SAMPLES / 2], result, bytes);
  fflush(stdout);
}

#define WORKLOAD(name) static void name(const Sizes *unused __attribute__((unused)))
#define LISTED(name) {#name, name}

static int run_kinds(int argc, char **argv, const Workload *all, int count) {
  cells = argc > 1 && !strcmp(argv[1], "small") ? 1000003 : 100000007;
  side = (int)sqrt((double)cells) - 3;
  edge = (int)cbrt((double)cells) - 3;
  return run_workloads(argc, argv, all, count);
}

#endif
