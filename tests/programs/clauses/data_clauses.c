// Data clauses, their modifiers and the implicit rules, as the front end hands them to the runtime.
#include "check.h"
#include <stdlib.h>

enum { N = 64 };
struct Vector {
  int size, fixed[N];
  double *values;
};
static const int primes[] = {2, 3, 5, 7};
static int scale = 2;
#pragma acc declare copyin(scale)

#pragma acc routine seq
static int scaled(int x) { return scale * x; }
static int onDevice(void) { return 1; }
#pragma acc routine seq bind(onDevice)
static int onHost(void) { return 0; }

static void modifiers(void) {
  int a[N], zeros[N];
  for (int i = 0; i < N; i++) a[i] = i, zeros[i] = hasSeparateMemory();
#pragma acc data copyin(a)
  {
    a[0] = 9;
#pragma acc parallel loop copy(always : a) copyout(zero : zeros)
    for (int i = 0; i < N; i++) zeros[i] += a[i]++;
    CHECK(a[0] == 10 && zeros[0] == 9 && zeros[5] == 5);
  }
#pragma acc parallel loop copyin(a) copyout(a)
  for (int i = 0; i < N; i++) a[i] += primes[i % 4];
  CHECK(a[1] == 5);
}

static int leavesEarly(int *a, int how) {
  for (;;) {
#pragma acc data copy(a[8 : 8])
    {
#pragma acc parallel loop
      for (int i = 8; i < 16; i++) a[i]++;
      if (how == 0) return 0;
      if (how == 1) break;
      goto out;
    }
  }
out:
  return 0;
}

static void everyWayOutEndsTheRegion(void) {
  int a[16] = {0};
  for (int how = 0; how < 3; how++) leavesEarly(a, how);
  CHECK(a[7] == 0 && a[8] == 3 && a[15] == 3);
}

static void falseConditionsEvaluateNothing(struct Vector *none) {
  int device = -1;
#pragma acc data if (none) copy(none->values[0 : none->size])
#pragma acc serial if (none) copy(none->values[0 : none->size]) copyout(device)
  device = acc_on_device(acc_device_host);
  CHECK(device == 1);
#pragma acc serial self copyout(device)
  device = 2 * acc_on_device(acc_device_host);
  CHECK(device == 2);
}

static void members(void) {
  double values[N] = {0};
  struct Vector v = {N, {0}, values}, *p = &v;
#pragma acc parallel loop copy(p->values[0 : p->size], v.fixed[2 : 8])
  for (int i = 2; i < 10; i++) p->values[i] = v.fixed[i] = i + v.size;
  CHECK(values[9] == 9 + N && v.fixed[2] == 2 + N && v.values == values);
#pragma acc enter data copyin(v.values[0 : N], v)
  CHECK(acc_is_present(values, sizeof values));
#pragma acc exit data delete(v, v.values)
  CHECK(!hasSeparateMemory() || !(acc_is_present(values, 8) || acc_is_present(&v, 4)));
}

static void barePointers(void) {
  int *p = calloc(N, sizeof *p);
#pragma acc enter data copyin(p[0 : N])
#pragma acc parallel loop present(p)
  for (int i = 0; i < N; i++) p[i] = i;
#pragma acc exit data copyout(p)
#pragma acc parallel loop
  for (int i = 0; i < N; i++) p[i] *= 2;
  CHECK_EACH(i, N, p[i] == 2 * i);
  free(p);
}

static void declaresAndRoutines(int *out) {
#pragma acc declare copyout(out[0 : 2])
  scale = 3;
#pragma acc update device(scale)
#pragma acc serial
  out[0] = scaled(5), out[1] = onHost();
}

static void hostData(void) {
  int a[N] = {0}, *p = a, absent[2];
#pragma acc data copy(a)
  {
    void *expected = acc_deviceptr(a), *host = absent;
#pragma acc host_data use_device(a, p, absent) if_present
    CHECK(a == expected && p == expected && absent == host);
#pragma acc host_data use_device(p, a)
#pragma acc parallel loop
    for (int i = 0; i < N; i++) p[i] = a[i] + i;
  }
  CHECK(a[N - 1] == N - 1 && p == a);
}

static void hostDataOfMembers(int refresh) {
  double values[N] = {1};
  struct Vector v = {N, {0}, values}, *p = &v;
#pragma acc data copyin(values)
  {
    void *expected = acc_deviceptr(values), *host = v.fixed;
#pragma acc host_data use_device(p->values)
    CHECK(p->values == expected);
#pragma acc host_data if_present use_device(v.values, v.fixed) if (refresh)
    CHECK(v.values == expected && v.fixed == host);
#pragma acc serial
    values[0] = 2;

#pragma acc update self(values) if (refresh)
  }
  CHECK(v.values == values && values[0] == 2);
}

static void absentUnderEnclosingNoCreate(int isUsed) {
  int whole[N] = {0}, scalar = 0, there[N] = {0}, *part = whole;
#pragma acc data no_create(whole, scalar, part[2 : 4], there)
#pragma acc parallel loop copy(there)
  for (int i = 0; i < N; i++) there[i] = isUsed ? whole[i] + scalar + part[2] : i;
  CHECK_EACH(i, N, there[i] == i);
}

int main(void) {
  int out[2];
  modifiers();
  everyWayOutEndsTheRegion();
  falseConditionsEvaluateNothing(NULL);
  members();
  barePointers();
  declaresAndRoutines(out);
  CHECK(out[0] == 15 && out[1] == (acc_get_device_type() != acc_device_host) && onHost() == 0);
  absentUnderEnclosingNoCreate(0);
  hostData();
  hostDataOfMembers(1);
  return failures != 0;
}
