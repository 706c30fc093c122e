// The host changes a declared variable after the device has started, and never updates it.
// devices: emulated
// output: declared_global_not_updated.c:15 reads the host has changed

unsigned key[2];
#pragma acc declare create(key)

#pragma acc routine seq
static unsigned draw(void) { return key[0]; }

int main(void) {
  unsigned sum = 0;
#pragma acc init
  key[0] = 7;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < 100; i++) sum += draw();
  return sum != 0;
}
