// The host's object and the device's differ, or the region reaches one in a roundabout way.
#include "checks.h"

#include <array>
#include <vector>

namespace {

constexpr int n = 2048;

double sum(const double *first, const double *last) {
  double total = 0;
#pragma acc parallel loop reduction(+ : total)
  for (const double *each = first; each < last; each++) total += *each;
  return total;
}

void endsOfRanges() {
  std::vector<double> both(size_t{2} * n, 1);
  double *low = both.data(), *high = low + n, total = 0;
#pragma acc data copyin(high[0 : n]) copyin(low[0 : n])
  EXPECT(sum(low, high) == n);
  auto first = both.begin(), last = both.end();
#pragma acc parallel loop reduction(+ : total) copyin(both)
  for (auto each = first; each < last; ++each) total += *each;
  EXPECT(total == 2 * n);
}

struct Base {
  double scale = 2;
};

struct Model : virtual Base {
  std::vector<double> sources{1, 2, 3};

  double total() const {
    double all = 0;
    for (const double each : sources) all += scale * each;
    return all;
  }
};

double totalOnDevice(const Model &model) {
  double result = 0;
#pragma acc serial copy(result)
  result = model.total();
  return result;
}

void emptiedMember() {
  Model model;
#pragma acc data copyin(model)
  {
    EXPECT(totalOnDevice(model) == 12);
    model.sources.clear();
    EXPECT(totalOnDevice(model) == 0);
  }
}

struct Ramp {
  int count = 8;
  double slope = 2;
  double *values = nullptr;

  double at(int i) const { return slope * i; }
  void fill() {
#pragma acc data copyin(slope) copy(values[0 : count])
#pragma acc parallel loop
    for (int i = 0; i < count; i++) values[i] = at(i);
  }
};

struct Squares {
  double table[8] = {};

  Squares() {
#pragma acc enter data create(this[0 : 1])
#pragma acc parallel loop present(this[0 : 1])
    for (int i = 0; i < 8; i++) table[i] = i * i;
  }
  Squares(const Squares &) = delete;
  Squares &operator=(const Squares &) = delete;
  ~Squares() {
#pragma acc exit data delete (this[0 : 1])
  }
  double operator()(int i) const { return table[i]; }
};

void throughLambdas() {
  double values[8] = {}, shift = 0;
  Ramp ramp{.values = values};
  ramp.fill();
  Squares squares;
  const std::array<double *, 1> fields{values};
  const auto field = [=](int i) -> double & { return fields[0][i]; };
#pragma acc data copy(values, shift)
  {
#pragma acc serial
    shift = 100;
    [&] {
#pragma acc parallel loop
      for (int i = 0; i < 8; i++) values[i] += shift;
    }();
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) field(i) += squares(i);
  }
  EXPECT(values[3] == 6 + 100 + 9);
}

void genericLambdas() {
  double values[n] = {}, shift = 0;
#pragma acc data copy(values, shift)
  {
#pragma acc serial
    shift = 100;
    const auto add = [&](auto factor) {
#pragma acc parallel loop
      for (int i = 0; i < n; i++) values[i] += factor * shift;
    };
    add(1);
    add(2.0);
    [&](auto outer) {
      [&](auto inner) {
#pragma acc parallel loop
        for (int i = 0; i < n; i++) values[i] += outer * inner * shift;
      }(2);
    }(2);
  }
  EXPECT(values[9] == 700);
}

void swappedOnDevice() {
  double a[8] = {}, b[8] = {};
  struct {
    double *now, *next;
  } state{a, b};
#pragma acc data copyin(state) copy(state.now[0 : 8], state.next[0 : 8])
  for (int step = 0; step < 4; step++) {
#pragma acc parallel loop
    for (int i = 0; i < 8; i++) state.next[i] = state.now[i] + 1;
#pragma acc serial
    {
      double *old = state.now;
      state.now = state.next;
      state.next = old;
    }
  }
  EXPECT(a[0] == 4 && b[0] == 3);
}

} // namespace

int main() {
  endsOfRanges();
  emptiedMember();
  throughLambdas();
  genericLambdas();
  swappedOnDevice();
  return failures != 0;
}
