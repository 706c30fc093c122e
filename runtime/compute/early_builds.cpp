#include "compute/early_builds.h"

#include "base/abi_version.h"
#include "compute/code_objects.h"
#include "compute/image_registry.h"
#include "device/process_life.h"

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <list>
#include <pthread.h>
#include <sched.h>

namespace offramp {
namespace {

struct EarlyBuild {
  std::shared_ptr<Context> context;
  offramp_image *image;
  bool hasStarted = false;
};

struct EarlyBuilds {
  std::mutex mutex;
  std::condition_variable oneEnded;
  std::vector<offramp_image *> images;
  std::list<EarlyBuild> builds;
};

void buildAll() {
  EarlyBuilds &all = immortal<EarlyBuilds>();
  std::unique_lock lock(all.mutex);
  for (auto next = all.builds.end();
       (next = std::ranges::find(all.builds, false, &EarlyBuild::hasStarted)) !=
       all.builds.end();) {
    next->hasStarted = true;
    lock.unlock();
    try {
      buildImage(*next->context, *next->image);
    } catch (const std::exception &) { // NOLINT(bugprone-empty-catch)
      // The first launch tries again, and reports the failure at its line.
    }
    lock.lock();
    all.builds.erase(next);
    all.oneEnded.notify_all();
  }
}

template <class Test> void dropBuilds(Test isMeant) {
  EarlyBuilds &all = immortal<EarlyBuilds>();
  std::unique_lock lock(all.mutex);
  all.builds.remove_if([&](const EarlyBuild &each) { return !each.hasStarted && isMeant(each); });
  all.oneEnded.wait(lock, [&] { return std::ranges::none_of(all.builds, isMeant); });
}

size_t idleCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) - 1 : 0;
}

} // namespace

void registerImage(offramp_image &image) {
  if (!devicesUsable() || !knowsAbiVersion(image.abi_version)) return;
  gpuctx_device_info opencl{};
  opencl.backend = GPUCTX_OPENCL;
  if (const auto code = chooseCodeObject(image, opencl);
      code && (code->flags & OFFRAMP_CODE_DOUBLE))
    preferDoublePrecision();
  EarlyBuilds &all = immortal<EarlyBuilds>();
  std::lock_guard lock(all.mutex);
  all.images.push_back(&image);
}

void forgetImage(offramp_image &image) {
  dropBuilds([&](const EarlyBuild &each) { return each.image == &image; });
  EarlyBuilds &all = immortal<EarlyBuilds>();
  std::lock_guard lock(all.mutex);
  std::erase(all.images, &image);
}

void startEarlyBuilds(const std::shared_ptr<Context> &context) {
  // An OpenCL driver may register exit handlers during a build, so those stay with the caller.
  if (context->info.backend != GPUCTX_CUDA || idleCores() == 0) return;
  EarlyBuilds &all = immortal<EarlyBuilds>();
  std::lock_guard lock(all.mutex);
  std::multimap<uint64_t, offramp_image *, std::greater<>> largestFirst;
  for (offramp_image *image : all.images)
    if (const auto code = chooseCodeObject(*image, context->info);
        code && code->format == OFFRAMP_FORMAT_PTX)
      largestFirst.emplace(code->size, image);
  for (const auto &[size, image] : largestFirst) all.builds.push_back({context, image});

  // The program's signals are not for these threads.
  sigset_t every, before;
  sigfillset(&every);
  pthread_sigmask(SIG_SETMASK, &every, &before);
  for (size_t count = std::min(largestFirst.size(), idleCores()); count > 0; --count)
    if (pthread_t thread{};
        pthread_create(
            &thread, nullptr, [](void *) -> void * { return buildAll(), nullptr; }, nullptr) == 0)
      pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void stopEarlyBuilds(const Device *device) {
  dropBuilds([&](const EarlyBuild &each) { return !device || &each.context->device == device; });
}

} // namespace offramp
