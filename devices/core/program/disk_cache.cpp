#include "core/program/disk_cache.h"

#include "core/support/error.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cinttypes>
#include <cstdlib>
#include <ctime>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace gpucontext {
namespace {

constexpr std::array<char, 8> magic = {'g', 'p', 'u', 'c', 't', 'x', '0', '1'}; // and version
constexpr std::string_view entrySuffix = ".gpuctx", partSuffix = ".gpuctx-part";
constexpr time_t abandonedSeconds = 3600;
constexpr std::chrono::seconds longestWaitForBuild{120};

struct Header {
  std::array<char, 8> magic;
  Digest key;
  Digest checksum;
};

class File {
public:
  explicit File(int descriptor) : descriptor(descriptor) {}
  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File() {
    if (descriptor >= 0) close(descriptor);
  }

  /// Its status, if it is open, of this type, and ours alone to write.
  std::optional<struct stat> trusted(mode_t type) const {
    struct stat status{};
    if (descriptor < 0 || fstat(descriptor, &status) != 0 || (status.st_mode & S_IFMT) != type ||
        status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH))
      return std::nullopt;
    return status;
  }
  bool read(void *to, size_t size) const {
    return ::read(descriptor, to, size) == static_cast<ssize_t>(size);
  }
  bool write(const void *from, size_t size) const {
    return ::write(descriptor, from, size) == static_cast<ssize_t>(size);
  }

  const int descriptor;
};

std::string setting(const char *name) {
  const char *value = std::getenv(name);
  const std::string text = value ? value : "";
  constexpr const char *blanks = " \t\r\n";
  const size_t first = text.find_first_not_of(blanks);
  return first == std::string::npos ? ""
                                    : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string usualDirectory() {
  if (getauxval(AT_SECURE)) return "";
  if (std::string chosen = setting("OFFRAMP_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const std::string caches = setting("XDG_CACHE_HOME"); caches.starts_with('/'))
    return caches + "/offramp";
  const std::string home = setting("HOME");
  return access(home.c_str(), F_OK) == 0 ? home + "/.cache/offramp" : "";
}

int openDirectory(const std::string &path) {
  return open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void makePrivateDirectories(const std::string &path) {
  for (size_t end = 0; end != std::string::npos;) {
    end = path.find('/', end + 1);
    mkdir(path.substr(0, end).c_str(), S_IRWXU);
  }
}

std::string nameOf(const Digest &key, std::string_view suffix) {
  return format("%016" PRIx64 "%016" PRIx64, key[0], key[1]).append(suffix);
}

// Drops the entries that were used longest ago, and what killed writers left behind.
void evict(const File &folder, uint64_t capacity) {
  struct Entry {
    std::pair<time_t, long> used;
    uint64_t size;
    std::string name;
  };
  std::vector<Entry> entries;
  const int descriptor = openat(folder.descriptor, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  const std::unique_ptr<DIR, int (*)(DIR *)> listing(fdopendir(descriptor), closedir);
  if (!listing) return;
  while (const dirent *item = readdir(listing.get())) {
    const std::string_view name = item->d_name;
    struct stat status{};
    if (fstatat(folder.descriptor, item->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    if (name.ends_with(entrySuffix))
      entries.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec},
                         static_cast<uint64_t>(status.st_size),
                         item->d_name});
    else if (name.ends_with(partSuffix) && std::time(nullptr) - status.st_mtime > abandonedSeconds)
      unlinkat(folder.descriptor, item->d_name, 0);
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  for (uint64_t total = 0; const Entry &entry : entries)
    if ((total += entry.size) > capacity) unlinkat(folder.descriptor, entry.name.c_str(), 0);
}

} // namespace

Digest digestOf(std::initializer_list<std::string_view> parts) {
  std::vector<XXH128_hash_t> hashes;
  for (const std::string_view part : parts)
    hashes.push_back(XXH3_128bits(part.data(), part.size()));
  const XXH128_hash_t whole = XXH3_128bits(hashes.data(), hashes.size() * sizeof(XXH128_hash_t));
  return {whole.high64, whole.low64};
}

DiskCache::DiskCache(const char *directory, uint64_t capacity)
    : directory(directory ? directory : usualDirectory()), capacity(capacity) {}

std::optional<std::string> DiskCache::load(const Digest &key) const {
  const File folder(openDirectory(directory));
  if (!folder.trusted(S_IFDIR)) return std::nullopt;
  const File file(openat(folder.descriptor, nameOf(key, entrySuffix).c_str(),
                         O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  const std::optional<struct stat> status = file.trusted(S_IFREG);
  Header header{};
  if (!status || static_cast<uint64_t>(status->st_size) > capacity ||
      static_cast<uint64_t>(status->st_size) < sizeof header ||
      !file.read(&header, sizeof header) || header.magic != magic || header.key != key)
    return std::nullopt;
  std::string binary(status->st_size - sizeof header, '\0');
  if (!file.read(binary.data(), binary.size()) || digestOf({binary}) != header.checksum)
    return std::nullopt;
  futimens(file.descriptor, nullptr);
  return binary;
}

void DiskCache::exclusively(const Digest &key, FunctionRef<void()> work) const {
  if (!directory.empty()) makePrivateDirectories(directory);
  const File folder(openDirectory(directory));
  const std::string name = nameOf(key, partSuffix);
  const File lock(folder.trusted(S_IFDIR)
                      ? openat(folder.descriptor, name.c_str(),
                               O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC,
                               S_IRUSR | S_IWUSR)
                      : -1);
  // A holder that has been stopped must not stop the others for long.
  const auto limit = std::chrono::steady_clock::now() + longestWaitForBuild;
  while (flock(lock.descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
         std::chrono::steady_clock::now() < limit)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  // Closing would not do, as a child that was forked meanwhile has the file open too.
  const auto letGo = [&](const File *held) {
    if (held->descriptor >= 0) unlinkat(folder.descriptor, name.c_str(), 0);
    flock(held->descriptor, LOCK_UN);
  };
  const std::unique_ptr<const File, decltype(letGo)> atEnd(&lock, letGo);
  work();
}

void DiskCache::store(const Digest &key, std::string_view binary) const {
  // Writing past the process's file size limit would raise SIGXFSZ.
  rlimit fileLimit{};
  getrlimit(RLIMIT_FSIZE, &fileLimit);
  const uint64_t size = sizeof(Header) + binary.size();
  if (directory.empty() || binary.empty() || size > capacity || size > fileLimit.rlim_cur) return;
  makePrivateDirectories(directory);
  const File folder(openDirectory(directory));
  Digest unique{};
  if (!folder.trusted(S_IFDIR) || getrandom(&unique, sizeof unique, 0) < 0) return;

  // Readers see a whole entry or none, whichever of several writers renames last.
  const std::string part = nameOf(unique, partSuffix);
  const File file(openat(folder.descriptor, part.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                         S_IRUSR | S_IWUSR));
  if (file.descriptor < 0) return;
  const Header header{magic, key, digestOf({binary})};
  if (!file.write(&header, sizeof header) || !file.write(binary.data(), binary.size()) ||
      renameat(folder.descriptor, part.c_str(), folder.descriptor,
               nameOf(key, entrySuffix).c_str()) != 0)
    unlinkat(folder.descriptor, part.c_str(), 0);
  evict(folder, capacity);
}

} // namespace gpucontext
