#include "hand_region.h"

#include <algorithm>

namespace offramp::test {
namespace {

/// The first word and the first parameter lead back to the region.
HandRegion &regionOf(const void *words) {
  HandRegion *region = nullptr;
  std::memcpy(static_cast<void *>(&region), words, sizeof(void *));
  return *region;
}

} // namespace

Directive::Directive(offramp_construct construct, std::vector<Clause> given, uint16_t flags)
    : clauses(std::move(given)) {
  for (const Clause &clause : clauses) {
    items.push_back({clause.text, static_cast<uint8_t>(clause.action),
                     static_cast<uint8_t>(clause.type), clause.flags,
                     static_cast<uint16_t>(clause.bounds.size()), clause.indirect});
    values.push_back({clause.base, clause.size, clause.bounds.data(), clause.pointer});
  }
  site = {OFFRAMP_ABI_VERSION,
          static_cast<uint16_t>(construct),
          flags,
          {"hand.c", "test", 10, 12},
          items.data(),
          items.size()};
}

void Directive::run(int async) const {
  offramp_order order = onQueue(async);
  offramp_directive(&site, values.data(), &order);
}

void Directive::around(const std::function<void()> &body, int async) const {
  offramp_order order = onQueue(async);
  offramp_scope *scope = offramp_data_begin(&site, values.data(), &order);
  body();
  offramp_data_end(scope);
}

HandRegion::HandRegion(std::vector<Clause> clauses, uint16_t flags)
    : directive(OFFRAMP_PARALLEL, std::move(clauses), flags) {}

HandRegion::~HandRegion() { offramp_unregister_image(&image); }

HandRegion &HandRegion::add(const char *text, offramp_argument_kind kind, const void *slot,
                            uint64_t size, uint8_t access, int item) {
  arguments.push_back({text, static_cast<uint8_t>(kind), OFFRAMP_TYPE_I32,
                       static_cast<uint16_t>(1 + 3 * arguments.size()), item, size});
  slots.push_back(const_cast<void *>(slot));
  accesses.push_back(access);
  exactness.push_back(0);
  reaches.emplace_back();
  return *this;
}

HandRegion &HandRegion::reaching(int64_t begin, int64_t end, bool exact) {
  reaches.back() = {begin, end};
  exactness.back() = exact;
  return *this;
}

HandRegion &HandRegion::taking(offramp_parameter_kind kind) {
  extras.push_back(kind);
  return *this;
}

HandRegion &HandRegion::doing(Body what) {
  body = std::move(what);
  return *this;
}

void HandRegion::finishDescriptors() {
  auto count = static_cast<uint32_t>(arguments.size());
  parameters.push_back({OFFRAMP_PARAMETER_WORD, 0});
  for (uint32_t i = 0; i < count; ++i) {
    bool byValue = arguments[i].kind == OFFRAMP_ARGUMENT_SCALAR && accesses[i] == reads;
    parameters.push_back(byValue ? offramp_parameter{OFFRAMP_PARAMETER_WORD, 3 * i + 1}
                                 : offramp_parameter{OFFRAMP_PARAMETER_ARGUMENT, i});
    parameters.push_back({OFFRAMP_PARAMETER_WORD, 3 * i + 2});
    parameters.push_back({OFFRAMP_PARAMETER_WORD, 3 * i + 3});
  }
  for (offramp_parameter_kind kind : extras) parameters.push_back({kind, 0});

  if (!kernel.name) kernel.name = "hand";
  for (size_t i = 0; i < parameters.size(); ++i) {
    std::string name = "p" + std::to_string(i);
    const char *comma = i == 0 ? "" : ", ";
    ptx += comma + (".param .u64 " + name);
    opencl += comma + (parameters[i].kind == OFFRAMP_PARAMETER_WORD
                           ? "ulong " + name
                           : "global uchar *" + name + ", long " + name + "at");
  }
  ptx = ".version 7.8\n.target sm_75\n.address_size 64\n.visible .entry " +
        (kernel.name + ("(" + ptx)) + ") {\n//@sm_90 griddepcontrol.wait;\nret;\n}\n";
  opencl = "kernel void " + (kernel.name + ("(" + opencl)) + ") {}\n";
  image = {OFFRAMP_ABI_VERSION, 0, ptx.c_str(), opencl.c_str(), nullptr, 0, nullptr, nullptr, 0};
  kernel.image = &image;
  kernel.cpu = [](const void *given, const uint64_t *gang, const uint64_t *) {
    if (gang[0] == 0) regionOf(given).body({static_cast<const uint64_t *>(given) + 1});
  };
  kernel.parameters = parameters.data();
  kernel.parameter_count = static_cast<uint32_t>(parameters.size());
  kernel.line = 11;
  kernel.max_vector = kernel.max_workers = 1;
  kernel.vector_dimension = kernel.worker_dimension = kernel.strip_dimension = OFFRAMP_NO_DIMENSION;

  arguments.push_back(
      {"self", OFFRAMP_ARGUMENT_VALUE, OFFRAMP_TYPE_POINTER, 0, OFFRAMP_NO_ITEM, sizeof(void *)});
  slots.push_back(static_cast<void *>(&self));
  accesses.push_back(reads);
  exactness.push_back(0);
  code.drive = [](offramp_region *run) {
    HandRegion &region = regionOf(run->words);
    region.disjoint = run->disjoint;
    offramp_launch_request request = region.request;
    std::copy_n(run->num_gangs, 3, request.gangs);
    for (int i = 0; i < region.launches; ++i) offramp_launch(run, &region.kernel, &request);
  };
  code.measure = [](const uint64_t *words, offramp_reach *measured) {
    HandRegion &region = regionOf(words);
    ++region.measurements;
    for (size_t i = 0; i < region.reaches.size(); ++i)
      if (region.reaches[i]) measured[i] = *region.reaches[i];
  };
  code.access = accesses.data();
  code.exact_reach = exactness.data();
  code.kernels = &kernel;
  code.kernel_count = 1;
  code.word_count = 1 + 3 * count;
  site = {directive.site,
          arguments.data(),
          count + 1,
          code.word_count,
          [](const uint64_t *words) { regionOf(words).body({words + 1}); },
          &code};
}

void HandRegion::run(int async, const offramp_compute_options *options) {
  if (parameters.empty()) finishDescriptors();
  offramp_order order = onQueue(async);
  offramp_compute(&site, directive.values.data(), slots.data(), &order, options);
}

} // namespace offramp::test
