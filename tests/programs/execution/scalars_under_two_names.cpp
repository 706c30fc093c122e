// A scalar that a kernels or serial region also reaches under another name is one object.
#include "checks.h"

constexpr int count = 500;
static int factor = 1;
static double total;

static int scaled(int i) { return factor * i; }

static void writtenThroughPointer() {
  int out[count];
  int last = 1;
  int *alias = &last;
#pragma acc kernels copy(alias[0 : 1])
  for (int i = 0; i < count; i++) {
    out[i] = last;
    alias[0] = i + 2;
  }
  for (int i = 0; i < count; i++) EXPECT(out[i] == i + 1);
  EXPECT(last == count + 1);
}

static void readInFunction() {
  int out[count];
#pragma acc kernels
  {
    factor = 2;
    for (int i = 0; i < count; i++) out[i] = scaled(i);
  }
  EXPECT(out[3] == 6 && factor == 2);
}

static void sumRead(const double *term, const int *where) {
  total = 1;
#pragma acc kernels copyin(where[0 : 10]) copy(term[0 : 1])
  for (int i = 0; i < 10; i++) total += term[where[i]];
}

// The same region runs with and without the alias.
static void readThroughPointer() {
  const int where[10] = {};
  const double other = 1;
  sumRead(&other, where);
  EXPECT(total == 11);
#pragma acc enter data create(total)
  total = 1;
#pragma acc update device(total)
  sumRead(&total, where);
#pragma acc exit data copyout(total)
  EXPECT(total == 1024);
}

static void scale(double *values, const double &by) {
#pragma acc kernels copy(values[0 : count])
  for (int i = 0; i < count; i++) values[i] *= by;
}

static void referenceToElement() {
  double values[count];
  for (double &value : values) value = 3;
  scale(values, values[100]);
  for (int i = 0; i < count; i++) EXPECT(values[i] == (i <= 100 ? 9 : 27));
}

static void addTwice(int &to, const int &from) {
#pragma acc kernels
  for (int i = 0; i < 2; i++) to += from;
}

static void twoReferences() {
  int a = 1;
  const int b = 1;
  addTwice(a, b);
  EXPECT(a == 3);
  addTwice(a, a);
  EXPECT(a == 12);
}

struct Holder {
  int *target;
};

static void behindLoadedPointer() {
  int counter = 0, seen[count];
  Holder holders[2] = {{&counter}, {&counter}};
#pragma acc enter data copyin(counter, holders)
#pragma acc enter data attach(holders[0].target, holders[1].target)
#pragma acc kernels
  for (int i = 0; i < count; i++) {
    counter += 2;
    seen[i] = *holders[i % 2].target;
  }
#pragma acc serial copyin(counter)
  {
    *holders[0].target = 7;
    seen[0] = counter;
  }
#pragma acc exit data delete (holders)copyout(counter)
  for (int i = 1; i < count; i++) EXPECT(seen[i] == 2 * i + 2);
  EXPECT(seen[0] == 7 && counter == 7);
}

static int ticks;
static void pointAtTicks(Holder *holders) { holders[0].target = holders[1].target = &ticks; }

static void pointedToElsewhere() {
  int seen[count];
  Holder holders[2];
  pointAtTicks(holders);
#pragma acc enter data copyin(ticks, holders)
#pragma acc enter data attach(holders[0].target, holders[1].target)
#pragma acc kernels
  for (int i = 0; i < count; i++) {
    ticks += 2;
    seen[i] = *holders[i % 2].target;
  }
#pragma acc exit data delete (holders)copyout(ticks)
  for (int i = 0; i < count; i++) EXPECT(seen[i] == 2 * i + 2);
}

// Once it stays in memory, the iterations may no longer use it at the same time.
static void temporaryOfIndependentLoop() {
  constexpr int length = 200000;
  static int first[length], second[length];
  int *rows[2] = {first, second};
  int temporary = 0;
  Holder holder = {&temporary};
#pragma acc enter data copyin(temporary)
#pragma acc kernels loop independent copy(rows[0 : 2][0 : length])
  for (int i = 0; i < length; i++)
    if (rows[0][i] == 0) {
      temporary = i;
      rows[0][i] = 1;
      rows[1][i] = temporary;
    }
#pragma acc exit data copyout(temporary)
  int wrong = 0;
  for (int i = 0; i < length; i++) wrong += second[i] != i;
  EXPECT(wrong == 0 && *holder.target == length - 1);
}

int main() {
  writtenThroughPointer();
  readInFunction();
  readThroughPointer();
  referenceToElement();
  twoReferences();
  behindLoadedPointer();
  pointedToElsewhere();
  temporaryOfIndependentLoop();
  return failures != 0;
}
