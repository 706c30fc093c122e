// The versions of offramp/abi.h that this runtime reads.
#pragma once

#include "base/error.h"

#include <offramp/abi.h>

#include <algorithm>
#include <span>

namespace offramp {

inline bool knowsAbiVersion(uint32_t version) {
  return version >= 1 && version <= OFFRAMP_ABI_VERSION;
}

inline Error unknownAbiVersion(const char *what, uint32_t version) {
  return {acc_error_other,
          format("%s was compiled for version %u of Offramp's ABI, but the runtime knows only "
                 "versions 1 to %d\ninstall a newer runtime",
                 what, version, OFFRAMP_ABI_VERSION)};
}

/// Null for code of version 1.
inline const offramp_versioned_code *asVersioned(const offramp_region_code &code) {
  return code.kernel_count == OFFRAMP_VERSIONED_CODE
             ? reinterpret_cast<const offramp_versioned_code *>(&code)
             : nullptr;
}

inline void checkAbiVersion(const offramp_region_code &code) {
  const offramp_versioned_code *versioned = asVersioned(code);
  if (versioned && !knowsAbiVersion(versioned->abi_version)) [[unlikely]]
    throw unknownAbiVersion("the code of this region", versioned->abi_version);
}

/// Whether any kernel of the region has an offramp_kernel_flag.
inline bool anyKernelHas(const offramp_region_code &code, uint32_t flag) {
  const auto has = [&](const offramp_kernel &kernel) { return (kernel.flags & flag) != 0; };
  const offramp_versioned_code *versioned = asVersioned(code);
  if (!versioned) return std::ranges::any_of(std::span(code.kernels, code.kernel_count), has);
  return std::ranges::any_of(std::span(versioned->variants, versioned->variant_count), has,
                             &offramp_variant::kernel);
}

} // namespace offramp
