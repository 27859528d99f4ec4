// Assertions for the C++ tests, beside those of check.h.
#pragma once

#include <cuesim.hpp>
#include <fstream>
#include <sstream>

#include "check.h"

#define CHECK_STRING(actual, expected)                    \
  do {                                                    \
    const std::string left_ = actual, right_ = expected;  \
    CHECK_TEXT(left_.c_str(), right_.c_str());            \
  } while (0)

/// The statement throws a `cuesim::Error` with this status, whose message has `part` in it.
#define CHECK_THROWS(statement, expected, part) \
  do {                                          \
    try {                                       \
      statement;                                \
      FAIL("%s did not throw", #statement);     \
    } catch (const cuesim::Error& error_) {     \
      CHECK_CONTAINS(error_.what(), part);      \
      CHECK_INT(error_.status(), expected);     \
    }                                           \
  } while (0)

inline std::string file_text(const char* path) {
  std::ostringstream text;
  CHECK(text << std::ifstream(path).rdbuf());
  return text.str();
}

inline bool contains(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}
