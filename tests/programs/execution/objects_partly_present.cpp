// Only some members of a struct are present, or only what its pointers lead to.
#include "checks.h"

#include <atomic>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

constexpr int n = 100;
volatile int length = n;

struct Fields {
  double u[n], weights[4];
  int count, visits;
} fields;

double weightOf(int i) { return fields.weights[i % 4]; }

void weigh(Fields *in, int i, int kind) { in->u[i] += in->weights[kind]; }

void absentMembers() {
  fields = {{}, {1, 2, 3, 4}, length, 0};
  int kinds[n];
  for (int i = 0; i < n; i++) kinds[i] = i % 4;
  Fields *pointer = &fields;
#pragma acc data copy(fields.u)
  {
#pragma acc parallel loop
    for (int i = 0; i < fields.count; i++) fields.u[i] += fields.weights[kinds[i]];
#pragma acc parallel loop
    for (int i = 0; i < pointer->count; i++) pointer->u[i] += pointer->weights[kinds[i]];
#pragma acc parallel loop
    for (int i = 0; i < n; i++) fields.u[i] += weightOf(i);
#pragma acc parallel loop
    for (int i = 0; i < n; i++) weigh(pointer, i, kinds[i]);
#pragma acc serial
    fields.visits = static_cast<int>(fields.u[kinds[3]]);
  }
  EXPECT(fields.u[6] == 12 && fields.visits == 16);
}

struct Buffer {
  double *values;
  explicit Buffer(double *first) : values(first) {
#pragma acc enter data copyin(this[0 : 1], values[0 : n])
  }
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer() {
#pragma acc exit data copyout(values[0 : n]) delete (this[0 : 1])
  }
  double &operator[](int i) const { return values[i]; }
};

struct Solver {
  Buffer buffer;
  double step = 2, energy = 0;
  std::vector<double> masses = std::vector<double>(n, 3);

  double termOf(int i) const { return masses[i] * step; }
  void run() {
#pragma acc parallel loop
    for (int i = 0; i < length; i++)
      if (i > 0) buffer[i] += step;
#pragma acc data copy(energy)
#pragma acc parallel loop reduction(+ : energy)
    for (int i = 0; i < n; i++) energy += termOf(i);
  }
};

void presentMemberObject() {
  double values[n] = {};
  {
    Solver solver{Buffer(values)};
    solver.run();
    solver.step = 5;
    solver.run();
    EXPECT(solver.energy == n * 21);
  }
  EXPECT(values[0] == 0 && values[9] == 7);
}

struct Large {
  double cells[20000];
  int steps;

  void add(int i) { cells[i] += 1; }
  void queue(const int *where, int number) {
#pragma acc parallel loop async(number) present(where[0 : n])
    for (int i = 0; i < n; i++) add(where[i]);
    steps++;
  }
} large;

void queuesShareAMember() {
  int where[2 * n];
  for (int i = 0; i < 2 * n; i++) where[i] = 7 * i;
#pragma acc data copy(large.cells) copyin(where)
  {
    for (int pass = 0; pass < 4; pass++) large.queue(where + pass % 2 * n, pass % 2);
#pragma acc wait
  }
  EXPECT(large.cells[7] == 2 && large.cells[7 * n] == 2 && large.steps == 4);
}

struct Pair {
  double first[n], second[n];
  std::atomic<int> ticks;
  void put(int i, double value) { first[i] = value; }
} pair;

void scatterFirst(const int *where) {
#pragma acc parallel loop present(where[0 : n])
  for (int i = 0; i < n; i++) pair.put(where[i], i);
}

void otherMembersAreLeftAlone() {
  int where[n], ticks = 0;
  for (int i = 0; i < n; i++) where[i] = 7 * i % n;
#pragma acc data copy(pair.first) copyin(where)
  {
    for (int pass = 1; pass <= 20; pass++) {
#pragma acc parallel loop async(2) copyout(pair.second)
      for (int i = 0; i < n; i++) pair.second[i] = pass;
      scatterFirst(where);
#pragma acc wait
      EXPECT(pair.second[5] == pass);
    }
    // The assembled copy reads every absent member, which ThreadSanitizer rightly sees.
#if !__has_feature(thread_sanitizer)
    std::atomic<bool> isDone = false;
    std::thread ticker([&] {
      for (; !isDone; ticks++) pair.ticks++;
    });
    for (int pass = 0; pass < 50; pass++) scatterFirst(where);
    isDone = true;
    ticker.join();
#endif
  }
  EXPECT(pair.first[7] == 1 && pair.ticks == ticks);
}

