// A static destructor may delete data on a queue that is new, after the driver has shut down.
static struct Field {
  ~Field() {
#pragma acc exit data delete (values[0 : 64])async(7)
#pragma acc wait
  }
  double values[64] = {};
} field;

int main() {
#pragma acc enter data copyin(field.values)
#pragma acc parallel loop present(field.values)
  for (int i = 0; i < 64; i++) field.values[i] = i;
#pragma acc update self(field.values)
  return field.values[63] != 63;
}
