#include "device/recording.h"
#include "entry/entry.h"

#include <offramp/replay.h>

struct offramp_recording : offramp::Recording {
  using Recording::Recording;
};

namespace offramp {

OFFRAMP_PUBLIC void offramp_record_begin(int async) {
  enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &thread) {
    Recording::begin(thread.connection(), thread.resolveAsync(async));
  });
}

OFFRAMP_PUBLIC offramp_recording *offramp_record_end(int async) {
  return enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &thread) {
    return new offramp_recording(thread.connection(), thread.resolveAsync(async));
  });
}

OFFRAMP_PUBLIC void offramp_replay(offramp_recording *recording, int async) {
  enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &thread) {
    if (!recording) throw Error(acc_error_invalid_null_pointer, "the recording is null");
    Connection &connection = thread.connection();
    Queue &queue = connection.queue(thread.resolveAsync(async));
    recording->replay(connection, queue);
    queue.finishIfSynchronous();
  });
}

OFFRAMP_PUBLIC void offramp_free_recording(offramp_recording *recording) { delete recording; }

} // namespace offramp
