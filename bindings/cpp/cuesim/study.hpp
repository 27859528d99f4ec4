// Replications of a model, and their results.
#pragma once

#include <mutex>

#include "engine.hpp"

namespace cuesim {

/// What a model is given.
class Replication {
 public:
  /// From 1.
  const std::int64_t number;
  /// New, and freed after the model returns. A model whose processes or payloads use its local
  /// variables moves it into a local that is declared after them.
  Engine engine;

  /// Its design point, from 1.
  std::int32_t point() const {
    return detail::ask<std::int32_t>(cuesim_study_point_of, study_, number);
  }

  /// Its block, from 1. The replications of one block have the same random streams.
  std::int64_t block() const {
    return detail::ask<std::int64_t>(cuesim_study_block_of, study_, number);
  }

  /// Sets one of this replication's results.
  void record(Text name, double value) { check(cuesim_study_record(study_, number, name, value)); }

 private:
  friend class Study;
  Replication(cuesim_study* study, std::int64_t index, cuesim_engine* handle)
      : number(index), engine(adopt, handle), study_(study) {}

  cuesim_study* study_;
};

class Study : public detail::Owner<cuesim_study, cuesim_study_free> {
 public:
  /// Called on several threads at once. One that throws fails its replication alone. Once the
  /// others have run, the exception of the lowest number leaves `run`.
  using Model = std::function<void(Replication&)>;
  /// Takes (finished, total), and returns false to cancel.
  using GoesOn = std::function<bool(std::int64_t, std::int64_t)>;

  /// A study whose engines have no timeline.
  explicit Study(std::int64_t replications, std::int64_t seed = 0)
      : Owner(detail::ask<cuesim_study*>(cuesim_study_create, nullptr, seed, replications)) {}

  Study(const Plan& plan, std::int64_t replications, std::int64_t seed = 0)
      : Owner(detail::ask<cuesim_study*>(cuesim_study_create, detail::held(plan), seed,
                                         replications)) {}

  Study(Adopt, cuesim_study* handle) noexcept : Owner(handle) {}

  void run(const Model& model, std::int32_t threads = 1, const GoesOn& goes_on = nullptr) {
    Run(model, goes_on).call(cuesim_study_run, get(), threads);
  }
  void run_range(std::int64_t first, std::int64_t last, const Model& model,
                 std::int32_t threads = 1, const GoesOn& goes_on = nullptr) {
    Run(model, goes_on).call(cuesim_study_run_range, get(), first, last, threads);
  }

#include "generated/study.inc"

 private:
  /// Carries the exceptions of one run around the library.
  class Run {
   public:
    Run(const Model& model, const GoesOn& goes_on) : model_(model), goes_on_(goes_on) {}

    template <class Function, class... Arguments>
    void call(Function function, Arguments... arguments) {
      const auto status = function(arguments..., replicate, goes_on_ ? report : nullptr, this);
      if (thrown_) std::rethrow_exception(thrown_);
      check(status);
    }

   private:
    static std::int32_t replicate(cuesim_study* study, std::int64_t number, cuesim_engine* engine,
                                  void* user) noexcept try {
      Replication replication(study, number, engine);
      static_cast<Run*>(user)->model_(replication);
      return 0;
    } catch (...) {
      cuesim_set_last_error(detail::current_exception_text());
      return static_cast<Run*>(user)->keep_exception(number);
    }

    static std::int32_t report(std::int64_t finished, std::int64_t total, void* user) noexcept try {
      return !static_cast<Run*>(user)->goes_on_(finished, total);
    } catch (...) {
      return static_cast<Run*>(user)->keep_exception(0);
    }

    std::int32_t keep_exception(std::int64_t number) {
      const std::lock_guard<std::mutex> lock(mutex_);
      if (!thrown_ || number < thrower_) {
        thrown_ = std::current_exception();
        thrower_ = number;
      }
      return 1;
    }

    const Model& model_;
    const GoesOn& goes_on_;
    std::mutex mutex_;
    std::exception_ptr thrown_;
    std::int64_t thrower_ = 0;
  };
};

}  // namespace cuesim
