#include "checks/child_run.h"

#include "base/error.h"

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace offramp {

static void detachFromProgram() {
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGABRT}) std::signal(signal, SIG_DFL);
  const rlimit noCore{};
  setrlimit(RLIMIT_CORE, &noCore);
  int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
}

bool runInChild(const std::function<void()> &work, std::span<const std::span<char>> results) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return false;
  pid_t child = fork();
  bool isChild = child == 0;
  close(ends[isChild ? 0 : 1]);
  std::FILE *pipe = fdopen(ends[isChild ? 1 : 0], isChild ? "w" : "r");
  // The last byte tells the parent that the work has ended, even if there are no results.
  if (isChild) {
    detachFromProgram();
    work();
    for (std::span<char> result : results) std::fwrite(result.data(), 1, result.size(), pipe);
    std::fputc(0, pipe);
    _exit(std::fclose(pipe));
  }
  bool complete = true;
  for (std::span<char> result : results)
    complete = complete && std::fread(result.data(), 1, result.size(), pipe) == result.size();
  complete = complete && std::fgetc(pipe) == 0;
  std::fclose(pipe);
  if (child > 0) waitpid(child, nullptr, 0);
  return complete;
}

} // namespace offramp
