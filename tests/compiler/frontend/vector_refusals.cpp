// The host would not see these changes to its vectors.
// RUN: not %cxx -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=error:
#include <vector>

void change(std::vector<double> &line, std::vector<std::vector<double>> &rows) {
#pragma acc serial
  // CHECK: :[[@LINE+1]]:{{.*}} error: a region cannot change the size of the host's vector 'line'
  line.push_back(1);
#pragma acc serial
  // CHECK: :[[@LINE+1]]:{{.*}} error: a region cannot swap or move the host's vector 'rows'
  std::swap(rows[0], rows[1]);
#pragma acc serial
  std::swap(line[0], rows[0][1]);
}
