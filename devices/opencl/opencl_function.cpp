#include "opencl/opencl_function.h"

#include <algorithm>
#include <array>
#include <cinttypes>

namespace gpucontext::opencl {

void KernelInstance::set(cl_uint index, const Parameter &parameter) {
  if (parameters[index] == parameter) return;
  parameters[index] = {};
  const cl_int result =
      parameter.kind == Kind::Shared
          ? api.clSetKernelArgSVMPointer(kernel.get(), index, pointerTo(parameter.value))
          : api.clSetKernelArg(kernel.get(), index, parameter.size,
                               parameter.kind == Kind::Local ? nullptr : &parameter.value);
  if (result != CL_SUCCESS)
    failCall(result, format("clSetKernelArg%s for argument %u of %s",
                            parameter.kind == Kind::Shared ? "SVMPointer" : "", index, name)
                         .c_str());
  parameters[index] = parameter;
}

void KernelInstance::setPointer(cl_uint index, const MemoryObject *object, Address address,
                                std::vector<Owned<cl_mem>> &subBuffers) {
  if (!object && address == 0) return set(index, {Kind::Memory, sizeof(cl_mem), 0});
  if (!object || address - object->base > object->size)
    fail(GPUCTX_ERROR_OUT_OF_RANGE,
         "kernel %s: argument %u, %#" PRIx64 ", is out of range of this "
         "context's memory",
         name, index, address);
  if (!object->memory) return set(index, {Kind::Shared, 0, address});
  cl_mem memory = object->memory;
  if (address != object->base) {
    const cl_buffer_region part{address - object->base, object->base + object->size - address};
    subBuffers.push_back(CREATE(clCreateSubBuffer, memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &part));
    memory = subBuffers.back().get();
  }
  set(index, {Kind::Memory, sizeof(cl_mem), addressOf(memory)});
  // The sub-buffer's handle may be reused for another.
  if (memory != object->memory) parameters[index] = {};
}

void KernelInstance::enqueue(cl_command_queue queue, const CheckedLaunch &launch,
                             const MemorySnapshot &memory) {
  const bool split = launch.config.flags & GPUCTX_LAUNCH_SPLIT_ADDRESSES;
  // An address or a handle that was freed may since have come to mean another allocation.
  if (std::exchange(parametersVersion, memory.version) != memory.version)
    std::ranges::fill(parameters, Parameter{});
  std::vector<Owned<cl_mem>> subBuffers;
  cl_uint index = 0;
  for (const gpuctx_argument &argument : launch.arguments) {
    if (argument.kind == GPUCTX_ARGUMENT_ADDRESS) {
      const MemoryObject *object = memory.find(argument.value);
      const Address address = argument.value + argument.offset;
      const Address base = object ? object->base : 0;
      setPointer(index++, object, split ? base : address, subBuffers);
      if (split) set(index++, {Kind::Value, sizeof(cl_long), address - base});
    } else if (argument.kind == GPUCTX_ARGUMENT_BYTES) {
      parameters[index] = {};
      CALL(clSetKernelArg, kernel.get(), index++, argument.size, pointerTo(argument.value));
    } else {
      const Kind kind = argument.kind == GPUCTX_ARGUMENT_LOCAL ? Kind::Local : Kind::Value;
      set(index++, {kind, argument.size, argument.value});
    }
  }

  // A list that was set once must not go stale, even if this launch does not need it.
  if ((launch.config.flags & GPUCTX_LAUNCH_LOADS_POINTERS || pointerListVersion != 0) &&
      pointerListVersion != memory.version) {
    if (!(device.info.flags & GPUCTX_DEVICE_REAL_ADDRESSES))
      fail(GPUCTX_ERROR_UNSUPPORTED,
           "kernel %s loads pointers from memory, which needs shared "
           "virtual memory, and %s has none",
           name, device.info.id);
    if (!memory.sharedPointers.empty())
      CALL(clSetKernelExecInfo, kernel.get(), CL_KERNEL_EXEC_INFO_SVM_PTRS,
           memory.sharedPointers.size() * sizeof(void *), memory.sharedPointers.data());
    pointerListVersion = memory.version;
  }

  std::array<size_t, 3> offset{}, global{}, local{};
  for (size_t axis = 0; axis < 3; ++axis) {
    offset[axis] = launch.config.offset[axis];
    local[axis] = launch.config.block[axis];
    global[axis] = launch.config.grid[axis] * local[axis];
  }
  const cl_int result = api.clEnqueueNDRangeKernel(
      queue, kernel.get(), 3, offset.data(), global.data(), local.data(), 0, nullptr, nullptr);
  if (result != CL_SUCCESS) failCall(result, format("clEnqueueNDRangeKernel of %s", name).c_str());
}

OpenclFunction::OpenclFunction(const OpenclDevice &device, cl_program program,
                               Owned<cl_kernel> first)
    : device(device), program(program),
      parameterCount(QUERY(cl_uint, clGetKernelInfo, first.get(), CL_KERNEL_NUM_ARGS)),
      unused(std::move(first)) {
  const auto property = [&](cl_kernel_work_group_info key) {
    return QUERY(cl_ulong, clGetKernelWorkGroupInfo, unused.get(), device.handle, key);
  };
  info.max_threads = property(CL_KERNEL_WORK_GROUP_SIZE);
  info.local_memory_bytes = property(CL_KERNEL_LOCAL_MEM_SIZE);
  info.private_memory_bytes = property(CL_KERNEL_PRIVATE_MEM_SIZE);
}

uint32_t OpenclFunction::residentBlocks(uint32_t threads, uint32_t localBytes) {
  if (!(device.info.flags & GPUCTX_DEVICE_GPU)) return device.info.compute_units;
  uint64_t perUnit = std::min(device.info.max_threads_per_unit / threads, 32U);
  // NVIDIA reports the local memory of a block, and a unit has a few times as much.
  const uint64_t unitBytes =
      device.info.local_memory_bytes * (device.info.compute_capability ? 2 : 1);
  if (const uint64_t bytes = info.local_memory_bytes + localBytes)
    perUnit = std::min(perUnit, unitBytes / bytes);
  return std::max<uint32_t>(perUnit, 1) * device.info.compute_units;
}

void OpenclFunction::borrow(const ArgumentSet &handles, std::list<KernelInstance> &into) {
  constexpr size_t maxIdle = 64;
  const std::lock_guard lock(mutex);
  const auto found = std::ranges::find(idle, handles, &KernelInstance::handles);
  if (found != idle.end()) return into.splice(into.end(), idle, found);
  if (idle.size() >= maxIdle) idle.pop_back();
  if (!unused) unused = CREATE(clCreateKernel, program, info.name);
  into.emplace_back(device, info.name, std::move(unused), parameterCount, handles);
}

void OpenclFunction::enqueue(cl_command_queue queue, const CheckedLaunch &launch,
                             const MemorySnapshot &memory) {
  ArgumentSet handles;
  size_t given = launch.arguments.size();
  for (size_t index = 0; index < launch.arguments.size(); ++index) {
    if (launch.arguments[index].kind != GPUCTX_ARGUMENT_ADDRESS) continue;
    const MemoryObject *object = memory.find(launch.arguments[index].value);
    handles[index] = !object || object->memory;
    if (launch.config.flags & GPUCTX_LAUNCH_SPLIT_ADDRESSES) ++given;
  }
  if (given != parameterCount)
    fail(GPUCTX_ERROR_INVALID, "kernel %s takes %u arguments, not %zu", info.name, parameterCount,
         given);

  std::list<KernelInstance> borrowed;
  borrow(handles, borrowed);
  borrowed.front().enqueue(queue, launch, memory);
  const std::lock_guard lock(mutex);
  idle.splice(idle.begin(), borrowed);
}

} // namespace gpucontext::opencl
