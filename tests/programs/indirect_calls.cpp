// Virtual calls and calls through pointers, on objects of the host and of the device.
#include <cassert>
#include <iostream>

struct Shape {
  virtual ~Shape() = default;
  virtual int area(int scale) const = 0;
};
struct Named {
  virtual int code() const { return 1; }
  int serial = 5;
};
struct Square : Shape {
  explicit Square(int side) : side(side) {}
  int area(int scale) const override { return side * side * scale; }
  int side;
};
struct Strip : Named, Shape {
  int area(int scale) const override { return serial * scale + code(); }
  int code() const override { return 2; }
};
// No device can run this one, which does not matter until one is asked to.
struct Talker : Shape {
  int area(int) const override { return !(std::cout << "host"); }
};

static int halve(int x) { return x / 2; }
static int twice(int x) { return x * 2; }
static int (*const table[])(int) = {halve, twice};

int main(int argc, char **) {
  Square square(3);
  Strip strip;
  const Talker talker;
  Shape *shapes[] = {&square, &strip};
  int (*chosen)(int) = argc > 5 ? halve : twice;
  int results[64];
#pragma acc parallel loop copyin(square, strip) copyout(results)
  for (int i = 0; i < 64; i++) {
    const Square own(i);
    const Shape *shape = i % 4 == 3 ? &own : shapes[i % 2];
    results[i] = shape->area(chosen(i)) + table[i / 32](i);
  }
  for (int i = 0; i < 64; i++) {
    const int area = i % 4 == 3 ? i * i * 2 * i : shapes[i % 2]->area(2 * i);
    assert(results[i] == area + (i < 32 ? i / 2 : i * 2));
  }

  // What the device makes is of use to the host.
  alignas(Square) char room[sizeof(Square)];
#pragma acc serial copyout(room) copy(chosen)
  {
    new (room) Square(4);
    chosen = table[argc - 1];
  }
  return reinterpret_cast<Shape *>(room)->area(chosen(6)) != 48;
}
