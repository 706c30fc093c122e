/* Controls the stand-ins for libcuda.so.1, libOpenCL.so.1 and libnccl.so.2. They keep device memory
 * on the host, count and check each call, and fail calls on request.
 *
 * A test links the stand-ins that it wants, so that dlopen finds them loaded, or puts their folder
 * in LD_LIBRARY_PATH. A misuse of a driver prints "stand-in: ..." and aborts. Settings:
 *   STANDIN_LAZY=1        queued work runs only when somebody waits for it
 *   STANDIN_FAIL=NAME:N   the Nth call of NAME fails; with no name, the Nth of any
 *   STANDIN_REPORT=1      prints "stand-in: NAME COUNT" lines and "stand-in: live N" at exit
 *   STANDIN_MEMORY=BYTES  of each of the two devices; 1 GiB by default
 *   STANDIN_MIXED=1       OpenCL device 0 has no double precision, and device 1 is AMD's
 *   STANDIN_NO_PEERS=1    the CUDA devices cannot reach each other
 *   STANDIN_NO_SVM=1      the OpenCL devices have no shared virtual memory */
#ifndef STANDIN_H
#define STANDIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Calls so far of one function, named with no version suffix, or of all if `name` is null. */
uint64_t standin_calls(const char *name);
/* "NAME COUNT" lines. Valid until the next call. */
const char *standin_call_report(void);
void standin_reset_calls(void);

/* Makes the `nth` call from now fail, counting from 1; 0 cancels. `name` may be null, for any. A
 * `code` of 0 is an error that fits the driver. A release is carried out even so. */
void standin_fail(const char *name, uint64_t nth, int code);
/* The function that failed since then, or null. */
const char *standin_failed(void);

/* Handles and allocations not yet released; `kind` may be null, for all. */
uint64_t standin_live(const char *kind);
const char *standin_live_report(void);
uint64_t standin_device_bytes(void);
uint64_t standin_pinned_bytes(void);

/* Gives a kernel a body, which is called for each thread with its global index, as a host kernel of
 * gpucontext is for each block. `parameters` lists their sizes, with "p" for a pointer. Any other
 * kernel does nothing. */
typedef void standin_kernel(const void *parameters, const uint64_t index[3],
                            const uint64_t size[3]);
void standin_define_kernel(const char *name, const char *parameters, standin_kernel *body);

typedef struct standin_launch {
  const char *kernel;
  uint64_t grid[3];
  uint64_t block[3];
  int ahead; /* programmatic dependent launch */
} standin_launch;
standin_launch standin_last_launch(void);

/* From now on, CUDA answers as it does once it has shut down at exit. */
void standin_shut_down(int down);

#ifdef __cplusplus
}
#endif

#endif
