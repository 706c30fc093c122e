#include "device/emulated_gang.h"

#include "base/text.h"
#include "device/context.h"

#include <cinttypes>
#include <link.h>
#include <map>
#include <set>
#include <unistd.h>

namespace offramp {
namespace {

__thread EmulatedGang *runningGang = nullptr;

constexpr std::array faultSignals = {SIGSEGV, SIGBUS, SIGFPE};
std::array<struct sigaction, faultSignals.size()> earlierActions;

/// Gives the handler room to run when a kernel has overflowed the thread's stack.
struct HandlerStack {
  HandlerStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || !(stack.ss_flags & SS_DISABLE)) return;
    bytes.resize(size_t{64} << 10);
    stack = {bytes.data(), 0, bytes.size()};
    sigaltstack(&stack, nullptr);
  }
  ~HandlerStack() {
    stack_t none{nullptr, SS_DISABLE, 0};
    if (!bytes.empty()) sigaltstack(&none, nullptr);
  }
  std::vector<char> bytes;
};

/// The segment of constants that holds an address, with a size of 0 if there is none.
std::pair<uintptr_t, uint64_t> constantSegmentAt(uintptr_t address) {
  std::pair<uintptr_t, uint64_t> found{address, 0};
  dl_iterate_phdr(
      [](dl_phdr_info *object, size_t, void *result) {
        auto &range = *static_cast<decltype(found) *>(result);
        for (const auto &segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          bool constant = segment.p_type == PT_GNU_RELRO ||
                          (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W));
          uintptr_t first = object->dlpi_addr + segment.p_vaddr;
          if (constant && range.first - first < segment.p_memsz) range = {first, segment.p_memsz};
        }
        return static_cast<int>(range.second != 0);
      },
      &found);
  return found;
}

/// What kernels allocate lies on the host's heap, among the host's own data.
struct KernelBlocks {
  std::mutex mutex;
  std::map<uintptr_t, uint64_t, std::greater<>> sizes;
};

/// The block that holds an address, with a size of 0 if there is none.
std::pair<uintptr_t, uint64_t> kernelBlockAt(uintptr_t address) {
  KernelBlocks &blocks = immortal<KernelBlocks>();
  std::lock_guard lock(blocks.mutex);
  const auto found = blocks.sizes.lower_bound(address);
  if (found == blocks.sizes.end() || address - found->first >= found->second) return {};
  return *found;
}

struct WarnedKernels {
  std::mutex mutex;
  std::set<std::pair<std::string, uint32_t>> places;
};

} // namespace

EmulatedGang::EmulatedGang(Context &context, const Label &kernel, const void *top)
    : context(context), kernel(kernel), top(addressOf(top)) {
  static std::once_flag once;
  std::call_once(once, [] {
    struct sigaction action{};
    action.sa_sigaction = onFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (size_t i = 0; i < faultSignals.size(); ++i)
      sigaction(faultSignals[i], &action, &earlierActions[i]);
  });
  static thread_local const HandlerStack stack;
  runningGang = this;
}

EmulatedGang::~EmulatedGang() { runningGang = nullptr; }

void EmulatedGang::onFault(int signal, siginfo_t *details, void *state) {
  const struct sigaction &earlier =
      earlierActions[std::ranges::find(faultSignals, signal) - faultSignals.begin()];
  static std::atomic_flag reported;
  if (runningGang && !reported.test_and_set()) {
    std::array<char, 1024> text{};
    const Label &kernel = runningGang->kernel;
    std::snprintf(text.data(), text.size(), "offramp: error: kernel %s from %s:%u %s %p\n  %s\n",
                  kernel.name.c_str(), kernel.file.c_str(), kernel.line,
                  signal == SIGFPE ? "has an arithmetic fault at" : "accesses the invalid address",
                  details->si_addr,
                  signal == SIGFPE ? "look for an integer division by zero"
                                   : "look for a null pointer or a subscript out of range; "
                                     "OFFRAMP_CHECK=bounds may say more");
    std::fflush(stdout);
    [[maybe_unused]] ssize_t written =
        ::write(STDERR_FILENO, text.data(), std::strlen(text.data()));
  } else if (runningGang) {
    sleep(2); // another gang is reporting
  }
  // A sanitizer or the program may have more to say.
  if (earlier.sa_flags & SA_SIGINFO) return earlier.sa_sigaction(signal, details, state);
  if (runningGang) _exit(EXIT_FAILURE);
  sigaction(signal, &earlier, nullptr);
  raise(signal);
}

bool EmulatedGang::mayAccess(uintptr_t address) {
  for (auto [first, size] : allowed)
    if (address - first < size) return true;
  // The kernel's own locals lie between this frame and the one that started it.
  if (address > addressOf(__builtin_frame_address(0)) && address < top) return true;
  if (context.shares(address)) return true;
  gpuctx_address first = 0;
  uint64_t size = 0;
  if (!gpuctx_lookup_reserved(context.handle(), address, &first, &size)) {
    if (gpuctx_is_pinned(context.handle(), pointerTo(address), 1)) return true;
    std::tie(first, size) = kernelBlockAt(address);
    if (size == 0) std::tie(first, size) = constantSegmentAt(address);
  }
  allowed[found++ % allowed.size()] = {first, size};
  return size != 0;
}

void EmulatedGang::noteBlock(uintptr_t block, uint64_t size) {
  if (!runningGang || block == 0) return;
  KernelBlocks &blocks = immortal<KernelBlocks>();
  std::lock_guard lock(blocks.mutex);
  // The host may have freed earlier blocks in this place.
  blocks.sizes.erase(blocks.sizes.upper_bound(block + std::max<uint64_t>(size, 1)),
                     blocks.sizes.upper_bound(block));
  if (size != 0) blocks.sizes[block] = size;
}

void EmulatedGang::checkAddress(uintptr_t address) {
  EmulatedGang &gang = *runningGang;
  if (gang.warned || gang.mayAccess(address)) return;
  gang.warned = true;
  WarnedKernels &kernels = immortal<WarnedKernels>();
  std::lock_guard lock(kernels.mutex);
  if (!kernels.places.emplace(gang.kernel.file, gang.kernel.line).second) return;
  printError(
      indentDetail(format("offramp: warning: the kernel at %s follows the host pointer %#" PRIxPTR
                          ", which would fault on a GPU\n"
                          "name what it points to in a data clause, such as copy(s.p[0:n]), once "
                          "the object that holds the pointer is present",
                          gang.kernel.place().c_str(), address)) +
      "\n");
}

} // namespace offramp
