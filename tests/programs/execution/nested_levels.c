// Gangs, workers and lanes in nests: what the code between loops does happens once, its values
// reach the lanes, and what one loop writes the next one reads.
#include "checks.h"

#include <stdlib.h>

enum { ROWS = 37, COLUMNS = 13, DEPTH = 45 };
static volatile int length_in = 700;

static void effects_between_loops_happen_once(void) {
  int gang_visits[ROWS] = {0}, worker_visits[ROWS][COLUMNS] = {{0}}, tickets = 0;
  long sums[ROWS];
#pragma acc parallel loop gang num_workers(4) vector_length(16) copy(tickets)
  for (int row = 0; row < ROWS; row++) {
    long row_sum = 0;
    gang_visits[row]++;
#pragma acc loop worker reduction(+ : row_sum)
    for (int column = 0; column < COLUMNS; column++) {
      int ticket, seen = 0;
      worker_visits[row][column]++;
#pragma acc atomic capture
      ticket = tickets++;
#pragma acc loop vector reduction(+ : seen)
      for (int lane = 0; lane < DEPTH; lane++) seen += ticket + lane;
      row_sum += seen - DEPTH * ticket;
    }
    sums[row] = row_sum;
  }
  EXPECT(tickets == ROWS * COLUMNS);
  for (int row = 0; row < ROWS; row++) {
    EXPECT(gang_visits[row] == 1 && sums[row] == COLUMNS * DEPTH * (DEPTH - 1) / 2);
    for (int column = 0; column < COLUMNS; column++) EXPECT(worker_visits[row][column] == 1);
  }
}

static void lanes_share_their_gangs_array(void) {
  int n = length_in;
  int *scratch = malloc(n * sizeof *scratch), *out = malloc(ROWS * n * sizeof *out);
#pragma acc parallel loop gang private(scratch[0 : n]) copyout(out[0 : ROWS * n])
  for (int row = 0; row < ROWS; row++) {
    int small[DEPTH];
#pragma acc loop vector
    for (int i = 0; i < DEPTH; i++) small[i] = row * i;
#pragma acc loop vector
    for (int i = 0; i < n; i++) scratch[i] = i + small[(i + 7) % DEPTH];
    scratch[0] = -row;
#pragma acc loop vector
    for (int i = 0; i < n; i++) out[row * n + i] = scratch[n - 1 - i];
  }
  for (int row = 0; row < ROWS; row++)
    for (int i = 0; i < n; i++)
      EXPECT(out[row * n + n - 1 - i] == (i == 0 ? -row : i + row * ((i + 7) % DEPTH)));
  free(scratch);
  free(out);
}

static void one_lane_sets_a_flag_for_all(void) {
  int found[ROWS];
#pragma acc parallel loop gang
  for (int row = 0; row < ROWS; row++) {
    int where = -1;
#pragma acc loop vector
    for (int i = 0; i < DEPTH; i++)
      if (i == 2 * row) where = 3 * i;
    found[row] = where;
  }
  for (int row = 0; row < ROWS; row++) EXPECT(found[row] == (2 * row < DEPTH ? 6 * row : -1));
}

static void gang_loops_of_one_length_deal_alike(void) {
  enum { N = 1000 };
  int a[N], b[N], redundant = 0;
#pragma acc parallel num_gangs(7) reduction(+ : redundant) create(a) copyout(b)
  {
    redundant += 1;
#pragma acc loop gang vector
    for (int i = 0; i < N; i++) a[i] = i;
#pragma acc loop gang
    for (int i = 0; i < N; i++) b[i] = 2 * a[i];
  }
  // The host runs a region once, as one gang.
  EXPECT(redundant == 7 || redundant == 1);
  for (int i = 0; i < N; i++) EXPECT(b[i] == 2 * i);
}

static void gangs_have_three_dimensions(void) {
  int visits[5][6][7] = {{{0}}};
#pragma acc parallel num_gangs(2, 3, 4)
#pragma acc loop gang(dim : 3)
  for (int k = 0; k < 5; k++)
#pragma acc loop gang(dim : 2)
    for (int j = 0; j < 6; j++)
#pragma acc loop gang(static : 2)
      for (int i = 0; i < 7; i++) visits[k][j][i]++;
  for (int at = 0; at < 5 * 6 * 7; at++) EXPECT(visits[at / 42][at / 7 % 6][at % 7] == 1);
}

static void a_region_reads_its_own_reduction(void) {
  double total = 0, share[DEPTH];
#pragma acc parallel num_gangs(1) copy(total)
  {
#pragma acc loop reduction(+ : total)
    for (int i = 0; i < DEPTH; i++) total += 2;
#pragma acc loop
    for (int i = 0; i < DEPTH; i++) share[i] = total + i;
  }
  for (int i = 0; i < DEPTH; i++) EXPECT(share[i] == 2 * DEPTH + i);
}

static float harmonic_sum(int n) {
  float sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 1; i <= n; i++) sum += 1.0F / (float)i;
  return sum;
}

static void a_sum_comes_out_the_same_each_time(void) {
  const float first = harmonic_sum(1000 * length_in);
  EXPECT(first > 13 && first < 15);
  for (int round = 0; round < 5; round++) EXPECT(harmonic_sum(1000 * length_in) == first);
}

static void streams_may_start_and_end_anywhere(void) {
  enum { N = 70 };
  float x[N], y[N];
  for (int from = 0; from < 5; from++) {
    const int count = N - 2 * from - 1;
    float *in = x + from, *out = y + from % 3;
    for (int i = 0; i < N; i++) x[i] = (float)i, y[i] = -1;
#pragma acc parallel loop copyin(x) copy(y)
    for (int i = 0; i < count; i++) out[i] = 2 * in[i];
    for (int i = 0; i < N; i++) {
      const int step = i - from % 3;
      EXPECT(y[i] == (step >= 0 && step < count ? (float)(2 * (from + step)) : -1));
    }
  }
}

static void counters_take_updates_from_all_gangs(void) {
  enum { BINS = 100, N = 50000 };
  int all[BINS + 2] = {0}, *bins = all;
#pragma acc parallel loop copy(bins[1 : BINS + 1])
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    bins[i * 7 % BINS + 1] += 2;
  }
  for (int bin = 0; bin < BINS + 2; bin++)
    EXPECT(all[bin] == (bin > 0 && bin <= BINS ? 2 * N / BINS : 0));
}

static void a_later_pass_overwrites_an_earlier_one(void) {
  enum { ROWS = 4, N = 100 };
  static int latest[ROWS][N];
  const int passes = length_in;
#pragma acc parallel loop gang copyout(latest)
  for (int row = 0; row < ROWS; row++)
#pragma acc loop seq
    for (int pass = 1; pass <= passes; pass++)
#pragma acc loop vector
      for (int i = 0; i < N; i++) latest[row][(i + pass) % N] = pass;
  for (int row = 0; row < ROWS; row++)
    for (int i = 0; i < N; i++) EXPECT(latest[row][i] == passes);
}

int main(void) {
  effects_between_loops_happen_once();
  lanes_share_their_gangs_array();
  one_lane_sets_a_flag_for_all();
  gang_loops_of_one_length_deal_alike();
  gangs_have_three_dimensions();
  a_region_reads_its_own_reduction();
  a_sum_comes_out_the_same_each_time();
  streams_may_start_and_end_anywhere();
  counters_take_updates_from_all_gangs();
  a_later_pass_overwrites_an_earlier_one();
  return failures != 0;
}
