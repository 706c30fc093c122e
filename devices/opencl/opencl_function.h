#pragma once

#include "opencl/opencl_engine.h"

#include <bitset>
#include <list>

namespace gpucontext::opencl {

using ArgumentSet = std::bitset<maxArguments>;

/// A cl_kernel and the arguments that it holds, so that a launch sets only what changed.
class KernelInstance {
public:
  KernelInstance(const OpenclDevice &device, const char *name, Owned<cl_kernel> kernel,
                 cl_uint parameterCount, const ArgumentSet &handles)
      : handles(handles), device(device), name(name), kernel(std::move(kernel)),
        parameters(parameterCount) {}

  void enqueue(cl_command_queue queue, const CheckedLaunch &launch, const MemorySnapshot &memory);

  /// The addresses that it takes as a cl_mem or as null. They are fixed, because NVIDIA's driver
  /// refuses to launch once an argument has been an SVM pointer and then either of those.
  const ArgumentSet handles;

private:
  enum class Kind : uint8_t { Unset, Value, Shared, Memory, Local };
  struct Parameter {
    Kind kind = Kind::Unset;
    uint32_t size = 0;
    uint64_t value = 0;
    bool operator==(const Parameter &) const = default;
  };

  void set(cl_uint index, const Parameter &parameter);
  void setPointer(cl_uint index, const MemoryObject *object, Address address,
                  std::vector<Owned<cl_mem>> &subBuffers);

  const OpenclDevice &device;
  const char *name;
  const Owned<cl_kernel> kernel;
  std::vector<Parameter> parameters;
  uint64_t parametersVersion = 0, pointerListVersion = 0; // of the address space
};

/// A cl_kernel is not thread safe, so each launch borrows an instance.
class OpenclFunction final : public Function {
public:
  OpenclFunction(const OpenclDevice &device, cl_program program, Owned<cl_kernel> first);

  uint32_t residentBlocks(uint32_t threads, uint32_t localBytes) override;
  void enqueue(cl_command_queue queue, const CheckedLaunch &launch, const MemorySnapshot &memory);

private:
  void borrow(const ArgumentSet &handles, std::list<KernelInstance> &into);

  const OpenclDevice &device;
  cl_program program;
  const cl_uint parameterCount;
  std::mutex mutex;
  Owned<cl_kernel> unused;
  std::list<KernelInstance> idle; // the latest first
};

} // namespace gpucontext::opencl
