// A scalar that a region also reaches through a pointer, a reference or a lambda is one variable.
#include "../execution/checks.h"

#include <algorithm>
#include <functional>

enum { N = 100 };
static double ones[N];

static void readThroughReturnedReferences() {
  double s = 1, floor = 0, t = 0, u;
  const double &larger = std::max(s, floor);
  const auto total = std::cref(t);
  const double &assigned = u = 0;
#pragma acc kernels copyin(ones)
  for (int i = 0; i < N; i++) {
    s += ones[i];
    t += ones[i];
    u += ones[i];
  }
  EXPECT(larger == N + 1 && total.get() == N && assigned == N);
}

static void oneGang() {
  int x = 1, y = 0, *p = &x;
#pragma acc parallel num_gangs(1) copy(x, y)
  {
    *p = 5;
    y = x;
  }
  EXPECT(x == 5 && y == 5);
}

template <class Body> static void forAll(int n, Body body) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) body(i);
}

static void scale(double *a, const double &k) {
  forAll(4, [&](int i) { a[i] *= k; });
}

static void constReferent() {
  double a[4] = {1, 1, 1, 1}, k = 1;
#pragma acc data copy(a, k)
  {
#pragma acc serial
    k = 3;
    scale(a, k);
  }
  EXPECT(a[0] == 3);
}

static void nameAndLambda() {
  double s = 0;
  const auto add = [&](double x) { s += x; };
#pragma acc kernels copyin(ones)
  {
    s = 1;
    for (int i = 0; i < N; i++) add(ones[i]);
    s *= 2;
  }
  EXPECT(s == 2 * (N + 1));
}

static void readInLoopThroughPointer(double &last, const double *same, double *out) {
#pragma acc kernels copyout(out[0 : N])
  for (int i = 0; i < N; i++) {
    last = i;
    out[i] = *same;
  }
}

static void queuedResult() {
  double s = 0, b[N];
#pragma acc data copyin(ones) copyout(b)
  {
#pragma acc parallel loop reduction(+ : s) async(1)
    for (int i = 0; i < N; i++) s += ones[i];
#pragma acc kernels async(1)
    for (int i = 0; i < N; i++) b[i] = s;
#pragma acc wait(1)
  }
  EXPECT(b[0] == N);
}

static void referenceToMappedScalar(int never) {
  int s = 2, b[N] = {};
  int &alias = s;
#pragma acc data copy(s, b)
  {
#pragma acc kernels
    s += 5;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) b[i] += alias;
  }
#pragma acc kernels copy(s, b)
  {
    for (int i = 0; i < never; i++) b[i] = ++alias;
    for (int i = 0; i < never; i++) s += b[i];
  }
  EXPECT(b[N - 1] == 7 && s == 7);
#pragma acc serial copy(s)
  alias += 5;
  EXPECT(s == 12);
  int *pointer = &s;
#pragma acc kernels copy(s, b)
  {
    *pointer += 5;
    for (int i = 0; i < never; i++) s += b[i];
  }
  EXPECT(s == 17);
}

int main(int count, char **) {
  std::fill_n(ones, N, 1);
  readThroughReturnedReferences();
  oneGang();
  constReferent();
  nameAndLambda();
  queuedResult();
  referenceToMappedScalar(count - 1);
  double last = -1, out[N];
  readInLoopThroughPointer(last, &last, out);
  EXPECT(out[0] == 0 && out[N - 1] == N - 1 && last == N - 1);
  return failures != 0;
}
