// A failed call, as an exception.
#pragma once

#include <cuesim.h>

#include <stdexcept>
#include <string>

namespace cuesim {

/// `what()` names the call, the object and the cause.
class Error : public std::runtime_error {
 public:
  Error(cuesim_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  /// One of `CUESIM_ERROR_*`.
  cuesim_status status() const noexcept { return status_; }

 private:
  cuesim_status status_;
};

/// Throws unless a C function succeeded.
inline void check(cuesim_status status) {
  if (status != CUESIM_OK) throw Error(status, cuesim_last_error());
}

namespace detail {

/// The text of the exception that is being handled, which lasts as long as that.
inline const char* current_exception_text() noexcept try {
  throw;
} catch (const std::exception& exception) {
  return exception.what();
} catch (...) {
  return "an exception that is no std::exception";
}

}  // namespace detail

/// Whether the library that was loaded is at least as new as these headers.
inline bool is_compatible() noexcept { return cuesim_version() >= CUESIM_HEADER_VERSION; }

}  // namespace cuesim
