// Code that plainly contradicts its directive gets a warning, and the serial result.
// RUN: %cc -O2 -Minfo=accel -c %s -o %t.o 2> %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=REPORT < %t

void delay(double *a, int n) {
  double before = 0;
  // CHECK: warning: loop over 'i' runs serially: 'before' passes from one iteration to the next
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    double now = a[i];
    a[i] = before;
    before = now;
  }
}

double shares(double *a, int n) {
  double total = 0;
#pragma acc parallel copy(total)
  {
    // REPORT: each loop of the region is a kernel of its own, because {{.*}} 'total'
#pragma acc loop reduction(+ : total)
    for (int i = 0; i < n; i++) total += a[i];
#pragma acc loop
    for (int i = 0; i < n; i++) a[i] /= total;
  }
  return total;
}

void shared_work_array(double *restrict out, double *restrict work, int n, int width) {
#pragma acc parallel loop deviceptr(out, work)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: loop over 'i' runs serially: {{.*}} 'work'
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < width; k++) work[k] = i + k;
    for (int k = 0; k < width; k++) out[i] += work[width - 1 - k];
  }
}

void normalise(double *a, int n) {
#pragma acc parallel
  {
    double total = 0;
    // REPORT: each loop of the region is a kernel of its own, because {{.*}} 'total'
#pragma acc loop reduction(+ : total)
    for (int i = 0; i < n; i++) total += a[i];
#pragma acc loop
    for (int i = 0; i < n; i++) a[i] /= total;
  }
}

void normalise_with_gangs(double *a, int n) {
#pragma acc parallel num_gangs(8)
  {
    double total = 0;
    // CHECK: warning: {{.*}} only its own part of 'total'; write 'gang' if that is meant
#pragma acc loop reduction(+ : total)
    for (int i = 0; i < n; i++) total += a[i];
#pragma acc loop
    for (int i = 0; i < n; i++) a[i] /= total;
  }
}

void shared_temporary(int **rows, int n) {
  int kept = 0;
#pragma acc parallel loop copy(kept)
  // CHECK: :[[@LINE+1]]:{{.*}} warning: loop over 'i' runs serially: {{.*}} 'kept'
  for (int i = 0; i < n; i++)
    if (rows[0][i] == 0) {
      kept = rows[1][i];
      rows[1][i] = rows[2][i];
      rows[2][i] = kept;
    }
  // CHECK-NOT: warning:
#pragma acc parallel loop copy(kept)
  for (int i = 0; i < n; i++)
    if (i == n / 2) {
      kept = rows[1][i];
      rows[1][i] = rows[2][i];
      rows[2][i] = kept;
    }
}
