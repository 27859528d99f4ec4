// Events, and C++ values as their payloads.
#pragma once

#include <cstring>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "call.hpp"

namespace cuesim {
namespace detail {

class Callbacks;

/// A plain value travels as its bytes, which C and Fortran can read too.
template <class Value>
constexpr bool is_plain = std::is_trivially_copyable_v<Value> && alignof(Value) <= alignof(double);

/// Opens a box, so that a reader can tell one from plain bytes before it trusts `type`.
struct Label {
  static constexpr std::uint64_t boxed = 0x63'75'65'73'69'6d'2b'2b;  // "cuesim++"
  std::uint64_t mark;
  const std::type_info* type;
};

/// Any other value is handed over in a box on the heap.
template <class Value>
struct Box {
  Label label;
  Value value;

  static void release(void* box) noexcept { delete static_cast<Box*>(box); }
};

/// A value on its way to the library. Unless it is handed over, it is destroyed with this.
template <class Value, bool plain = is_plain<Value>>
class Parcel {
 public:
  explicit Parcel(Value value) : value_(value) {}

  cuesim_message attached_to(cuesim_message message) const noexcept {
    message.data = &value_;
    message.size = sizeof value_;
    return message;
  }

  void hand_over() noexcept {}

 private:
  Value value_;
};

template <class Value>
class Parcel<Value, false> {
 public:
  explicit Parcel(Value value)
      : box_(new Box<Value>{{Label::boxed, &typeid(Value)}, std::move(value)}) {}

  cuesim_message attached_to(cuesim_message message) const noexcept {
    message.data = box_.get();
    message.size = sizeof *box_;
    message.release = Box<Value>::release;
    return message;
  }

  void hand_over() noexcept { box_.release(); }

 private:
  std::unique_ptr<Box<Value>> box_;
};

/// Calls `send` with a message that carries `value`. If that throws, the value is destroyed here.
template <class Value, class Send>
auto with_payload(const cuesim_message& message, Value value, Send send) {
  Parcel<Value> parcel(std::move(value));
  auto result = send(parcel.attached_to(message));
  parcel.hand_over();
  return result;
}

/// The value that `with_payload` sent, or null if these bytes cannot be one.
template <class Value>
const Value* payload_as(const void* data, std::int64_t size) noexcept {
  if (!data) return nullptr;
  Label label{};
  if (size >= std::int64_t{sizeof label}) std::memcpy(&label, data, sizeof label);
  if constexpr (is_plain<Value>) {
    const bool fits = label.mark != Label::boxed && size == std::int64_t{sizeof(Value)};
    return fits ? static_cast<const Value*>(data) : nullptr;
  } else {
    const bool fits = label.mark == Label::boxed && *label.type == typeid(Value);
    return fits ? &static_cast<const Box<Value>*>(data)->value : nullptr;
  }
}

}  // namespace detail

/// An event as it is delivered: the fields of `cuesim_event`, and its payload as a value.
class Event : public cuesim_event {
 public:
  Event() = default;
  explicit Event(const cuesim_event& event) noexcept : cuesim_event(event) {}

  /// The payload, which lasts as long as `data` does. Throws if it is not a `Value`; between two
  /// trivially copyable types, only a difference in size can be seen.
  template <class Value>
  const Value& payload() const {
    if (waits_ && *waits_ != waits_then_) {
      throw Error(CUESIM_ERROR_STATE,
                  "a payload lasts only until its process waits again: copy it before that");
    }
    if (const Value* value = detail::payload_as<Value>(data, size)) return *value;
    throw Error(CUESIM_ERROR_ARGUMENT,
                "the payload of event " + std::to_string(id) + " is not of the type asked for");
  }

 private:
  friend class detail::Callbacks;

  /// If a wait gave this event: the engine's count of waits begun, and what that was at the time.
  const std::uint64_t* waits_ = nullptr;
  std::uint64_t waits_then_ = 0;
};

}  // namespace cuesim
