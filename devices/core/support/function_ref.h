#pragma once

#include <utility>

namespace gpucontext {

template <class Signature> class FunctionRef;

/// A callable that is borrowed for one call and never allocates, as C++26's std::function_ref.
template <class Result, class... Arguments> class FunctionRef<Result(Arguments...)> {
public:
  FunctionRef() = default;
  template <class Callable>
  FunctionRef(const Callable &callable) // NOLINT(google-explicit-constructor)
      : target(&callable), call([](const void *erased, Arguments... arguments) -> Result {
          return (*static_cast<const Callable *>(erased))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return call(target, std::forward<Arguments>(arguments)...);
  }

private:
  const void *target = nullptr;
  Result (*call)(const void *, Arguments...) = nullptr;
};

} // namespace gpucontext
