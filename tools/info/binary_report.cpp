#include "reports.h"

#include <cstdio>
#include <cstring>
#include <elf.h>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

// The images are found by their content, which works alike for objects, archives and stripped
// programs.
namespace offramp {
namespace {

std::string readFile(const std::string &path) {
  std::error_code error;
  uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw std::runtime_error("cannot read " + path + ": " + error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
  if (!bytes.starts_with(ELFMAG) && !bytes.starts_with("!<arch>\n"))
    throw std::runtime_error(path + " is not a program, a library or an object file");
  return bytes;
}

template <class Visit>
void forEachMatch(std::string_view bytes, std::string_view pattern, Visit visit) {
  for (size_t at = bytes.find(pattern); at != std::string_view::npos;
       at = bytes.find(pattern, at + 1))
    visit(at);
}

/// The identifiers that follow each `keyword`.
std::vector<std::string> namesAfter(std::string_view bytes, std::string_view keyword) {
  std::vector<std::string> names;
  forEachMatch(bytes, keyword, [&](size_t at) {
    std::string_view rest = bytes.substr(at + keyword.size(), 4096);
    const auto *end = std::find_if(rest.begin(), rest.end(), [](unsigned char c) {
      return !std::isalnum(c) && c != '_' && c != '$';
    });
    if (end != rest.begin()) names.emplace_back(rest.begin(), end);
  });
  return names;
}

/// The architectures of the embedded machine code.
std::set<std::string> cubinsIn(std::string_view bytes) {
  std::set<std::string> found;
  forEachMatch(bytes, ELFMAG, [&](size_t at) {
    Elf64_Ehdr header;
    if (bytes.size() - at < sizeof header) return;
    std::memcpy(&header, &bytes[at], sizeof header);
    // The architecture moved to the flags' second byte with version 8 of CUDA's ELF.
    int shift = header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0;
    if (header.e_machine == EM_CUDA)
      found.insert("sm_" + std::to_string(header.e_flags >> shift & 0xff));
  });
  return found;
}

std::string joined(const Report &list) {
  std::string text;
  for (const Report &each : list) text += (text.empty() ? "" : ", ") + each.get<std::string>();
  return text;
}

} // namespace

Report reportBinary(const std::string &path) {
  std::string bytes = readFile(path);
  std::map<std::string, std::set<std::string>> kernels;
  for (const std::string &name : namesAfter(bytes, "\n.visible .entry "))
    kernels[name].insert("nvidia");
  for (const std::string &name : namesAfter(bytes, "\nkernel void "))
    kernels[name].insert("opencl");

  Report targets = Report::array();
  std::vector<std::string> ptx = namesAfter(bytes, "\n.target ");
  for (const std::string &architecture : std::set(ptx.begin(), ptx.end()))
    targets.push_back({{"type", "nvidia"}, {"code", "PTX"}, {"architecture", architecture}});
  for (const std::string &architecture : cubinsIn(bytes))
    targets.push_back(
        {{"type", "nvidia"}, {"code", "machine code"}, {"architecture", architecture}});
  if (std::any_of(kernels.begin(), kernels.end(),
                  [](const auto &k) { return k.second.contains("opencl"); }))
    targets.push_back({{"type", "opencl"}, {"code", "OpenCL C"}});
  auto calls = [&](const char *function) {
    return bytes.find(std::string_view(function, std::strlen(function) + 1)) != std::string::npos;
  };
  if (calls("offramp_launch") || calls("offramp_launch_variant"))
    for (const char *type : {"multicore", "emulated"})
      targets.push_back({{"type", type}, {"code", "CPU code"}});
  if (calls("offramp_compute") || calls("offramp_compute_in_run") || calls("GOACC_parallel_keyed"))
    targets.push_back({{"type", "host"}, {"code", "CPU code"}});

  Report report = {
      {"version", 1}, {"file", path}, {"targets", targets}, {"kernels", Report::array()}};
  for (const auto &[name, types] : kernels)
    report["kernels"].push_back({{"name", name}, {"types", types}});
  return report;
}

void printBinary(const Report &report) {
  std::string path = report["file"];
  std::printf(report["targets"].empty() ? "%s holds no OpenACC compute region\n" : "%s runs on:\n",
              path.c_str());
  for (const Report &target : report["targets"])
    std::printf("  %-10s %s%s%s\n", target["type"].get<std::string>().c_str(),
                target["code"].get<std::string>().c_str(),
                target.contains("architecture") ? " for " : "",
                target.value("architecture", "").c_str());
  if (!report["kernels"].empty()) std::printf("GPU kernels:\n");
  for (const Report &kernel : report["kernels"])
    std::printf("  %s (%s)\n", kernel["name"].get<std::string>().c_str(),
                joined(kernel["types"]).c_str());
}

} // namespace offramp
