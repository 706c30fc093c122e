#include "base/settings.h"

#include "base/device_type.h"
#include "base/error.h"
#include "base/spelling.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <sys/auxv.h>
#include <unistd.h>

namespace offramp {
namespace {

std::string trim(const std::string &text) {
  const char *spaces = " \t\r\n";
  size_t first = text.find_first_not_of(spaces);
  if (first == std::string::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string lowerCase(std::string text) {
  for (char &c : text)
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  return text;
}

std::vector<std::string> split(const std::string &text, const char *separators) {
  std::vector<std::string> parts;
  for (size_t from = 0; from < text.size();) {
    size_t to = std::min(text.find_first_of(separators, from), text.size());
    if (std::string part = trim(text.substr(from, to - from)); !part.empty()) parts.push_back(part);
    from = to + 1;
  }
  return parts;
}

/// One variable of the environment. It is false if unset or blank.
struct Setting {
  const char *name;
  std::string value;

  explicit operator bool() const { return !value.empty(); }
  std::string word() const { return lowerCase(value); }

  [[noreturn]] void refuse(const std::string &valid) const {
    throw Error(acc_error_invalid_argument,
                format("%s is '%.200s', but must be %s", name, value.c_str(), valid.c_str()));
  }

  std::optional<int> integer() const {
    int number = 0;
    const char *end = value.data() + value.size();
    auto [stop, error] = std::from_chars(value.data(), end, number);
    if (error != std::errc() || stop != end || number < 0) return std::nullopt;
    return number;
  }

  /// A leading number, and what follows it.
  std::pair<double, std::string> quantity() const {
    double number = 0;
    auto [stop, error] = std::from_chars(value.data(), value.data() + value.size(), number);
    if (error != std::errc()) number = NAN;
    return {number, lowerCase(trim(stop))};
  }
};

/// The first of `names` that is set.
Setting read(const Environment &environment, std::initializer_list<const char *> names) {
  for (const char *name : names)
    if (const char *text = environment.get(name))
      if (Setting setting{name, trim(text)}) return setting;
  return {*names.begin(), ""};
}

std::optional<bool> asSwitch(const std::string &word) {
  if (word == "1" || word == "on" || word == "true" || word == "yes") return true;
  if (word == "0" || word == "off" || word == "false" || word == "no") return false;
  return std::nullopt;
}

bool parseSwitch(const Setting &setting) {
  if (!setting) return false;
  std::optional<bool> on = asSwitch(setting.word());
  if (!on) setting.refuse("1 or 0 (or on, off, true, false, yes, no)");
  return *on;
}

/// Name i of `names` stands for bit i.
uint32_t parseList(const Setting &setting, const std::array<const char *, 4> &names) {
  uint32_t bits = 0;
  for (const std::string &word : split(setting.word(), ", \t")) {
    const auto *found = std::find(names.begin(), names.end(), word);
    if (found != names.end())
      bits |= 1U << (found - names.begin());
    else if (word == "all" || asSwitch(word) == true)
      bits = (1U << names.size()) - 1;
    else if (word != "none" && !asSwitch(word).has_value())
      setting.refuse(
          format("a list of %s, %s, %s and %s, or all", names[0], names[1], names[2], names[3]));
  }
  return bits;
}

acc_device_t parseDeviceType(const Setting &setting) {
  std::string word = setting.word();
  if (word.empty() || word == "default") return acc_device_default;
  if (word == "not_host") return acc_device_not_host;
  if (word == "radeon") return acc_device_radeon;
  for (const DeviceType &type : deviceTypes)
    if (word == type.name) return type.type;
  setting.refuse("nvidia, opencl, multicore, emulated, host, radeon, not_host or default");
}

uint64_t parseSize(const Setting &setting) {
  auto [number, unit] = setting.quantity();
  size_t power = unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit[0]);
  if (power != std::string::npos) {
    number = std::ldexp(number, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.compare(1, 1, "i") == 0 ? 2 : 1);
  }
  if (!(number >= 1 && number < 0x1p63) || !(unit.empty() || unit == "b"))
    setting.refuse("a size such as 512M or 2 GiB");
  return static_cast<uint64_t>(number);
}

/// NVIDIA's bits are 1 launches, 2 transfers, 4 regions, 8 waits and 16 allocations.
uint32_t parseNotify(const Setting &setting) {
  std::optional<int> bits = setting.integer();
  if (!bits) setting.refuse("a sum of 1 (launch), 2 or 4 (data), 8 (wait) and 16 (alloc)");
  uint32_t topics = 0;
  if (*bits & 1) topics |= LogLaunch;
  if (*bits & 6) topics |= LogData;
  if (*bits & 8) topics |= LogWait;
  if (*bits & 16) topics |= LogAlloc;
  return topics;
}

void parseDeviceNumber(const Environment &environment, Settings &result) {
  Setting setting = read(environment, {"ACC_DEVICE_NUM"});
  if (setting.word() == "auto") {
    // The MPI launchers come first: under Slurm they start many ranks from one Slurm task.
    Setting rank = read(environment, {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                                      "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"});
    result.localRank = rank ? rank.integer() : 0;
    if (!result.localRank) rank.refuse("a number from 0 up, for ACC_DEVICE_NUM=auto");
  } else if (setting) {
    result.deviceNumber = setting.integer();
    if (!result.deviceNumber) setting.refuse("a device number from 0 up, or auto");
  }
}

Settings readSettings() {
  // These are gpucontext's and the drivers'.
  std::vector<const char *> known = {"OFFRAMP_CACHE_DIR", "OFFRAMP_CLANG", "OFFRAMP_FLANG",
                                     "OFFRAMP_GFORTRAN"};
  const auto get = [&](const char *name) { return std::getenv(known.emplace_back(name)); };
  Settings result = parseSettings({get, getauxval(AT_SECURE) != 0});
  // A name that is like none of ours may be a module system's, such as OFFRAMP_ROOT.
  for (char **entry = environ; entry && *entry; ++entry) {
    if (strncasecmp(*entry, "OF", 2) != 0) continue;
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (const std::string meant(nearestWord(name, known)); !meant.empty() && meant != name)
      printError(format("offramp: warning: %s is no setting; did you mean %s?\n", name.c_str(),
                        meant.c_str()));
  }
  return result;
}

} // namespace

Settings parseSettings(const Environment &environment) {
  auto get = [&](auto... names) { return read(environment, {names...}); };
  Settings result;
  result.deviceType = parseDeviceType(get("ACC_DEVICE_TYPE"));
  parseDeviceNumber(environment, result);
  if (Setting cores = get("ACC_NUM_CORES")) {
    result.cores = cores.integer().value_or(0);
    if (result.cores < 1 || result.cores > 4096) cores.refuse("a number from 1 to 4096");
  }
  if (Setting limit = get("OFFRAMP_MEMORY_LIMIT")) result.memoryLimit = parseSize(limit);
  if (Setting size = get("OFFRAMP_PRINTF_BUFFER")) result.printBuffer = parseSize(size);
  if (Setting size = get("OFFRAMP_STACK_SIZE", "NV_ACC_CUDA_STACKSIZE"))
    result.stackSize = parseSize(size);

  if (Setting log = get("OFFRAMP_LOG"))
    result.log = parseList(log, {"launch", "data", "wait", "alloc"});
  else if (Setting notify = get("NVCOMPILER_ACC_NOTIFY", "NV_ACC_NOTIFY"))
    result.log = parseNotify(notify);
  result.profile = parseSwitch(get("OFFRAMP_PROFILE", "NVCOMPILER_ACC_TIME", "NV_ACC_TIME"));
  result.pinsManaged = parseSwitch(get("OFFRAMP_MANAGED_PINNED"));
  result.keepsWaits = parseSwitch(get("OFFRAMP_KEEP_WAITS"));
  result.checks = parseList(get("OFFRAMP_CHECK"), {"stale", "bounds", "compare", "leaks"});
  if (Setting tolerance = get("OFFRAMP_TOLERANCE")) {
    auto [number, rest] = tolerance.quantity();
    if (!(number >= 0 && number < 1) || !rest.empty())
      tolerance.refuse("a relative error from 0 to below 1, such as 1e-6");
    result.tolerance = number;
  }
  result.skippedVariants = split(get("OFFRAMP_SKIP_VARIANTS").word(), ", \t");
  result.variant = get("OFFRAMP_VARIANT").word();
  result.worldRank = get("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID").integer();

  if (environment.privileged) return result;
  result.traceFile = get("OFFRAMP_TRACE").value;
  result.toolLibraries = split(get("ACC_PROFLIB").value, ";");
  result.nvtx = static_cast<bool>(get("NVTX_INJECTION64_PATH"));
  return result;
}

std::atomic<bool> followsVendorHabits = false, usesUnifiedMemory = false;

const Settings &settings() {
  static const Settings &parsed = *new Settings(readSettings());
  return parsed;
}

} // namespace offramp
