#include "base/error.h"
#include "base/settings.h"
#include "compute/code_objects.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <random>

namespace offramp {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Settings parse(const std::map<std::string, std::string> &variables, bool privileged = false) {
  return parseSettings({[&](const char *name) {
                          auto found = variables.find(name);
                          return found == variables.end() ? nullptr : found->second.c_str();
                        },
                        privileged});
}

TEST(Settings, TakeAnyCaseSpacesAndATrailingReturn) {
  Settings settings = parse({{"ACC_DEVICE_TYPE", "  OpenCL\r"},
                             {"ACC_DEVICE_NUM", " 2 \r"},
                             {"OFFRAMP_LOG", "Launch , WAIT\r"},
                             {"OFFRAMP_PROFILE", "On"},
                             {"OFFRAMP_CHECK", "ALL"},
                             {"OFFRAMP_TRACE", " My Trace.json\r"},
                             {"ACC_PROFLIB", "a b.so; c.so;"}});
  EXPECT_EQ(settings.deviceType, acc_device_opencl);
  EXPECT_EQ(settings.deviceNumber, 2);
  EXPECT_EQ(settings.log, LogLaunch | LogWait);
  EXPECT_TRUE(settings.profile);
  EXPECT_EQ(settings.checks, CheckStale | CheckBounds | CheckCompare | CheckLeaks);
  EXPECT_EQ(settings.traceFile, "My Trace.json");
  EXPECT_THAT(settings.toolLibraries, ElementsAre("a b.so", "c.so"));
}

TEST(Settings, BlankMeansUnset) {
  Settings settings =
      parse({{"ACC_DEVICE_TYPE", ""}, {"ACC_DEVICE_NUM", " \r"}, {"OFFRAMP_MEMORY_LIMIT", ""}});
  EXPECT_EQ(settings.deviceType, acc_device_default);
  EXPECT_FALSE(settings.deviceNumber);
  EXPECT_EQ(settings.memoryLimit, 0U);
}

TEST(Settings, SizesHaveBinaryUnits) {
  for (auto [text, bytes] : std::map<std::string, uint64_t>{{"512M", 512 << 20},
                                                            {"2 GiB", 1ULL << 31},
                                                            {"1.5kb", 1536},
                                                            {"4096", 4096},
                                                            {"7 B", 7},
                                                            {"1t", 1ULL << 40}})
    EXPECT_EQ(parse({{"OFFRAMP_MEMORY_LIMIT", text}}).memoryLimit, bytes) << text;
}

TEST(Settings, ABadValueIsRefusedWithItsNameAndTheChoices) {
  for (auto [name, value, choices] : std::vector<std::array<std::string, 3>>{
           {"ACC_DEVICE_TYPE", "gpu", "nvidia, opencl, multicore"},
           {"ACC_DEVICE_NUM", "-1", "auto"},
           {"ACC_DEVICE_NUM", "99999999999", "auto"},
           {"ACC_NUM_CORES", "0", "1 to 4096"},
           {"OFFRAMP_MEMORY_LIMIT", "2 GiBs", "512M"},
           {"OFFRAMP_MEMORY_LIMIT", "-1G", "512M"},
           {"OFFRAMP_MEMORY_LIMIT", "1e30", "512M"},
           {"OFFRAMP_MEMORY_LIMIT", "nan", "512M"},
           {"OFFRAMP_LOG", "launch,lunch", "launch, data, wait and alloc"},
           {"OFFRAMP_CHECK", "races", "stale, bounds, compare and leaks"},
           {"OFFRAMP_PROFILE", "maybe", "1 or 0"},
           {"OFFRAMP_TOLERANCE", "1e-6x", "relative"},
           {"NV_ACC_NOTIFY", "launch", "sum of 1"}}) {
    std::map<std::string, std::string> variables{{name, value}};
    EXPECT_THAT([&] { parse(variables); },
                ThrowsMessage<Error>(AllOf(HasSubstr(name), HasSubstr(value), HasSubstr(choices))));
  }
}

TEST(Settings, NvidiasNamesMapOntoOursWhichComeFirst) {
  EXPECT_EQ(parse({{"NVCOMPILER_ACC_NOTIFY", "3"}}).log, LogLaunch | LogData);
  EXPECT_EQ(parse({{"NV_ACC_NOTIFY", "24"}}).log, LogWait | LogAlloc);
  EXPECT_EQ(parse({{"NV_ACC_NOTIFY", "31"}, {"OFFRAMP_LOG", "wait"}}).log, LogWait);
  EXPECT_TRUE(parse({{"NVCOMPILER_ACC_TIME", "1"}}).profile);
  EXPECT_FALSE(parse({{"NV_ACC_TIME", "1"}, {"OFFRAMP_PROFILE", "0"}}).profile);
}

TEST(Settings, AutoTakesTheLocalRankOfEachLauncher) {
  for (const char *name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"})
    EXPECT_EQ(parse({{"ACC_DEVICE_NUM", "Auto"}, {name, "3"}}).localRank, 3) << name;
  EXPECT_EQ(parse({{"ACC_DEVICE_NUM", "auto"}}).localRank, 0);
  EXPECT_EQ(parse({{"ACC_DEVICE_NUM", "auto"}, {"SLURM_LOCALID", "0"}, {"MPI_LOCALRANKID", "2"}})
                .localRank,
            2);
}

TEST(Settings, ASetUidProgramLoadsNoCodeAndWritesNoFile) {
  Settings settings = parse({{"ACC_PROFLIB", "tool.so"},
                             {"OFFRAMP_TRACE", "out.json"},
                             {"NVTX_INJECTION64_PATH", "tool.so"},
                             {"OFFRAMP_LOG", "data"}},
                            true);
  EXPECT_TRUE(settings.toolLibraries.empty());
  EXPECT_TRUE(settings.traceFile.empty());
  EXPECT_FALSE(settings.nvtx);
  EXPECT_EQ(settings.log, LogData);
}

std::string randomText(std::mt19937 &random, const std::vector<std::string> &pieces) {
  std::string text;
  for (auto count = random() % 7; count > 0; --count)
    text += random() % 4 ? pieces[random() % pieces.size()]
                         : std::string(1, static_cast<char>(1 + random() % 255));
  return text;
}

TEST(Settings, RandomTextIsTakenWithinBoundsOrRefusedByName) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  std::vector<std::string> pieces = {
      "0",  "1", "9999999999", "-",   ".",    "e",   "k",      "G",     "i",    "B",   " ",
      "\r", ",", ";",          "all", "auto", "inf", "launch", "stale", "host", "%s%n"};
  for (int round = 0; round < 2000; ++round)
    for (const char *name : {"ACC_DEVICE_TYPE", "ACC_DEVICE_NUM", "ACC_NUM_CORES", "ACC_PROFLIB",
                             "OFFRAMP_LOG", "OFFRAMP_CHECK", "OFFRAMP_PROFILE",
                             "OFFRAMP_MEMORY_LIMIT", "OFFRAMP_TOLERANCE", "NV_ACC_NOTIFY"}) {
      try {
        Settings settings = parse({{name, randomText(random, pieces)}});
        ASSERT_TRUE(settings.deviceNumber.value_or(0) >= 0 && settings.cores <= 4096 &&
                    settings.log < 16 && settings.checks < 16 &&
                    settings.memoryLimit < 1ULL << 63 && settings.tolerance.value_or(0) < 1);
      } catch (const Error &error) {
        ASSERT_THAT(error.what(), HasSubstr(name));
      }
    }
}

TEST(HopperPtx, SwitchesOnItsLinesAndRaisesTheTarget) {
  EXPECT_EQ(ptxForHopper(".target sm_75, debug\n//@sm_90 a;\n b; //@sm_90 c"),
            ".target sm_90, debug\na;\n b; //@sm_90 c");
  EXPECT_EQ(ptxForHopper(".target sm_100\n"), ".target sm_100\n");
}

TEST(HopperPtx, RandomTextKeepsItsLines) {
  std::mt19937 random(2); // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 5000; ++round) {
    std::string text = randomText(random, {"\n", ".target sm_", "7", "75", "//@sm_90 ", "//@sm_9"});
    ASSERT_EQ(std::ranges::count(ptxForHopper(text), '\n'), std::ranges::count(text, '\n'));
  }
}

} // namespace
} // namespace offramp
