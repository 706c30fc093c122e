// expect: 'Talker::speak() const' has no code for a device
#include <iostream>

struct Quiet {
  virtual void speak() const {}
};
struct Talker : Quiet {
  void speak() const override { std::cout << "hello"; }
};

int main() {
  Talker talker;
  Quiet *object = &talker;
#pragma acc serial copyin(object[0 : 1])
  object->speak();
}
