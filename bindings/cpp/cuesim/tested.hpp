// Conditions that the model's own code decides: predicates on its state, and filters of items.
#pragma once

#include "processes.hpp"

namespace cuesim {

/// A condition of `Engine::any_with` or `Engine::all_with`, with its predicate or filter if it has
/// one. If that throws, it counts as true, and the wait throws the exception once it is met.
class TestedCondition {
 public:
  using Test = std::function<bool(const cuesim_event*)>;

  TestedCondition(const Condition& wanted, Test decides = nullptr)
      : condition(wanted), test(std::move(decides)) {}

  Condition condition;
  Test test;
};

namespace detail {

/// GCC 12 destroys the captures of a lambda twice, if it is a temporary within `co_await`.
template <class Given>
constexpr void require_safe_temporary() {
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
  static_assert(std::is_lvalue_reference_v<Given> || std::is_trivially_destructible_v<Given>,
                "this GCC destroys a temporary lambda within co_await twice: pass a variable, or "
                "capture by reference");
#endif
}

/// The conditions of one wait, as the library takes them, and their tests.
template <std::size_t count>
class Tests {
 public:
  template <class... Each>
  explicit Tests(Each... each) : conditions{{each.condition...}}, tests_{{std::move(each.test)...}} {}

  /// A `cuesim_test`, whose `user` is this object.
  static std::int32_t call(cuesim_engine*, std::int32_t place, const cuesim_event* item,
                           void* user) noexcept {
    auto& self = *static_cast<Tests*>(user);
    try {
      return self.tests_[static_cast<std::size_t>(place - 1)](item);
    } catch (...) {
      if (!self.thrown_) self.thrown_ = std::current_exception();
      return 1;
    }
  }

  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

  std::array<Condition, count> conditions;

 private:
  std::array<TestedCondition::Test, count> tests_;
  std::exception_ptr thrown_;
};

/// A request with tests. It is no aggregate, so that GCC 12 destroys them once.
template <std::size_t count>
struct Testing : Patient {
  template <class... Each>
  explicit Testing(TestedCondition first, Each... more) : tests(std::move(first), std::move(more)...) {}

  Tests<count> tests;
};

template <std::size_t count>
struct AnyWith : Testing<count> {
  using Testing<count>::Testing;

  cuesim_status begin(cuesim_engine* engine) {
    return cuesim_wait_any_with(engine, this->tests.conditions.data(), count, Tests<count>::call,
                                &this->tests, this->timeout, nullptr);
  }
  std::int32_t finish(cuesim_engine* engine, Frame&) const {
    this->tests.rethrow();
    return ask<cuesim_wakeup>(cuesim_wait_result, engine).which;
  }
};

template <std::size_t count>
struct AllWith : Testing<count> {
  using Testing<count>::Testing;

  cuesim_status begin(cuesim_engine* engine) {
    return cuesim_wait_all_with(engine, this->tests.conditions.data(), count, Tests<count>::call,
                                &this->tests, this->timeout);
  }
  void finish(cuesim_engine*, Frame&) const { this->tests.rethrow(); }
};

}  // namespace detail
}  // namespace cuesim
