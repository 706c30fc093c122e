// A loop that reads a reduction's running value is serial. The operator's own tests are no reads.
// RUN: %cc -O2 -Minfo=accel --offramp-targets=cpu -c %s -o /dev/null 2>&1 | FileCheck %s

long sum_of_sums(int n, const int *a) {
  long sum = 0, sums = 0;
#pragma acc kernels loop reduction(+ : sum)
  // CHECK: :[[@LINE+1]]: loop over 'i' runs serially: it uses the running value of 'sum'
  for (int i = 0; i < n; i++) sums += sum += a[i];
  return sums;
}

int are_equal(int n, const int *a, const int *b) {
  int all = 1;
#pragma acc kernels loop reduction(&& : all)
  // CHECK: :[[@LINE+1]]: loop over 'i': gang, vector
  for (int i = 0; i < n; i++) all = all && a[i] == b[i];
  return all;
}

double _Complex product(int n, const double _Complex *a) {
  double _Complex all = 1;
#pragma acc kernels loop reduction(* : all)
  // CHECK: :[[@LINE+1]]: loop over 'i': gang, vector
  for (int i = 0; i < n; i++) all *= a[i];
  return all;
}
