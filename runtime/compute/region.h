#pragma once

#include "device/connection.h"

namespace offramp {

/// How one argument or global of a region reaches the device.
struct Binding {
  const char *text;
  uint8_t kind;   // offramp_argument_kind
  uint8_t type;   // offramp_type
  uint8_t access; // offramp_access
  uint32_t word;
  int32_t action; // the index of the data action that provides its memory, or OFFRAMP_NO_ITEM
  uintptr_t host; // the host address that its word stands for
  uint64_t size;  // of an object or scalar; 0 if unknown
  /// An address in the allocation that its word belongs to, or 0 if it belongs to none.
  gpuctx_address anchor;
  /// For a scalar whose result comes back by mail: where in the mail's results, or -1.
  int32_t result;

  bool writes() const { return (access & (OFFRAMP_ACCESS_WRITE | OFFRAMP_ACCESS_ESCAPES)) != 0; }
  bool isUsed() const { return writes() || (access & OFFRAMP_ACCESS_READ); }
  /// Whether its word is an address.
  bool isAddress() const {
    return kind >= OFFRAMP_ARGUMENT_OBJECT && (kind != OFFRAMP_ARGUMENT_SCALAR || writes());
  }
};

inline constexpr offramp_reach unknownReach{INT64_MIN, INT64_MAX};
inline bool isKnown(const offramp_reach &reach) {
  return reach.begin != INT64_MIN && reach.end != INT64_MAX;
}

/// One run of a compute construct. A thread reuses one, so its vectors stop allocating.
struct Region : offramp_region {
  Connection *connection = nullptr;
  Queue *queue = nullptr;
  const offramp_compute_site *site = nullptr;
  const offramp_region_code *code = nullptr;

  std::vector<DataAction> actions;
  std::vector<Binding> bindings; // the arguments, then the globals
  std::vector<uint64_t> wordStorage;
  std::vector<offramp_reach> sectionStorage;
  std::vector<gpuctx_argument> parameters;

  bool measured = false;
  std::vector<uint64_t> hostWords;
  std::vector<offramp_reach> reachStorage;

  uint32_t resultBytes = 0; // of the mail
  uint32_t doneWords = 0;   // handed out so far
  bool mayPoll = false;     // nothing but kernels is left to wait for
  bool mayHold = false;     // its launches may be held back
  bool dropsWait = false;   // so far, nothing that the host can see depends on its kernels

  struct Part {
    uintptr_t host;
    gpuctx_address home;   // in its mapping, or 0 if it goes back to the host
    gpuctx_address within; // the memory that the kernels use
    uint64_t size;
  };
  std::vector<Part> assembledParts; // that must be copied home
  std::vector<Part> watchedParts;   // of which only what the kernels change goes home
  std::vector<char> watchedBytes;   // all of those before the kernels, then after them
  struct AssembledStruct {
    int32_t action;
    bool isWritten;
  };
  std::vector<AssembledStruct> assembledStructs;
  bool runsAlone = false; // although async, it follows all queues and the host waits for it

  /// Appends an implicit action on behalf of a binding, and returns its index.
  int32_t addAction(offramp_action what, const Binding &binding, uintptr_t host, uint64_t size,
                    uint32_t flags = 0);
  /// Carries out the actions from this index on.
  void enterFrom(size_t first);

  /// The words with host addresses.
  const uint64_t *wordsForHost();
  /// Each binding's reach, measured when first asked for.
  std::span<const offramp_reach> reaches();
  /// Whether a binding's reach is known, and its ends are surely accessed.
  bool isExact(size_t index) {
    return reachIs(index, OFFRAMP_REACH_EXACT) && isKnown(reaches()[index]);
  }
  /// Whether a kernel may store through an attached pointer.
  bool storesIndirectly() const;
  /// Whether a binding's reach has an offramp_reach_flag.
  bool reachIs(size_t index, uint8_t flag) const {
    return code->exact_reach && (code->exact_reach[index] & flag);
  }
};

/// Fills the words of the site's arguments with host addresses.
void writeHostWords(const offramp_compute_site &site, void *const *slots, uint64_t *words);

/// Carries out the data clauses and gives each argument its device address.
void bindArguments(Region &region, const offramp_item_value *values);
/// For a binding whose action found only a part present: binds the part or parts that it reaches.
/// Returns whether it has assembled them, which may move other bindings too.
bool bindParts(Region &region, size_t index);
/// The same for a pointer that is bound to one mapping, and may reach beyond it.
bool bindOtherSections(Region &region, size_t index);
/// The same for the actions that the region reaches only through attached pointers.
void bindAttachedParts(Region &region);
/// Once all is bound, attaches the pointers that lie in assembled structs or lead into them.
void attachAssembled(Region &region);
/// After the kernels, copies home what they made of assembled parts.
void returnParts(Region &region);
/// Before the kernels, reads the watched parts.
void readWatched(Region &region);
/// Waits for the kernels, and copies home what they have changed in the watched parts.
void returnChanges(Region &region);
/// Whether an exposed scalar may have another name in this run.
bool scalarsMayAlias(Region &region);
/// Sets `disjoint`.
void findAliasing(Region &region);
/// After the wait, stores the scalars that came back by mail.
void deliverResults(Region &region);

/// Whether the arguments lead only to memory that no code of the host can read or write.
bool isOutOfHostsSight(const Region &region);

/// Runs the region's kernels.
void driveKernels(Region &region);
/// For the compiler's `drive` function: offramp_launch and offramp_fetch.
/// Returns false if the variant is optional and the device cannot run it.
bool launchKernel(Region &region, offramp_kernel &kernel, const offramp_variant &variant,
                  const offramp_variant_request &request);
void reserveCarry(Region &region, uint64_t size);
uint64_t fetchWord(Region &region, uint64_t offset);

} // namespace offramp
