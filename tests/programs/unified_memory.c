// flags: -gpu=mem:unified
// devices: host multicore emulated
// A region follows pointers into the stack and static data with no clause.
#include <assert.h>

struct node {
  int value;
  struct node *next;
};
static struct node last = {1, 0};

int main(void) {
  struct node middle = {2, &last}, first = {3, &middle};
  int sum = 0;
#pragma acc serial copy(sum)
  for (struct node *each = &first; each; each = each->next) sum += each->value++;
  assert(sum == 6 && middle.value == 3 && last.value == 2);
}
