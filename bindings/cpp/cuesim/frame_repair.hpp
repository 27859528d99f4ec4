// Works round a fault of GCC 12.2, for coroutine.hpp.
//
// A coroutine's handle is the address of its frame, which must begin with the pointers to its
// resume and destroy functions, and then its promise. If a coroutine has no local variable, and
// awaits in the condition of an `if`, a loop or a `switch`, that compiler puts the condition first:
//
//     frame ──> condition | resume | destroy | promise | the coroutine's own handle | ...
//                           ^ the handle that `from_promise` gives
//
// Neither address then serves as a handle. From the frame's, the promise is not found. With the
// other, the two functions are called with the wrong address. The repair makes that second one
// work: it replaces the functions with ones that pass the frame on, and the coroutine's own handle.
#pragma once

#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)

#include <coroutine>
#include <cstring>
#include <exception>
#include <memory>

namespace cuesim::detail {

/// A base of `Promise`, which may not be aligned more strictly than a pointer: padding would part
/// it from the two functions.
template <class Promise>
class FrameRepair {
 public:
  /// Suspends a new coroutine, and repairs its frame if that is needed.
  struct Start : std::suspend_always {
    Promise& promise;

    void await_suspend(std::coroutine_handle<> own) const noexcept {
      void* const handle = std::coroutine_handle<Promise>::from_promise(promise).address();
      if (own.address() != handle) promise.repair(static_cast<char*>(own.address()), handle);
    }
  };

  Start initial_suspend() noexcept { return {{}, static_cast<Promise&>(*this)}; }

 private:
  struct Functions {
    void (*resume)(void*);
    void (*destroy)(void*);
  };

  struct Original {
    void* frame;
    Functions functions;
  };

  static Original original_of(void* handle) noexcept {
    return *std::coroutine_handle<Promise>::from_address(handle).promise().original_;
  }
  static void resume(void* handle) {
    const Original original = original_of(handle);
    original.functions.resume(original.frame);
  }
  static void destroy(void* handle) {
    const Original original = original_of(handle);
    original.functions.destroy(original.frame);
  }

  void repair(char* frame, void* handle) noexcept {
    static_assert(alignof(Promise) == alignof(void*));
    char* const functions = frame + (static_cast<char*>(handle) - frame);
    char* const own_handle = functions + sizeof(Functions) + sizeof(Promise);
    // Any other layout is some other fault, for which no repair is known.
    if (std::memcmp(own_handle, &frame, sizeof frame) != 0) std::terminate();

    const Functions forwarding{resume, destroy};
    original_ = std::make_unique<Original>(Original{frame, {}});
    std::memcpy(&original_->functions, functions, sizeof(Functions));
    std::memcpy(functions, &forwarding, sizeof forwarding);
    std::memcpy(own_handle, &handle, sizeof handle);
  }

  /// Null unless the frame was repaired. It is on the heap to keep all other frames small.
  std::unique_ptr<Original> original_;
};

}  // namespace cuesim::detail

#endif
