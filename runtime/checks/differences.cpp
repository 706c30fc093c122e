#include "checks/differences.h"

#include "base/text.h"

#include <offramp/abi.h>

#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstring>
#include <limits>

namespace offramp {
namespace {

template <class T> T load(std::span<const char> bytes, size_t offset) {
  T value{};
  std::memcpy(&value, &bytes[offset], std::min(sizeof value, bytes.size() - offset));
  return value;
}

template <class T> double largest(std::span<const char> bytes) {
  double most = 0;
  for (size_t offset = 0; offset + sizeof(T) <= bytes.size(); offset += sizeof(T))
    if (double value = std::abs(load<T>(bytes, offset)); std::isfinite(value))
      most = std::max(most, value);
  return most;
}

/// A serial sum of many floats is itself far from exact.
template <class T> double relativeFor(const Tolerance &tolerance) {
  return tolerance.relative.value_or(sizeof(T) == sizeof(float) ? 1e-3 : 1e-8);
}

template <class T> bool close(T a, T b, double relative, double noise) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return true;
  return std::isfinite(a) && std::isfinite(b) &&
         std::abs(double{a} - b) <= std::max(relative * std::max(std::abs(a), std::abs(b)), noise);
}

template <class T> std::string show(T value) {
  if constexpr (std::is_floating_point_v<T>)
    return format("%.*g", std::numeric_limits<T>::max_digits10, double{value});
  else
    return std::to_string(value);
}

template <class T, class Same, class Show>
std::optional<Difference> scan(std::span<const char> got, std::span<const char> expected, Same same,
                               Show shown) {
  std::optional<Difference> first;
  for (size_t offset = 0; offset < got.size(); offset += sizeof(T)) {
    T a = load<T>(got, offset);
    T b = load<T>(expected, offset);
    if (same(a, b)) continue;
    if (!first) first = {offset, shown(a), shown(b), 0};
    ++first->count;
  }
  return first;
}

template <class T>
std::optional<Difference> scanAs(std::span<const char> got, std::span<const char> expected,
                                 const Tolerance &tolerance) {
  if constexpr (std::is_floating_point_v<T>) {
    double relative = relativeFor<T>(tolerance);
    double scale = std::max(tolerance.inputScale, largest<T>(expected));
    double noise = std::min(relative, 64.0 * std::numeric_limits<T>::epsilon()) * scale;
    return scan<T>(got, expected, [&](T a, T b) { return close(a, b, relative, noise); }, show<T>);
  } else {
    return scan<T>(got, expected, std::equal_to<T>(), show<T>);
  }
}

/// The members of a struct are unknown, so a word passes if it is close as a double or as two
/// floats. Small integers look subnormal, and must be equal.
template <class T, class Bits> bool closeBits(Bits a, Bits b, const Tolerance &tolerance) {
  auto x = std::bit_cast<T>(a);
  auto y = std::bit_cast<T>(b);
  return a == b ||
         (std::isnormal(x) && std::isnormal(y) && close(x, y, relativeFor<T>(tolerance), 0));
}

std::optional<Difference> scanWords(std::span<const char> got, std::span<const char> expected,
                                    const Tolerance &tolerance) {
  return scan<uint64_t>(
      got, expected,
      [&](uint64_t a, uint64_t b) {
        return closeBits<double>(a, b, tolerance) ||
               (closeBits<float, uint32_t>(a, b, tolerance) &&
                closeBits<float, uint32_t>(a >> 32, b >> 32, tolerance));
      },
      [](uint64_t word) { return format("%#" PRIx64, word); });
}

} // namespace

double largestMagnitude(std::span<const char> bytes, uint8_t type) {
  if (type == OFFRAMP_TYPE_F32) return largest<float>(bytes);
  return type == OFFRAMP_TYPE_F64 ? largest<double>(bytes) : 0;
}

std::optional<Difference> firstDifference(std::span<const char> got, std::span<const char> expected,
                                          uint8_t type, const Tolerance &tolerance) {
  if (got.empty() || std::memcmp(got.data(), expected.data(), got.size()) == 0) return std::nullopt;
  switch (type) {
  case OFFRAMP_TYPE_I8: return scanAs<int8_t>(got, expected, tolerance);
  case OFFRAMP_TYPE_I16: return scanAs<int16_t>(got, expected, tolerance);
  case OFFRAMP_TYPE_I32: return scanAs<int32_t>(got, expected, tolerance);
  case OFFRAMP_TYPE_I64: return scanAs<int64_t>(got, expected, tolerance);
  case OFFRAMP_TYPE_U8: return scanAs<uint8_t>(got, expected, tolerance);
  case OFFRAMP_TYPE_U16: return scanAs<uint16_t>(got, expected, tolerance);
  case OFFRAMP_TYPE_U32: return scanAs<uint32_t>(got, expected, tolerance);
  case OFFRAMP_TYPE_U64: return scanAs<uint64_t>(got, expected, tolerance);
  case OFFRAMP_TYPE_F32: return scanAs<float>(got, expected, tolerance);
  case OFFRAMP_TYPE_F64: return scanAs<double>(got, expected, tolerance);
  case OFFRAMP_TYPE_POINTER: return std::nullopt; // the two runs' addresses cannot agree
  default: return scanWords(got, expected, tolerance);
  }
}

} // namespace offramp
