// What the constructor and the destructor of a GCC image call.
#include "device/process_life.h"
#include "entry/gomp/kernel_table.h"

#include <dlfcn.h>

namespace offramp::gomp {
namespace {

constexpr int nvptxTarget = 5;

/// libgomp, if it is loaded, needs the same image for OpenMP's target regions.
template <class... Arguments>
void tellLibgomp(const char *name, const char *version, Arguments... arguments) {
  if (void *next = dlvsym(RTLD_NEXT, name, version))
    reinterpret_cast<void (*)(Arguments...)>(next)(arguments...);
}

template <class Work> void forNvptx(int target, Work work) {
  try {
    if (target == nvptxTarget) work();
  } catch (const std::exception &error) {
    stopProgram(error,
                {nullptr, acc_construct_runtime_api, "the loading or unloading of GCC's code"});
  }
}

} // namespace

OFFRAMP_PUBLIC void GOMP_offload_register_ver(unsigned version, const void *hostTable, int target,
                                              const void *data) {
  forNvptx(target, [&] { addImage(version, hostTable, data); });
  tellLibgomp(__func__, "GOMP_4.5", version, hostTable, target, data);
}

OFFRAMP_PUBLIC void GOMP_offload_unregister_ver(unsigned version, const void *hostTable, int target,
                                                const void *data) {
  forNvptx(target, [&] { removeImage(data); });
  tellLibgomp(__func__, "GOMP_4.5", version, hostTable, target, data);
}

OFFRAMP_PUBLIC void GOMP_offload_register(const void *hostTable, int target, const void *data) {
  forNvptx(target, [&] { addImage(0, hostTable, data); });
  tellLibgomp(__func__, "GOMP_4.0.1", hostTable, target, data);
}

OFFRAMP_PUBLIC void GOMP_offload_unregister(const void *hostTable, int target, const void *data) {
  forNvptx(target, [&] { removeImage(data); });
  tellLibgomp(__func__, "GOMP_4.0.1", hostTable, target, data);
}

} // namespace offramp::gomp
