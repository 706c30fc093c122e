// A fault in a kernel names the kernel's line.
// devices: emulated
// flags: -fno-sanitize=all
// env: ASAN_OPTIONS=handle_segv=0 TSAN_OPTIONS=handle_segv=0
// expect: fault_in_kernel.c:9 accesses the invalid address

int main(int argc, char **argv) {
  int *nowhere = (int *)(8L * argc);
#pragma acc parallel loop deviceptr(nowhere)
  for (int i = 0; i < 8; i++) nowhere[i] = i;
  return 0;
}