struct Ring {
  double slots[n], spare[n];
  double *cursor, *overflow;
  void put(int i, double value) { slots[i] = value; }
  void add(int i) { overflow[i] = cursor[i] += slots[i]; }
} ring;

void pointersIntoItself() {
  int where[n];
  for (int i = 0; i < n; i++) where[i] = n - 1 - i;
  ring.cursor = ring.slots, ring.overflow = ring.spare;
#pragma acc data copy(ring.slots)
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) ring.put(where[i], i);
#pragma acc parallel loop
    for (int i = 0; i < n; i++) ring.add(where[i]);
  }
  EXPECT(ring.slots[0] == 2 * (n - 1) && ring.spare[0] == ring.slots[0]);
  EXPECT(ring.cursor == ring.slots && ring.overflow == ring.spare);
#pragma acc data copy(ring.slots)
  {
    const Buffer view(ring.slots);
#pragma acc parallel loop present(view)
    for (int i = 0; i < n; i++) ring.put(where[i], 1), view[where[i]] += 2;
  }
  EXPECT(ring.slots[5] == 3);
}

struct Packet {
  long count;
  double payload[100000];
};

void blockShorterThanItsType() {
  const size_t page = getpagesize();
  auto *bytes = static_cast<char *>(
      mmap(nullptr, sizeof(Packet), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(bytes, page, PROT_READ | PROT_WRITE);
  auto *packet = reinterpret_cast<Packet *>(bytes);
  auto *words = reinterpret_cast<long *>(bytes);
  int where[n];
  for (int i = 0; i < n; i++) where[i] = i;
  const auto count = [&](Packet *in) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++) in->payload[where[i]] += 1;
  };
#pragma acc data copy(bytes[0 : page])
  count(packet);
#pragma acc data copy(words[0 : n + 1])
  count(packet);
  EXPECT(packet->payload[5] == 2);
  munmap(bytes, sizeof(Packet));
}

struct Grid {
  int count;
  double *u;
  double step;
};

void scale(const Grid *grid) {
#pragma acc parallel loop present(grid->u[0 : grid->count])
  for (int i = 0; i < grid->count; i++) grid->u[i] *= grid->step;
}

void structBehindAPointer() {
  static double u[n] = {1, 2};
  static const Grid readOnly{n, u, 3};
  const Grid local{length, u, 2}, *none = length == 0 ? &local : nullptr;
#pragma acc data copy(u)
  {
    scale(&local);
    scale(&readOnly);
#pragma acc parallel loop
    for (int i = 0; i < readOnly.count; i++)
      if (none && i < none->count) u[i] = none->step;
  }
  EXPECT(u[1] == 12);
}

// Only the mask keeps the subscripts inside `from`, which lies between `to` and constants.
void maskedStencil() {
  const size_t page = getpagesize(), count = page / sizeof(double);
  auto *to = static_cast<double *>(
      mmap(nullptr, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  double *from = to + count;
  mprotect(from + count, page, PROT_READ);
  std::vector<char> inside(count);
  inside[9] = 1, from[8] = 2, from[10] = 3;
#pragma acc parallel loop
  for (long i = 0; i < static_cast<long>(count); i++)
    if (inside[i]) to[i] = from[i - 1] + from[i + 1];
  EXPECT(to[9] == 5);
  munmap(to, 3 * page);
}

void vectorGrownOutOfReach() {
  std::vector<int> numbers(n, 1);
  numbers.reserve(size_t{2} * n);
#pragma acc data copy(numbers)
  {
    numbers.push_back(5);
#pragma acc parallel loop
    for (int i = 0; i < n; i++) numbers[i] += i;
  }
  EXPECT(numbers[9] == 10 && numbers[n] == 5);
}

} // namespace

int main() {
  absentMembers();
  presentMemberObject();
  queuesShareAMember();
  otherMembersAreLeftAlone();
  pointersIntoItself();
  blockShorterThanItsType();
  structBehindAPointer();
  maskedStencil();
  vectorGrownOutOfReach();
  return failures != 0;
}
