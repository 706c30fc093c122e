// The host swaps two attached pointers, and the device's copies still lead where they did.
// devices: emulated
// output: in which the host has changed a pointer since it was attached

struct Field {
  double *data;
};

static void fill(struct Field *u) {
#pragma acc parallel loop present(u[0 : 1])
  for (int i = 0; i < 8; i++) u->data[i] = i;
}

int main(void) {
  double first[8], second[8];
  struct Field a = {first}, b = {second};
#pragma acc data copyin(a, b) create(a.data[0 : 8], b.data[0 : 8])
  {
    a.data = second;
    b.data = first;
    fill(&a);
  }
  return 0;
}
