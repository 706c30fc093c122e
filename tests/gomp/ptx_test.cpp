// What the runtime reads from GCC's PTX, what it changes there, and how it paces a kernel.
#include "entry/gomp/argument_uses.h"
#include "entry/gomp/gang_pacer.h"
#include "entry/gomp/sum_reductions.h"

#include <gmock/gmock.h>

namespace offramp::gomp {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Of a kernel that has entry 1 in %r2.
ArgumentUses usesOf(const std::string &body) {
  return ArgumentUses(".reg .u64 %r2;\nld.param.u64 %ar0,[%in_ar0];\nmov.u64 %r1,%ar0;\n"
                      "@ %r9 ld.u64 %r2,[%r1+8];\n" +
                      body);
}

TEST(ArgumentUses, LoadsAndBroadcastsAreNoWrites) {
  EXPECT_FALSE(usesOf("mov.b64 {%r3,%r4},%r2;\nshfl.sync.idx.b32 %r3,%r3,0,31,0xffffffff;\n"
                      "mov.b64 %r2,{%r3,%r4};\ncvta.shared.u64 %r5,__oacc_bcast;\n"
                      "st.u64 [%r5+8],%r2;\nld.u32 %r6,[%r2];\nst.u32 [%r20],%r6;\n")
                   .mayWrite(1));
}

TEST(ArgumentUses, AnyOtherUseIsAWriteOfThatEntryAlone) {
  for (const char *use :
       {"st.u32 [%r2+4],%r6;", "@!%r9 atom.add.u32 %r7,[%r2],1;", "add.u64 %r7,%r2,8;",
        "st.param.u64 [%out_arg1],%r2;", "$L1:\nst.u32 [%r8],%r6;\nmov.u64 %r8,%r2;\nbra $L1;"}) {
    EXPECT_TRUE(usesOf(use).mayWrite(1)) << use;
    EXPECT_FALSE(usesOf(use).mayWrite(0)) << use;
  }
}

TEST(ArgumentUses, FollowsAPointerThatAnEntryLeadsTo) {
  EXPECT_FALSE(usesOf("ld.u64 %r3,[%r2];\nld.u32 %r4,[%r3];").mayWriteThrough(1));
  ArgumentUses uses = usesOf("ld.u64 %r3,[%r2];\nst.u32 [%r3],%r4;");
  EXPECT_FALSE(uses.mayWrite(1));
  EXPECT_TRUE(uses.mayWriteThrough(1));
}

TEST(ArgumentUses, ARegisterMayHoldEitherOfTwoEntries) {
  ArgumentUses uses = usesOf("ld.u64 %r2,[%r1+16];\nst.u32 [%r2],%r4;");
  EXPECT_TRUE(uses.mayWrite(1));
  EXPECT_TRUE(uses.mayWrite(2));
}

TEST(ArgumentUses, AssumesTheWorstOfCodeItCannotFollow) {
  EXPECT_TRUE(ArgumentUses("").mayWrite(5));
  EXPECT_TRUE(usesOf("st.u64 [%frame],%ar0;").mayWrite(5));
  EXPECT_TRUE(usesOf("ld.u32 %r3,[%r1+4];").mayWrite(5));
  EXPECT_TRUE(usesOf("ld.u32 %r3,[%r2]; st.u32 [%r2],0;").mayWrite(1));
}

std::string loop(const std::string &start, const std::string &operation) {
  return "\n.version 6.0\n.target sm_35\n" + start +
         "\nbra $L2;\n$L1:\nmov.u64 %r1,%r5;\n$L2:\nmov.b64 %r2,%r1;\n" + operation +
         " %r3,%r9,%r2;\nmov.b64 %r4,%r3;\natom.cas.b64 %r5,[%r8],%r1,%r4;\n"
         "setp.ne.u64 %r6,%r1,%r5;\n@ %r6 bra $L1;\n";
}

TEST(SumReductions, BecomeAtomicAdditionsOnATargetThatHasThem) {
  std::string ptx = withAtomicSums(loop("mov.u64 %r1,0;", "add.f64"));
  EXPECT_THAT(ptx, HasSubstr("atom.add.f64 %r2,[%r8],%r9;"));
  EXPECT_THAT(ptx, HasSubstr(".target sm_60"));
  EXPECT_THAT(ptx, Not(HasSubstr("sm_35")));
}

TEST(SumReductions, OtherLoopsStayAsTheyAre) {
  for (const std::string &ptx :
       {loop("mov.u64 %r1,0;", "mul.f64"), loop("ld.u64 %r1,[%r8];", "add.f64")})
    EXPECT_EQ(withAtomicSums(ptx), ptx);
}

TEST(GangPacer, GivesFewGangsOnlyWhileTheyPay) {
  using namespace std::chrono_literals;
  GangPacer pacer;
  auto run = [&](int launches, std::chrono::nanoseconds time) {
    while (launches-- > 0) pacer.note(pacer.wantsFew(), time);
    return pacer.wantsFew();
  };
  EXPECT_FALSE(run(100, 1ms));
  EXPECT_TRUE(run(8, 20us));
  EXPECT_TRUE(run(1000, 15us));
  EXPECT_FALSE(run(2, 1ms));
  EXPECT_FALSE(run(8, 20us));
  EXPECT_TRUE(run(24, 20us));
}

} // namespace
} // namespace offramp::gomp
