#pragma once

#include "base/origin.h"
#include <array>
#include <csignal>

namespace offramp {

class Context;

/// The gang that a thread runs for an `emulated` device, for as long as this object lives. A fault
/// in it, or a host pointer that it follows, is reported with the place of its kernel.
class EmulatedGang {
public:
  /// `top` is the frame of the function that calls the kernel.
  EmulatedGang(Context &context, const Label &kernel, const void *top);
  ~EmulatedGang();
  EmulatedGang(const EmulatedGang &) = delete;

  /// offramp_check_address.
  static void checkAddress(uintptr_t address);
  /// offramp_note_block.
  static void noteBlock(uintptr_t block, uint64_t size);

private:
  static void onFault(int signal, siginfo_t *details, void *state);
  bool mayAccess(uintptr_t address);

  Context &context;
  const Label &kernel;
  uintptr_t top;
  /// The ranges that were found to be right most lately.
  std::array<std::pair<uintptr_t, uint64_t>, 4> allowed{};
  size_t found = 0;
  bool warned = false;
};

} // namespace offramp
