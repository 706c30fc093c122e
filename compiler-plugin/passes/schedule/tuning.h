// The constants of the cost model and of the search for schedules. The rates are those of an H100
// SXM, for one multiprocessor. benchmarks/kinds has workloads on both sides of each threshold.
#pragma once

#include <cstdint>

namespace offramp::tuning {

// ---- The machine ----

inline constexpr unsigned warpSize = 32;
inline constexpr int64_t sectorBytes = 32;
inline constexpr int64_t lineBytes = 128;
inline constexpr int64_t wideAccessBytes = 16;
inline constexpr double instructionsPerCycle = 4;
/// 3.0 TB/s and 5.5 TB/s, over 132 multiprocessors at 1.75 GHz.
inline constexpr double memoryBytesPerCycle = 13;
inline constexpr double level2BytesPerCycle = 24;
/// The loads that must be on their way for memory to run at that rate.
inline constexpr double bytesInFlight = 32 << 10;
inline constexpr unsigned registerFile = 64 << 10;
inline constexpr unsigned residentThreads = 2048;
inline constexpr unsigned residentGangs = 32;
inline constexpr uint64_t sharedMemoryBytes = 200 << 10;
/// Fewer threads than this cannot hide the latency of arithmetic.
inline constexpr double busyThreads = 384;

// ---- What is assumed where the code does not say ----

inline constexpr double usualSize = 1009;
inline constexpr double usualTripCount = 256;
inline constexpr double usualNestedTripCount = 32;
/// The bytes between the elements that neighbouring lanes gather.
inline constexpr double usualGatherStride = 48;

// ---- Instructions ----

inline constexpr unsigned divisionCost = 8;
inline constexpr unsigned mathsCost = 40;
/// To find a thread's place in the launch.
inline constexpr double threadCost = 40;
inline constexpr double stagedCellCost = 7;
inline constexpr double barrierCost = 30;
/// To combine one value across the lanes of a worker.
inline constexpr double laneReductionCost = 25;
inline constexpr unsigned baseRegisters = 20;
inline constexpr unsigned mostRegisters = 200;

// ---- Limits of the transformations ----

/// A loop of constant length is unrolled completely within these.
inline constexpr uint64_t mostUnrolledIterations = 40;
inline constexpr uint64_t mostUnrolledInstructions = 1600;
inline constexpr unsigned mostJammedIterations = 64;
inline constexpr unsigned mostJammedInstructions = 4000;
/// OpenCL promises 32 KiB, and a reduction may need 4.
inline constexpr uint64_t mostGangArrayBytes = 27 << 10;
inline constexpr uint64_t mostStagedBytes = 40 << 10;
inline constexpr unsigned mostStagedCellsPerThread = 64;
inline constexpr uint64_t histogramBytes = 16 << 10;
/// Private arrays within these bounds, for one thread, live in shared memory.
inline constexpr uint64_t leastSharedPrivateBytes = 256;
inline constexpr uint64_t mostSharedPrivateBytes = 1536;

// ---- The choice ----

/// A schedule with more code must promise at most this share of a simpler one's time.
inline constexpr double jamGain = 0.96;
inline constexpr double stagingGain = 0.85;
/// A launch jams iterations only if each multiprocessor then still has this many threads.
inline constexpr uint64_t leastJammedThreads = 512;
inline constexpr uint64_t leastThreadsInPlaceOfLanes = 256;
/// Sums are split among gangs if they would otherwise give a multiprocessor fewer threads.
inline constexpr uint64_t leastThreadsForColumns = 1024;
inline constexpr uint64_t leastGangsForRows = 4;
/// The terms that make another thread worth its share of the combining.
inline constexpr uint64_t leastTermsPerThread = 16;

// ---- CPUs ----

inline constexpr int64_t cpuLineBytes = 64;
inline constexpr unsigned cpuJammedRows = 4;
inline constexpr unsigned mostCpuJammedInstructions = 2048;

} // namespace offramp::tuning
