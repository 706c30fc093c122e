#include "core/program/disk_cache.h"
#include "scratch_directory.h"

#include <csignal>
#include <fstream>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace gpucontext;
namespace fs = std::filesystem;

namespace {

class DiskCacheTest : public testing::Test {
protected:
  std::string entry() const {
    std::ifstream file(directory.files().at(0));
    return {std::istreambuf_iterator<char>(file), {}};
  }
  void setEntry(const std::string &bytes) const { std::ofstream(directory.files().at(0)) << bytes; }

  ScratchDirectory directory;
  DiskCache cache{directory.path.c_str()};
  const Digest key = digestOf({"source"});
  const std::string binary = "machine code";
};

template <class Body> pid_t inChild(const Body &body) {
  const pid_t child = fork();
  if (child == 0) _exit(body() ? 0 : 1);
  return child;
}

bool succeeded(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

} // namespace

TEST_F(DiskCacheTest, KeysTellPartsApart) {
  EXPECT_NE(digestOf({"ab", "c"}), digestOf({"a", "bc"}));
  cache.store(key, binary);
  EXPECT_EQ(cache.load(key), binary);
  EXPECT_FALSE(cache.load(digestOf({"other"})));
}

// The first bytes are the format's version, so this covers an upgrade too.
TEST_F(DiskCacheTest, MissesAfterEveryTruncationAndEveryAlteredByte) {
  cache.store(key, binary);
  const std::string whole = entry();
  for (size_t at = 0; at < whole.size(); ++at) {
    setEntry(whole.substr(0, at));
    EXPECT_FALSE(cache.load(key)) << at;
    std::string altered = whole;
    altered[at] ^= 1;
    setEntry(altered);
    EXPECT_FALSE(cache.load(key)) << at;
  }
  cache.store(key, binary);
  EXPECT_EQ(cache.load(key), binary);
}

TEST_F(DiskCacheTest, IsPrivateAndDistrustsWhatOthersCouldWrite) {
  const fs::path nested = directory.path + "/a/b";
  const DiskCache inner(nested.c_str());
  inner.store(key, binary);
  const fs::path file = *fs::directory_iterator(nested);
  EXPECT_EQ(fs::status(nested).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  for (const fs::path &path : {nested, file}) {
    fs::permissions(path, fs::perms::group_write, fs::perm_options::add);
    EXPECT_FALSE(inner.load(key));
    fs::permissions(path, fs::perms::group_write, fs::perm_options::remove);
    if (chown(path.c_str(), geteuid() + 1, -1) == 0) { // only root can
      EXPECT_FALSE(inner.load(key));
      ASSERT_EQ(chown(path.c_str(), geteuid(), -1), 0);
    }
    EXPECT_EQ(inner.load(key), binary);
  }
  fs::rename(file, nested / "moved");
  fs::create_symlink(nested / "moved", file);
  EXPECT_FALSE(inner.load(key));
}

TEST_F(DiskCacheTest, DropsWhatWasUsedLongestAgoAndNothingElse) {
  const DiskCache tight(directory.path.c_str(), 2500);
  const std::string large(1000, 'x');
  std::ofstream(directory.path + "/notes.txt") << large << large << large;
  std::ofstream(directory.path + "/killed.gpuctx-part") << large;
  tight.store({1, 1}, large);
  tight.store({2, 2}, large);
  for (const fs::path &file : directory.files())
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(2));
  EXPECT_TRUE(tight.load({1, 1}));
  tight.store({3, 3}, large);
  EXPECT_TRUE(tight.load({1, 1}) && tight.load({3, 3}));
  EXPECT_FALSE(tight.load({2, 2}));
  EXPECT_TRUE(fs::exists(directory.path + "/notes.txt"));
  EXPECT_EQ(directory.files().size(), 3U);
}

TEST_F(DiskCacheTest, DoesWithoutAPlaceToWrite) {
  std::ofstream(directory.path + "/file") << "not a directory";
  for (const std::string &path : {directory.path + "/file/cache", std::string()}) {
    const DiskCache unusable(path.c_str());
    unusable.store(key, binary);
    EXPECT_FALSE(unusable.load(key));
  }
  EXPECT_TRUE(succeeded(inChild([&] {
    unsetenv("OFFRAMP_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    setenv("HOME", (directory.path + "/missing").c_str(), 1);
    DiskCache(nullptr).store(key, binary);
    const rlimit noSpace{50, 50};
    setrlimit(RLIMIT_FSIZE, &noSpace);
    cache.store(key, binary);
    return directory.files().size() == 1;
  })));
}

TEST_F(DiskCacheTest, TakesItsPlaceFromTheSettingAsPeopleTypeIt) {
  EXPECT_TRUE(succeeded(inChild([&] {
    setenv("OFFRAMP_CACHE_DIR", (" " + directory.path + "\r").c_str(), 1);
    DiskCache(nullptr).store(key, binary);
    setenv("OFFRAMP_CACHE_DIR", "", 1);
    setenv("XDG_CACHE_HOME", directory.path.c_str(), 1);
    DiskCache(nullptr).store(key, "other");
    return cache.load(key) == binary &&
           DiskCache((directory.path + "/offramp").c_str()).load(key) == "other";
  })));
}

TEST_F(DiskCacheTest, Serves64RanksAtOnceWhileAWriterIsKilled) {
  const std::string large(200'000, 'k');
  const DiskCache fresh((directory.path + "/fresh").c_str());
  const pid_t victim = inChild([&] {
    for (int round = 0; round < 100'000; ++round) fresh.store(key, large);
    return false;
  });
  std::vector<pid_t> ranks(64);
  for (pid_t &rank : ranks) {
    rank = inChild([&] {
      const std::optional<std::string> found = fresh.load(key);
      if (!found) fresh.store(key, large);
      return found.value_or(large) == large && fresh.load(key) == large;
    });
    if (&rank == &ranks[32]) kill(victim, SIGKILL);
  }
  for (const pid_t rank : ranks) EXPECT_TRUE(succeeded(rank));
  EXPECT_FALSE(succeeded(victim));
}
