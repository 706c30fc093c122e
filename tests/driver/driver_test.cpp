#include "driver/clang_command.h"
#include "driver/process.h"
#include "driver/usage_error.h"

#include <gmock/gmock.h>

#include <fstream>

namespace offramp::driver {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Request parse(std::string_view line) { return parseRequest(splitResponseFile(line)); }
bool links(std::string_view line) { return linksProgram(splitResponseFile(line)); }

Arguments clang(std::string_view line, const std::string &prefix = "/opt/offramp") {
  Request request = parse(line);
  return clangArguments(request, prefix);
}

std::string refusal(std::string_view line) {
  try {
    clang(line);
  } catch (const UsageError &error) {
    return error.what();
  }
  return "accepted";
}

TEST(Flags, ThoseOfTheCompilerPassThroughInOrder) {
  const char *line = "-O2 -MD -MP -MF a.d -MT -acc -Xclang -fopenacc -o -fast a.c -lm";
  EXPECT_EQ(parse(line).rest, splitResponseFile(line));
  EXPECT_FALSE(parse(line).vendorHabits);
}

TEST(Flags, OnlyTheVendorSpellingsAskForVendorHabits) {
  EXPECT_TRUE(parse("-acc").vendorHabits);
  EXPECT_TRUE(parse("-ta=tesla").vendorHabits);
  EXPECT_FALSE(parse("-fopenacc").vendorHabits);
  EXPECT_THAT(parse("-fopenacc -foffload=nvptx-none -foffload-options=-lm").rest, IsEmpty());
}

TEST(Flags, OneTypeSetsTheDefaultDeviceAndSeveralLeaveItOpen) {
  EXPECT_EQ(parse("-acc=multicore").defaultDevice, "multicore");
  EXPECT_EQ(parse("-ta=host").defaultDevice, "host");
  EXPECT_EQ(parse("'-acc= MultiCore ' -acc").defaultDevice, "multicore");
  EXPECT_EQ(parse("-acc=multicore,host").defaultDevice, "multicore");
  EXPECT_EQ(parse("-acc=gpu,multicore").defaultDevice, "");
  EXPECT_EQ(parse("-acc=multicore -acc=gpu").defaultDevice, "");
  EXPECT_EQ(parse("-foffload=disable").defaultDevice, "host");
}

TEST(Flags, MachineCodeIsForEachArchitectureThatAToolkitKnows) {
  EXPECT_THAT(
      clang("-ta=tesla:cc90,cc80,cuda12.1"),
      testing::IsSupersetOf({"-fplugin-arg-offramp-cubin=80", "-fplugin-arg-offramp-cubin=90"}));
  EXPECT_THAT(clang("-gpu=cc70"), Contains("-fplugin-arg-offramp-native=70"));
  EXPECT_THAT(clang("-gpu=cc35,ccall"), Not(Contains(HasSubstr("cubin"))));
}

TEST(Flags, VendorFlagsBecomeTheUsualOnes) {
  EXPECT_THAT(parse("-fast -mp -tp zen3 -gpu=nofma --c++17 -Kieee").rest,
              ElementsAre("-O3", "-fopenmp", "-march=znver3", "-ffp-contract=off", "-std=gnu++17"));
  EXPECT_THAT(clang("a.c -cudalib=cublas"), testing::IsSupersetOf({"-lcublas", "-lcudart"}));
}

TEST(Flags, TheReportIsForAccelOrEverything) {
  for (const char *flag : {"-Minfo", "-Minfo=accel", "-Minfo=ccff,all"})
    EXPECT_TRUE(parse(flag).report) << flag;
  EXPECT_FALSE(parse("-Minfo=inline").report);
  EXPECT_THAT(parse("-Minfo=inline,acel").warnings, ElementsAre(HasSubstr("mean -Minfo=accel")));
}

TEST(Flags, AHintWithNoEffectGetsAWarning) {
  EXPECT_THAT(parse("-gpu=maxregcount:64 -Minline").warnings,
              ElementsAre(HasSubstr("-gpu=maxregcount:64"), HasSubstr("-Minline")));
  EXPECT_THAT(parse("-Minline -w").warnings, IsEmpty());
  EXPECT_TRUE(parse("-Msafeptr").safePointers);
  EXPECT_FALSE(parse("-Msafeptr=local").safePointers);
}

TEST(Flags, OneThatCannotChangeAResultIsNeverFatal) {
  EXPECT_EQ(parse("-ta:multicore").defaultDevice, "multicore");
  EXPECT_EQ(parse("-ta:tesla:cc80,nollvm -target=gpu").architectures, std::set{80U});
  EXPECT_THAT(parse("-tp=haswell-64 -Mnorpath --display_error_number -soname a.so").rest,
              ElementsAre("-march=haswell", "-Wl,-soname,a.so"));
  EXPECT_THAT(parse("-Mnovelty=3").warnings, ElementsAre(HasSubstr("-Mnovelty=3")));
}

TEST(Flags, TheLastKindOfMemoryHolds) {
  EXPECT_EQ(parse("-ta=tesla:managed").memory, Request::Memory::Managed);
  EXPECT_EQ(parse("-gpu=managed -gpu=cc80,mem:unified:nomanagedalloc").memory,
            Request::Memory::Unified);
  EXPECT_EQ(parseRequest({"-stdpar"}, Flang).memory, Request::Memory::Managed);
  EXPECT_EQ(parseRequest({"-gpu=mem:separate", "-stdpar"}, Flang).memory,
            Request::Memory::Separate);
}

TEST(Flags, EachCompilerHasItsOwnRows) {
  const Arguments line = {"-Mpreprocess", "-Mrecursive", "-module", "a b"};
  EXPECT_THAT(parseRequest(line, Flang).rest, ElementsAre("-cpp", "-J", "a b"));
  EXPECT_THAT(parseRequest(line, Gfortran).rest, ElementsAre("-cpp", "-frecursive", "-J", "a b"));
  EXPECT_THAT(parse("-Mpreprocess").rest, IsEmpty());
}

TEST(Flags, AChangeOfMeaningIsRefused) {
  for (const char *flag : {"-acc=sync", "-mp=gpu", "-stdpar", "-Mfcon", "-gpu=deepcopy"})
    EXPECT_THAT(refusal(flag), HasSubstr("is not supported"));
  EXPECT_THAT(refusal("-static a.c"), HasSubstr("leave out -static"));
}

TEST(Flags, AnUnknownValueGetsTheChoices) {
  EXPECT_THAT(refusal("-acc=gpus"), HasSubstr("multicore"));
  EXPECT_THAT(refusal("-gpu=cc99999999999"), HasSubstr("cc90"));
  EXPECT_THAT(refusal("-cudalib=blas"), HasSubstr("cublas"));
  EXPECT_THAT(refusal("--offramp-kep"), HasSubstr("--offramp-help"));
}

TEST(Command, WithoutOpenAccThereIsNoPlugin) {
  EXPECT_THAT(clang("-acc -noacc a.c"), Not(Contains(HasSubstr("plugin"))));
  EXPECT_THAT(clang("-noacc a.c"), Not(Contains(HasSubstr("_OPENACC"))));
}

TEST(Command, PreprocessedOutputKeepsTheMacrosOfDirectives) {
  EXPECT_THAT(clang("-E a.c"), Contains("-dD"));
  EXPECT_THAT(clang("-save-temps=obj a.c"), Contains("-dD"));
  EXPECT_THAT(clang("-E -P a.c"), Not(Contains("-dD")));
}

TEST(Command, AStandardPrefixKeepsTheOrderOfHeaders) {
  EXPECT_THAT(clang("a.c"), Contains("/opt/offramp/include"));
  EXPECT_THAT(clang("a.c", "/usr"), Not(Contains("-isystem")));
}

TEST(Command, OnlyALinkTakesTheRuntime) {
  for (const char *line : {"a.c", "a.o -shared -o a.so", "-x c -", "-x c a.h", "-l main"})
    EXPECT_TRUE(links(line)) << line;
  for (const char *line : {"-c a.c", "-E a.c", "-MM a.c", "-v", "--version", "-r a.o", "-I a -v",
                           "a.h -o a.pch", "-x c++-header a.cpp", "-xc-header a.c"})
    EXPECT_FALSE(links(line)) << line;
}

TEST(ResponseFile, TakesQuotesEscapesCrlfAndAByteOrderMark) {
  EXPECT_THAT(splitResponseFile("\xEF\xBB\xBF-acc\r\n\"a b.c\" 'it\\'s' c\\ d \"\"\r\n"),
              ElementsAre("-acc", "a b.c", "it's", "c d", ""));
}

TEST(ResponseFile, NestsButMayNotIncludeItself) {
  std::string outer = testing::TempDir() + "offramp-" + std::to_string(getpid());
  std::string inner = outer + "-inner";
  std::ofstream(outer) << "a @" << inner << " c";
  std::ofstream(inner) << "b";
  EXPECT_THAT(expandResponseFiles({"@" + outer, "@/no/file"}),
              ElementsAre("a", "b", "c", "@/no/file"));
  std::ofstream(inner) << "@" << outer;
  EXPECT_THROW(expandResponseFiles({"@" + outer}), UsageError);
  std::remove(outer.c_str());
  std::remove(inner.c_str());
}

TEST(Process, GivesTheStatusAndOutputAndUsesNoShell) {
  std::string output;
  EXPECT_EQ(run({"echo", "$HOME;*"}, &output), 0);
  EXPECT_EQ(output, "$HOME;*\n");
  EXPECT_EQ(run({"false"}), 1);
  EXPECT_THROW(run({"/no/program"}), UsageError);
}

} // namespace
} // namespace offramp::driver
