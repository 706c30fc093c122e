// A std::vector stands for its elements: in clauses, with none, as a member and inside another.
#include <cassert>
#include <memory>
#include <numeric>
#include <openacc.h>
#include <vector>

using Vector = std::vector<double>;
constexpr int n = 300;

static Vector ramp() {
  Vector values(n);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

static void withoutClauses(const Vector &x, Vector &y, const Vector &none) {
#pragma acc parallel loop
  for (size_t i = 0; i < y.size(); i++) y[i] += 2 * x[i] + none.size();
#pragma acc parallel loop
  for (double &each : y) each += 1;
#pragma acc kernels
  for (auto at = y.begin(); at != y.end(); ++at) *at += x.back();
  const auto scale = [&](int i) { y[i] *= x[2]; };
#pragma acc parallel loop
  for (int i = 0; i < n; i++) scale(i);
  assert(y[7] == 2 * (14 + n));
}

template <class Container> static void withClauses(Container &x, Container &y) {
#pragma acc data copyin(x) copy(y[10 : 20])
  {
#pragma acc parallel loop present(x, y[10 : 20])
    for (int i = 10; i < 30; i++) y[i] = x[i] + x.size();
    x[11] = -n;
#pragma acc update device(x.data()[11 : 1])
#pragma acc parallel loop
    for (int i = 11; i < 13; i++) y[i] = x[i];
#pragma acc update self(y[11 : 1])
    assert(y[11] == -n);
    const void *onDevice = acc_deviceptr(x.data());
#pragma acc host_data use_device(x)
    assert(x.data() == onDevice && x.size() == n);
  }
  assert(y[10] == 10 + n && y[12] == 12 && y[30] == 0);
}

struct Field {
  Vector u = ramp(), v = Vector(n);
  std::unique_ptr<double[]> weights{new double[n]()};
  double smooth(int i) const { return u[i] + u[u.size() - 1 - i]; }

  void step() {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) v[i] = smooth(i);
  }
  void stay() {
#pragma acc enter data copyin(this[0 : 1], u, v)
    step();
    u.swap(v);
    step();
#pragma acc exit data copyout(v) delete (u, this[0 : 1])
  }
};

static void asMembers(Field *absent) {
  Field field, *pointer = &field;
  field.stay();
  assert(field.v[5] == 2 * (n - 1) && field.v.size() == n);
#pragma acc parallel loop copy(field.weights.get()[0 : n])
  for (int i = 0; i < n; i++) field.weights[i] = pointer->v[i] + (absent ? absent->u[i] : 1);
  assert(field.weights[9] == 2 * n - 1);
}

static void nested() {
  std::vector<Vector> rows(5);
  for (int row = 1; row < 5; row++) rows[row].assign(row * 10, row);
#pragma acc parallel loop
  for (int row = 0; row < 5; row++)
    for (double &each : rows[row]) each += rows[row].size();
#pragma acc enter data copyin(rows)
  rows[3][2] = 5;
#pragma acc update device(rows[3][0 : 4])
#pragma acc serial default(present)
  rows[4].back() += rows[3][2];
#pragma acc exit data copyout(rows)
  assert(rows[1][9] == 11 && rows[4][39] == 49 && rows[0].empty());
}

static void pointersInObjects() {
  struct Node {
    double *fields[2];
    std::shared_ptr<double[]> shared;
  };
  Vector a = ramp(), b(n);
  Node node{{a.data(), b.data()}, std::shared_ptr<double[]>(new double[n]())};
  Node *pointer = &node;
#pragma acc data copyin(a) copy(b, node.shared[0 : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) node.fields[1][i] = node.shared[i] = node.fields[0][i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++) pointer->fields[1][i] += pointer->fields[0][i];
  }
  assert(b[8] == 16 && node.shared[8] == 8);
}

int main() {
  Vector x = ramp(), y(n), z(n);
  withoutClauses(x, y, {});
  withClauses(x, z);
  asMembers(nullptr);
  nested();
  pointersInObjects();
}
