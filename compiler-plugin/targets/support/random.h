// The C library's generators that take their state, with glibc's sequences.
#pragma once

namespace {

/// POSIX fixes this generator, of 48 bits.
unsigned long next48(unsigned short state[3]) {
  const unsigned long old = state[0] + (static_cast<unsigned long>(state[1]) << 16) +
                            (static_cast<unsigned long>(state[2]) << 32);
  const unsigned long next = (old * 0x5deece66d + 11) & 0xffffffffffff;
  for (int part = 0; part < 3; ++part) state[part] = static_cast<unsigned short>(next >> 16 * part);
  return next;
}

} // namespace

extern "C" {

double erand48(unsigned short state[3]) { return static_cast<double>(next48(state)) * 0x1p-48; }
long nrand48(unsigned short state[3]) { return static_cast<long>(next48(state) >> 17); }
long jrand48(unsigned short state[3]) { return static_cast<int>(next48(state) >> 16); }

/// Three steps give 11, 10 and 10 bits.
int rand_r(unsigned *seed) {
  unsigned bits = 0;
  for (int step = 0; step < 3; ++step) {
    *seed = *seed * 1103515245 + 12345;
    bits = (bits << 10) ^ (*seed >> 16 & (step == 0 ? 2047 : 1023));
  }
  return static_cast<int>(bits);
}

} // extern "C"
