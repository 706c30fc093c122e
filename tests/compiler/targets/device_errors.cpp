// What no device can do is an error at the user's line, with the chain of calls.
// RUN: not %cxx -fno-caret-diagnostics -c %s -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=error:
#include <algorithm>

int elsewhere(int);
thread_local int perThread;
extern int unsized[];
int target;
int *const addresses[] = {&target, nullptr};

static int checked(int x) {
  // CHECK: cpp:[[@LINE+3]]:{{.*}} error: device code cannot throw an exception
  // CHECK-NEXT: in 'checked', called from {{.*}}cpp:[[@LINE+5]]
  // CHECK-NEXT: in 'middle', called from {{.*}}cpp:[[@LINE+8]]
  if (x < 0) throw x;
  return x;
}
static int middle(int x) { return checked(x) + 1; }

void throws(int *a) {
#pragma acc parallel loop copy(a[0 : 8])
  for (int i = 0; i < 8; i++) a[i] = middle(a[i]);
}

void undefined(int *a) {
  // CHECK: cpp:[[@LINE+2]]:{{.*}} error: 'elsewhere(int)' is called on the device, but is not defined in this file; {{.*}}acc routine seq
#pragma acc serial copy(a[0 : 8])
  a[0] = elsewhere(a[1]);
}

void throughTheLibrary(int *a) {
  // CHECK: cpp:[[@LINE+2]]:{{.*}} error: 'elsewhere(int)' is called on the device
#pragma acc serial copy(a[0 : 8])
  std::transform(a, a + 8, a, elsewhere);
}

void longDouble(double *a) {
  // CHECK: cpp:[[@LINE+2]]:{{.*}} error: device code cannot use 'long double'; use 'double'
#pragma acc serial copy(a[0 : 8])
  a[0] = a[1] * 0.1L + a[2];
}

// CHECK: cpp:[[@LINE+1]]:{{.*}} error: device code cannot use the thread-local variable 'perThread'
static int readPerThread() { return perThread; }
// CHECK: cpp:[[@LINE+1]]:{{.*}} error: the size of 'unsized' is not known in this file
static int readUnsized() { return unsized[1]; }
// CHECK: cpp:[[@LINE+1]]:{{.*}} error: device code cannot use the constant 'addresses', which holds the host address of 'target'
static int readAddress(int i) { return *addresses[i]; }
static int firstSeen(int x) {
  // CHECK: cpp:[[@LINE+1]]:{{.*}} error: device code cannot initialise a local static variable
  static int first = x;
  return first;
}

void variables(int *a) {
#pragma acc serial copy(a[0 : 8])
  a[0] = readPerThread();
#pragma acc serial copy(a[0 : 8])
  a[0] = readUnsized();
#pragma acc serial copy(a[0 : 8])
  a[0] = readAddress(a[1]);
#pragma acc serial copy(a[0 : 8])
  a[0] = firstSeen(a[1]);
}

void assembly(int *a) {
#pragma acc serial copy(a[0 : 8])
  {
    // CHECK: cpp:[[@LINE+1]]:{{.*}} error: device code cannot hold inline assembly
    asm("incl %0" : "+r"(a[0]));
  }
}

void deadCodeIsForgiven(int *a) {
#pragma acc serial copy(a[0 : 8])
  a[0] = checked(3) + static_cast<int>(2.5L * 2);
}
