// Programs name an outer loop's variable in an inner loop's `private`, and expect its value.
int main(void) {
  int a[9][9], j, k, scale = 2;
#pragma acc kernels loop independent
  for (k = 0; k < 9; k++) {
#pragma acc loop independent private(j, k, scale)
    for (j = 0; j < 9; j++) a[k][j] = (k * 9 + j) * scale;
  }
  for (int at = 0; at < 81; at++)
    if (a[at / 9][at % 9] != 2 * at) return 1;
  return 0;
}
