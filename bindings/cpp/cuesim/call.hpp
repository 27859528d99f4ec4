// How handles, text and results cross between C++ and the C API.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "error.hpp"

namespace cuesim {

using Path = std::filesystem::path;
using Bytes = std::vector<std::byte>;

/// A text argument: a literal or a `std::string`, passed on without a copy.
class Text {
 public:
  Text(const char* text) noexcept : text_(text) {}
  Text(const std::string& text) : text_(text.c_str()) {
    if (text.find('\0') != std::string::npos) {
      throw Error(CUESIM_ERROR_ARGUMENT, "a text holds a NUL, after \"" + std::string(text_) + '"');
    }
  }

  operator const char*() const noexcept { return text_; }

 private:
  const char* text_;
};

/// Marks the constructor that takes over a handle from the C API: `Scenario(adopt, handle)`.
inline constexpr struct Adopt {
} adopt;

#include "generated/results.inc"

namespace detail {

/// A vector's length, as C takes it.
template <class Item>
std::int64_t length_of(const std::vector<Item>& items) noexcept {
  return static_cast<std::int64_t>(items.size());
}

/// The one output of `function`.
template <class Result, class Function, class... Arguments>
Result ask(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

/// The same, or nothing where `function` gives `CUESIM_ERROR_NOT_FOUND`.
template <class Result, class Function, class... Arguments>
std::optional<Result> find(Function function, Arguments... arguments) {
  Result result{};
  const cuesim_status status = function(arguments..., &result);
  if (status == CUESIM_ERROR_NOT_FOUND) return std::nullopt;
  check(status);
  return result;
}

/// The text from a function that ends in (buffer, capacity, length).
template <class Function, class... Arguments>
std::string ask_text(Function function, Arguments... arguments) {
  auto length = ask<std::int64_t>(function, arguments..., nullptr, 0);
  std::string text(static_cast<std::size_t>(length), '\0');
  check(function(arguments..., text.data(), length + 1, &length));
  return text;
}

/// Fills vectors from a function that takes (arrays..., capacity, length). It asks until they fit,
/// since a running study grows between two calls.
template <class Function, class... Items>
void fill_columns(Function function, std::vector<Items>&... columns) {
  for (std::int64_t capacity = 0, length = 0;; capacity = length) {
    const cuesim_status status = function(columns.data()..., capacity, &length);
    if (status != CUESIM_ERROR_BUFFER) check(status);
    (columns.resize(static_cast<std::size_t>(length)), ...);
    if (length <= capacity) return;
  }
}

/// The items from a function that ends in (array, capacity, length).
template <class Item, class Function, class... Arguments>
std::vector<Item> ask_list(Function function, Arguments... arguments) {
  std::vector<Item> items;
  fill_columns([&](auto... rest) { return function(arguments..., rest...); }, items);
  return items;
}

template <class Handle, cuesim_status (*free_handle)(Handle*)>
struct Free {
  void operator()(Handle* handle) const noexcept { free_handle(handle); }
};

template <class Handle, cuesim_status (*free_handle)(Handle*)>
using Unique = std::unique_ptr<Handle, Free<Handle, free_handle>>;

/// The base of a type that owns a handle: it moves, does not copy, and frees.
template <class Handle, cuesim_status (*free_handle)(Handle*)>
class Owner {
 public:
  /// The handle, for calls to the C API. It is null once this object has been moved from.
  Handle* get() const noexcept { return handle_.get(); }

 protected:
  explicit Owner(Handle* handle) noexcept : handle_(handle) {}

 private:
  Unique<Handle, free_handle> handle_;
};

/// An owner's handle, for a call in which null would stand for none or for the defaults.
template <class Object>
auto held(const Object& owner) {
  if (!owner.get()) throw Error(CUESIM_ERROR_HANDLE, "an argument has been moved from");
  return owner.get();
}

/// A subject is a class template that holds some methods of the class that derives from it, so
/// that each subject has a file of its own. This is the whole object, seen from one of them.
template <template <class> class Subject, class Self>
const Self& self(const Subject<Self>* subject) noexcept {
  return static_cast<const Self&>(*subject);
}

template <template <class> class Subject, class Self>
auto handle(const Subject<Self>* subject) noexcept {
  return self(subject).get();
}

}  // namespace detail
}  // namespace cuesim
