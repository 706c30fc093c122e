// Time loops whose waits are dropped and whose launches are replayed give the serial result, also
// when buffers swap, arguments and sizes change, queues alternate and the host looks in between.
#include <openacc.h>
#include <string.h>

enum { N = 700, STEPS = 400 };

static __attribute__((noinline)) void relax(const unsigned *from, unsigned *to, int n, int step,
                                            int on_device) {
#pragma acc parallel loop present(from[0 : N], to[0 : N]) if (on_device)
  for (int i = 0; i < n; i++) to[i] += 3 * from[(i + 1) % N] + step;
}

static unsigned run(unsigned *u, unsigned *v, int on_device) {
  unsigned seen = 0;
  for (int i = 0; i < N; i++) u[i] = i, v[i] = 7 * i;
#pragma acc data copy(u[0 : N], v[0 : N]) if (on_device)
  {
    for (int step = 0; step < STEPS; step++) {
      relax(u, v, N - step % 7 * 90, step, on_device);
#pragma acc kernels present(u[0 : N], v[0 : N]) if (on_device)
      {
        for (int i = 0; i < N; i++) u[i] ^= v[N - 1 - i];
        for (int i = 0; i < N; i++) v[i] += u[N - 1 - i];
      }
      unsigned *swapped = u;
      u = v, v = swapped;
      if (step % 150 == 149) {
#pragma acc update self(u[5 : 1]) if (on_device)
        seen = seen * 31 + u[5];
      }
    }
    for (int step = 0; step < STEPS; step++) {
#pragma acc parallel loop async(1) if (on_device)
      for (int i = 0; i < N; i++) u[i] = u[i] * 5 + step;
      if (step % 100 != 99) continue;
#pragma acc parallel loop wait(1) if (on_device)
      for (int i = 0; i < N; i++) v[i] += u[i];
#pragma acc parallel loop async(2) if (on_device)
      for (int i = 0; i < N; i++) v[i] *= 3;
#pragma acc parallel loop wait(2) reduction(+ : seen) if (on_device)
      for (int i = 0; i < N; i++) seen += v[i];
    }
#pragma acc wait
  }
  return seen;
}

int main(void) {
  static unsigned ours[2][N], serial[2][N];
  return run(ours[0], ours[1], 1) != run(serial[0], serial[1], 0) ||
         memcmp(ours, serial, sizeof ours) != 0;
}
