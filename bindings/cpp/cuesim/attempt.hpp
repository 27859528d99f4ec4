// Trying a wait's request without waiting, as handlers and the host may.
#pragma once

#include "wait.hpp"

namespace cuesim::detail {

/// Makes a request with a timeout of 0, and says whether it was met. In a process even that begins
/// a wait, which only `co_await` can see through, so it is refused there.
template <class Request>
bool attempt(const char* call, cuesim_engine* engine, Request& request) {
  if (ask<std::int64_t>(cuesim_process_current, engine) != 0) {
    throw Error(CUESIM_ERROR_STATE,
                std::string(call) + ": a process must co_await, with a timeout of 0");
  }
  request.timeout = 0;
  const cuesim_status status = request.begin(engine);
  if (status != CUESIM_TIMED_OUT) check(status);
  return status == CUESIM_OK;
}

/// The same for a take, which gives its item.
template <class Request>
std::optional<Event> attempt_take(const char* call, cuesim_engine* engine, Request& request) {
  if (!attempt(call, engine, request)) return std::nullopt;
  return Event(ask<cuesim_event>(cuesim_wait_received, engine, 1));
}

}  // namespace cuesim::detail
