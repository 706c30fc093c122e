// Holds back what Flang prints while it reads a file. An error may yet turn out to be a leniency,
// and some of Flang's words tell a user nothing.
#pragma once

#include <string>

namespace offramp::flang {

/// If Flang stops or crashes meanwhile, the process ends with a message and status 1.
class HeldMessages {
public:
  explicit HeldMessages(std::string file);
  ~HeldMessages();
  HeldMessages(const HeldMessages &) = delete;
  HeldMessages &operator=(const HeldMessages &) = delete;

  /// Ends the holding, and returns what was printed.
  std::string release();

  /// Prints such a text, in plainer words where there are some.
  static void print(const std::string &messages);

private:
  [[noreturn]] void stop(const std::string &cause);

  std::string file;
  int store, standardError;
};

} // namespace offramp::flang
