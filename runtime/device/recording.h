#pragma once

#include "device/connection.h"

namespace offramp {

/// The work of a queue between two points, with what it needs to stay true for a replay.
class Recording {
public:
  static void begin(Connection &connection, int number);
  Recording(Connection &connection, int number);

  void replay(Connection &connection, Queue &queue);

private:
  const uint64_t contextSerial;
  const std::string deviceName;
  Queue &source;
  RecordedEffects uses;
  RecordingHandle handle;

  std::mutex mutex;
  Queue *lastQueue = nullptr; // replays share their temporary memory, so they run in turn
};

} // namespace offramp
