#pragma once

#include <gpucontext.h>

#include <memory>

namespace offramp {

template <auto release> struct Releaser {
  template <class T> void operator()(T *handle) const { release(handle); }
};

using ContextHandle = std::unique_ptr<gpuctx_context, Releaser<gpuctx_context_release>>;
using QueueHandle = std::unique_ptr<gpuctx_queue, Releaser<gpuctx_queue_release>>;
using EventHandle = std::unique_ptr<gpuctx_event, Releaser<gpuctx_event_release>>;
using BufferHandle = std::unique_ptr<gpuctx_buffer, Releaser<gpuctx_buffer_release>>;
using ProgramHandle = std::unique_ptr<gpuctx_program, Releaser<gpuctx_program_release>>;
using KernelHandle = std::unique_ptr<gpuctx_kernel, Releaser<gpuctx_kernel_release>>;
using RecordingHandle = std::unique_ptr<gpuctx_recording, Releaser<gpuctx_recording_release>>;

inline constexpr gpuctx_order blockingOrder{GPUCTX_BLOCKING, 0, nullptr, nullptr};
inline constexpr gpuctx_order snapshotOrder{GPUCTX_SNAPSHOT, 0, nullptr, nullptr};

/// Host and device addresses are integers inside the runtime, since they are compared, offset and
/// biased far outside any object.
inline uintptr_t addressOf(const volatile void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}
inline void *pointerTo(uintptr_t address) {
  return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace offramp
