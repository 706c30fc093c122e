// <ctype.h> in the "C" locale, with the tables that glibc's macros read.
#pragma once

namespace {

constexpr bool isBetween(int letter, int first, int last) {
  return letter >= first && letter <= last;
}
constexpr bool isUpper(int c) { return isBetween(c, 'A', 'Z'); }
constexpr bool isLower(int c) { return isBetween(c, 'a', 'z'); }
constexpr bool isAlpha(int c) { return isUpper(c) || isLower(c); }
constexpr bool isDigit(int c) { return isBetween(c, '0', '9'); }
constexpr bool isHex(int c) {
  return isDigit(c) || isBetween(c, 'a', 'f') || isBetween(c, 'A', 'F');
}
constexpr bool isSpace(int c) { return c == ' ' || isBetween(c, '\t', '\r'); }
constexpr bool isPrint(int c) { return isBetween(c, ' ', '~'); }
constexpr bool isGraph(int c) { return isBetween(c, '!', '~'); }
constexpr bool isBlank(int c) { return c == ' ' || c == '\t'; }
constexpr bool isControl(int c) { return isBetween(c, 0, 127) && !isPrint(c); }
constexpr bool isAlnum(int c) { return isAlpha(c) || isDigit(c); }
constexpr bool isPunct(int c) { return isGraph(c) && !isAlnum(c); }
constexpr int toLower(int c) { return isUpper(c) ? c - 'A' + 'a' : c; }
constexpr int toUpper(int c) { return isLower(c) ? c - 'a' + 'A' : c; }

/// The bits are in the order of <ctype.h>'s enumeration, with the two bytes swapped.
constexpr int classesOf(int c) {
  int bits = 0, position = 8;
  const bool classes[] = {isUpper(c), isLower(c), isAlpha(c), isDigit(c),   isHex(c),   isSpace(c),
                          isPrint(c), isGraph(c), isBlank(c), isControl(c), isPunct(c), isAlnum(c)};
  for (const bool holds : classes) bits |= holds << position++ % 16;
  return bits;
}

/// It is indexed from -128 to 255.
template <class T, int (*entry)(int)> struct LetterTable {
  constexpr LetterTable() {
    for (int c = -128; c < 256; ++c) entries[c + 128] = static_cast<T>(entry(c));
  }
  T entries[384]{};
};

template <class T, int (*entry)(int)> const T *const *letterTable() {
  static constexpr LetterTable<T, entry> table;
  static constexpr const T *start = table.entries + 128;
  return &start;
}

} // namespace

extern "C" {

int isupper(int c) { return isUpper(c); }
int islower(int c) { return isLower(c); }
int isalpha(int c) { return isAlpha(c); }
int isdigit(int c) { return isDigit(c); }
int isxdigit(int c) { return isHex(c); }
int isspace(int c) { return isSpace(c); }
int isprint(int c) { return isPrint(c); }
int isgraph(int c) { return isGraph(c); }
int isblank(int c) { return isBlank(c); }
int iscntrl(int c) { return isControl(c); }
int ispunct(int c) { return isPunct(c); }
int isalnum(int c) { return isAlnum(c); }
int tolower(int c) { return toLower(c); }
int toupper(int c) { return toUpper(c); }

const unsigned short *const *__ctype_b_loc() { return letterTable<unsigned short, classesOf>(); }
const int *const *__ctype_tolower_loc() { return letterTable<int, toLower>(); }
const int *const *__ctype_toupper_loc() { return letterTable<int, toUpper>(); }

} // extern "C"
