// caller.s and callee.s are what Offramp 0.1 made of these files, with
//   offramp-cc -O1 -S -fno-addrsig -fno-ident -fno-verbose-asm -ffile-compilation-dir=. FILE
// The link finishes this region, because its routine is in the other file.
#pragma acc routine seq
double weighted(int x);
long count_odd(const int *values, int n);

int main(void) {
  enum { N = 1000 };
  int values[N];
  double sum = 0;
#pragma acc parallel loop copyout(values) reduction(+ : sum)
  for (int i = 0; i < N; i++) sum += weighted(values[i] = i);
  return sum != 3.0 * N * (N - 1) / 2 || count_odd(values, N) != N / 2;
}
