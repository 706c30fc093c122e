// Unusual code that Sema accepts gives valid IR.
// RUN: %cxx -std=c++20 -w -g -S -emit-llvm -Xclang -disable-llvm-passes %s -o - \
// RUN:   | opt -passes=verify -S | FileCheck %s
// CHECK-COUNT-22: call {{.*}} @__offramp_captured_compute
// CHECK-NOT: call {{.*}} @__offramp_captured_compute

struct Pair {
  int first, second;
  void bump() { ++first; }
  static inline int shared = 0;
};
Pair global;
thread_local int perThread;
int &alias = global.first;

struct Base {
  virtual ~Base() {}
  int inherited = 0;
};
struct Derived : virtual Base {
  Derived() {
#pragma acc serial
    inherited = own = 1;
  }
  ~Derived() {
#pragma acc exit data delete(this)
  }
  void byCopy() {
    [*this] {
#pragma acc serial
      (void)own;
    }();
  }
  template <class> void member() {
#pragma acc serial
    {
      own++;
      global.bump();
    }
  }
  int own;
  unsigned bits : 3;
  union {
    int whole;
    float real;
  };
  int &reference = own;
  void others() {
#pragma acc parallel loop private(own) copy(whole)
    for (own = 0; own < 4; own++) bits = whole + reference + Pair::shared + global.shared;
  }
};

template <class... T> void pack(T... values) {
#pragma acc serial
  (void)(values + ...);
}

template <class T> int variableTemplate = [] {
  int x = 0;
#pragma acc serial copy(x)
  x = sizeof(T);
  return x;
}();

void statements(int n, double *a, int (&fixed)[4], void (*callback)(), int Pair::*field) {
  static int kept;
  constexpr int limit = 4;
  const int &bound = limit;
  typedef double Row[n];
  Row row;
#pragma acc parallel
  ;
#pragma acc serial
  {
    Row local;
    double matrix[n][n + 1];
    static int inside;
    extern int elsewhere;
    local[0] = row[0] + sizeof(Row) + sizeof(double[n]) + matrix[0][0] + inside + elsewhere;
  }
#pragma acc kernels
  switch (n) {
  case limit: kept = ({ int t = bound; t + perThread; }) ?: alias; break;
  default:
  again:
    if (--kept) goto again;
  }
#pragma acc parallel loop
  for (auto [x, y] : (Pair[]){{1, 2}, {n, 4}}) a[x] = y;
#pragma acc serial
  {
    auto [p, q, r, s] = fixed;
    a[p] = global.*field + [&, t = n] { return q + t + limit; }() + __func__[0];
    callback();
  }
#pragma acc parallel loop
  for (int i = 0, j = 1; i < n; i++, j++) a[i] = j;
#pragma acc kernels loop
  for (; n < 9; n++) a[n] = 0;
#pragma acc parallel loop
  for (double x = 0; x < 1; x += 0.25) a[int(4 * x)] = x;
#pragma acc parallel loop collapse(2)
  for (__int128 i = 0; i < n; i++) {
#pragma unroll
    for (int &x : fixed) x = i;
  }
#pragma acc serial loop
  for (;;) {
  }
#pragma acc parallel firstprivate(row, fixed, a) private(global.second)
  global.second = row[1] + fixed[1] + *a;
  if (n)
#pragma acc serial async wait
    try {
      a[0] = 1;
    } catch (int caught) {
      a[0] = caught;
    }
  [n, &row] {
#pragma acc serial
    row[0] = n;
  }();
}

struct Local {
  Local() try {
#pragma acc serial
    global.first = 0;
  } catch (...) {
  }
};

int instantiate(int fallback = [] {
#pragma acc serial
  global.first = 1;
  return 0;
}()) {
  Derived derived;
  derived.byCopy(), derived.member<int>(), derived.member<char>(), derived.others();
  pack(1, 2.0);
  return Local(), variableTemplate<int> + fallback;
}
int start = instantiate();
