// The constants of the cost model and of the search for schedules. The rates are those of an H100
// SXM, for one multiprocessor. benchmarks/kinds has workloads on both sides of each threshold.
#pragma once

#include <cstdint>

namespace offramp::tuning {

// ---- The machine ----

inline constexpr unsigned warpSize = 32;
inline constexpr unsigned usualGangThreads = 256;
inline constexpr int64_t sectorBytes = 32;
inline constexpr int64_t lineBytes = 128;
inline constexpr int64_t wideAccessBytes = 16;
inline constexpr double instructionsPerCycle = 4;
/// 3.0 TB/s and 5.5 TB/s, over 132 multiprocessors at 1.75 GHz.
inline constexpr double memoryBytesPerCycle = 13;
inline constexpr double level2BytesPerCycle = 24;
/// The loads that must be on their way for memory to run at that rate, if nothing is stored. With
/// 16 KiB, a float saxpy took 1.48 of its floor, and with 32 KiB 1.15.
inline constexpr double bytesInFlight = 38 << 10;
/// What a line of the first-level cache costs, in accesses to shared memory. A 7 x 7 convolution
/// took 311 us from the cache and 260 us from a staged tile.
inline constexpr double cachedLineCost = 1.4;
/// A gang that takes `n` neighbours in a row is slower by `shortRow / n + n / usualRow`: memory
/// likes long runs, and a row's last gang is ragged. Four 3-D stencils were 5 to 8% faster with 128
/// lanes than with 32.
inline constexpr double shortRow = 2.5;
inline constexpr double usualRow = 4096;
/// Iterations that lie a row of lanes apart need addresses of their own. A five-point stencil took
/// 330 us with a jam of 2 x 2, and 309 us with 1 x 4.
inline constexpr double spreadJamPrice = 0.015;
/// Stores in runs of `n` bytes are slower by this over `n`. A tridiagonal solver took 1,950, 1,266
/// and 1,044 us with runs of 128, 256 and 512.
inline constexpr double shortStoredRun = 128;
inline constexpr unsigned registerFile = 64 << 10;
inline constexpr unsigned residentThreads = 2048;
inline constexpr unsigned residentGangs = 32;
inline constexpr uint64_t sharedMemoryBytes = 200 << 10;
/// Fewer threads than this cannot hide the latency of arithmetic.
inline constexpr double busyThreads = 384;

// ---- What is assumed where the code does not say ----

inline constexpr double usualSize = 1009;
inline constexpr double usualTripCount = 1000;
inline constexpr double usualNestedTripCount = 32;
/// The bytes between the elements that neighbouring lanes gather.
inline constexpr double usualGatherStride = 48;

// ---- Instructions ----

inline constexpr unsigned divisionCost = 8;
inline constexpr unsigned mathsCost = 40;
/// To find a thread's place in the launch.
inline constexpr double threadCost = 40;
/// To take one more loop's iteration number out of a collapsed one.
inline constexpr double decodingCost = 20;
inline constexpr double stagedCellCost = 7;
inline constexpr double barrierCost = 30;
/// To combine one value across the lanes of a worker.
inline constexpr double laneReductionCost = 25;
inline constexpr unsigned baseRegisters = 20;
inline constexpr unsigned mostRegisters = 200;
/// In a sequential loop, each row that a thread walks beyond these takes two registers. A stencil
/// with 24 rows took 2,976 us while it spilled.
inline constexpr double freeRows = 12;
/// For a window of up to this many words, ptxas fits the rows that a jam shares into the registers
/// for loads in flight. With 9 x 9 doubles and a jam of 16, it spilled 1,620 bytes.
inline constexpr double smallWindowWords = 56;
/// The loads of a record's fields move together, which keeps this share of a jam's in registers. A
/// blur of three channels took 1,400 us with 162 loads, as it spilled, and 400 us with 90.
inline constexpr double liveRecordShare = 0.6;

// ---- Limits of the transformations ----

/// A loop of constant length is unrolled completely within these.
inline constexpr uint64_t mostUnrolledIterations = 40;
inline constexpr uint64_t mostUnrolledInstructions = 1600;
/// It may have so many times the instructions if that takes a private array of up to this size out
/// of memory. Most of them compute subscripts, and vanish.
inline constexpr uint64_t unrollingForPrivates = 4;
inline constexpr uint64_t mostPrivateBytesInRegisters = 512;
/// A window that slides with the nest may be larger, as only an unrolled one shares its loads.
inline constexpr uint64_t mostWindowTaps = 256;
inline constexpr uint64_t mostWindowInstructions = 4800;
inline constexpr unsigned mostJammedIterations = 64;
inline constexpr unsigned mostJammedInstructions = 4000;
/// OpenCL promises 32 KiB, and a reduction may need 4.
inline constexpr uint64_t mostGangArrayBytes = 27 << 10;
inline constexpr uint64_t mostStagedBytes = 40 << 10;
inline constexpr unsigned mostStagedCellsPerThread = 64;
/// Of a sequential loop that is staged in chunks.
inline constexpr unsigned chunkUnroll = 8;
/// The iterations whose loads a thread may take ahead, and the registers for those.
inline constexpr unsigned mostPrefetched = 32;
inline constexpr unsigned usualPrefetched = 8;
inline constexpr unsigned mostPrefetchedWords = 128;
/// A GPU privatises more counters than this only in a long loop.
inline constexpr uint64_t histogramBytes = 16 << 10;
/// A short loop has that much room for each of its arrays of counters, up to this many.
inline constexpr uint64_t mostSmallHistograms = 3;
/// Private arrays within these bounds, for one thread, live in shared memory.
inline constexpr uint64_t leastSharedPrivateBytes = 256;
inline constexpr uint64_t mostSharedPrivateBytes = 1536;

// ---- The choice ----

/// The share of the time that each doubling of a jam must save.
inline constexpr double jamPrice = 0.015;
/// The same for each branch, as jammed iterations do not overlap across one. A body with twelve
/// divisions took 433 us alone and 570 us jammed by 2.
inline constexpr double branchJamPrice = 0.02;
/// Staging must promise at most this share of the time without it.
inline constexpr double stagingGain = 0.94;
/// The same for splitting the interior from the boundary. The model does not count what irregular
/// subscripts cost: a periodic stencil that it rated equal took 321 us whole and 246 us split.
inline constexpr double interiorGain = 1.05;
/// A launch splits only if the interior is this many times as large as the boundary.
inline constexpr uint64_t leastInteriorRatio = 6;
/// A `cache` directive is obeyed up to this multiple of the time.
inline constexpr double cacheLoss = 1.6;
/// Inner loops leave their lanes only for this share of the time.
inline constexpr double threadGain = 0.85;
/// The lanes of an inner loop jam no further than this. Pair forces took 277 us with 38 registers
/// and 310 us with 85.
inline constexpr unsigned mostInnerRegisters = 48;
/// A launch jams iterations only if each multiprocessor then still has this many threads.
inline constexpr uint64_t leastJammedThreads = 512;
inline constexpr uint64_t leastThreadsInPlaceOfLanes = 256;
/// Loops that store stay in one thread for up to this many iterations in all, and those that only
/// load for up to a line of the cache. Six floats took 167 us so, and 342 in lanes; 14 doubles 280
/// and 830.
inline constexpr uint64_t mostTermsInThread = 10;
/// With fewer threads than this on a multiprocessor, each takes its loads far ahead.
inline constexpr uint64_t mostThreadsForPrefetching = 640;
/// A jam that needs more registers gets a variant of its own, as they would slow other launches.
inline constexpr unsigned mostAdaptiveRegisters = 64;
/// Several sums for each result take lanes across memory only if the results are this few for a
/// multiprocessor, and the sums this long. These have not been fitted on a GPU.
inline constexpr uint64_t mostResultsForLanes = 64;
inline constexpr uint64_t leastTermsForLanes = 2048;
/// Sums are split among gangs if they would otherwise give a multiprocessor fewer threads.
inline constexpr uint64_t leastThreadsForColumns = 1024;
inline constexpr uint64_t leastGangsForRows = 4;
/// The terms that make another thread worth its share of the combining.
inline constexpr uint64_t leastTermsPerThread = 16;

// ---- CPUs ----

inline constexpr int64_t cpuLineBytes = 64;
inline constexpr unsigned cpuJammedRows = 4;
/// A gang with this many jams takes only whole ones, although some gangs then get fewer.
inline constexpr uint64_t leastJamsForRounding = 4;
inline constexpr unsigned mostCpuJammedInstructions = 2048;

} // namespace offramp::tuning
