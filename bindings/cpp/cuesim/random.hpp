// An engine's streams of random numbers.
#pragma once

#include "call.hpp"

namespace cuesim {

/// One stream, which lasts as long as its engine. Each distribution gives one value, or fills an
/// array with the same values as that many calls would give.
class Stream {
 public:
  Stream(cuesim_engine* engine, std::int32_t id) noexcept : engine_(engine), id_(id) {}

#include "generated/stream.inc"

 private:
  cuesim_engine* engine_;
  std::int32_t id_;
};

namespace detail {

template <class Self>
class Streams {
 public:
  /// The engine's own stream.
  Stream random() { return {handle(this), CUESIM_DEFAULT_STREAM}; }

  /// The stream of that name.
  Stream random(Text name) {
    return {handle(this), ask<std::int32_t>(cuesim_random_stream, handle(this), name)};
  }

#include "generated/random.inc"
};

}  // namespace detail
}  // namespace cuesim
