#include "entry/gomp/image.h"

#include "base/error.h"
#include "base/handles.h"

#include <cstring>

namespace offramp::gomp {
namespace {

/// The high half of an image's version. The low half is that of the nvptx layout.
enum LibraryVersion : unsigned { Gcc12 = 1, Gcc13 = 2, Gcc14And15 = 3 };
constexpr unsigned nvptxVersion = 1;

struct HostVariable {
  const void *address;
  uint64_t size; // the top bit marks `link`
};

/// Later versions append to these two, and we need nothing of that.
struct HostTable {
  const void *const *functions, *const *functionsEnd;
  const HostVariable *variables, *variablesEnd;
};

struct DeviceTable {
  struct Object {
    const char *text;
    size_t size;
  };
  struct Function {
    const char *name;
    std::array<uint16_t, 3> dimensions;
  };
  const Object *objects;
  unsigned objectCount;
  const char *const *variableNames;
  unsigned variableCount;
  const Function *functions;
  unsigned functionCount;
};

} // namespace

Image readImage(unsigned version, const void *hostTable, const void *data) {
  unsigned library = version >> 16;
  if (library < Gcc12 || library > Gcc14And15 || (version & 0xffff) != nvptxVersion)
    throw Error(acc_error_other,
                format("the program holds GCC device code of version %#x, which Offramp cannot "
                       "read\nOfframp knows the code of GCC 12 to 15",
                       version));
  // From GCC 13 on, the mask of OpenMP's `requires` directives comes first.
  const auto &device = *static_cast<const DeviceTable *>(
      pointerTo(addressOf(data) + (library >= Gcc13 ? sizeof(uint64_t) : 0)));
  const auto &host = *static_cast<const HostTable *>(hostTable);
  std::span functions(host.functions, host.functionsEnd);
  std::span variables(host.variables, host.variablesEnd);
  if (functions.size() != device.functionCount || variables.size() != device.variableCount)
    throw Error(acc_error_other,
                format("the program has %zu regions and %zu declared variables, but its GCC device "
                       "code has %u and %u\ncompile all its files with the same -foffload flags",
                       functions.size(), variables.size(), device.functionCount,
                       device.variableCount));

  Image image;
  image.mayConstruct = library >= Gcc14And15;
  for (auto [text, size] : std::span(device.objects, device.objectCount))
    image.ptxObjects.emplace_back(text, strnlen(text, size));
  for (size_t i = 0; i < functions.size(); ++i) {
    auto [gangs, workers, lanes] = device.functions[i].dimensions;
    image.kernels.push_back({functions[i], device.functions[i].name, {gangs, workers, lanes}});
  }
  constexpr uint64_t linkBit = uint64_t{1} << 63;
  for (size_t i = 0; i < variables.size(); ++i)
    image.variables.push_back({addressOf(variables[i].address), variables[i].size & ~linkBit,
                               device.variableNames[i], (variables[i].size & linkBit) != 0});
  return image;
}

std::string_view Image::ptxOf(const Kernel &kernel) const {
  std::string heading = format("// BEGIN FUNCTION DEF: %s\n", kernel.name);
  for (std::string_view object : ptxObjects)
    if (size_t start = object.find(heading); start != object.npos)
      return object.substr(start, object.find("\n// BEGIN ", start) - start);
  return {};
}

} // namespace offramp::gomp
