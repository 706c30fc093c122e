#include "reports.h"

#include <cstdio>
#include <getopt.h>

namespace {

constexpr const char *usage = R"(Usage: offramp-info [--json] [--version] [FILE]
Lists this machine's OpenACC devices, with the settings that select each. Given a program, library
or object file, lists the kernels and targets inside it.
)";

} // namespace

int main(int argc, char **argv) {
  static const option options[] = {{"json", no_argument, nullptr, 'j'},
                                   {"help", no_argument, nullptr, 'h'},
                                   {"version", no_argument, nullptr, 'v'},
                                   {}};
  bool json = false;
  for (int found = 0; (found = getopt_long(argc, argv, "h", options, nullptr)) != -1;) {
    if (found == 'v') return std::puts("Offramp " OFFRAMP_VERSION) < 0;
    if (found != 'j') {
      std::fputs(usage, found == 'h' ? stdout : stderr);
      return found == 'h' ? 0 : 2;
    }
    json = true;
  }
  if (argc - optind > 1) {
    std::fputs(usage, stderr);
    return 2;
  }
  try {
    bool binary = optind < argc;
    offramp::Report report =
        binary ? offramp::reportBinary(argv[optind]) : offramp::reportDevices();
    if (json)
      std::puts(report.dump(2, ' ', false, offramp::Report::error_handler_t::replace).c_str());
    else
      (binary ? offramp::printBinary : offramp::printDevices)(report);
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "offramp-info: error: %s\n", error.what());
    return 1;
  }
}
