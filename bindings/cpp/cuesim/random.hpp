// An engine's streams of random numbers.
#pragma once

#include "call.hpp"

namespace cuesim {

/// One stream, which lasts as long as its engine. Each distribution gives one value, or fills an
/// array with the same values as that many calls would give.
class Stream {
 public:
  Stream(cuesim_engine* engine, std::int32_t id) noexcept : engine_(engine), id_(id) {}

  double uniform(double low, double high) {
    return one<double>(cuesim_random_uniform, low, high);
  }
  void uniform(double low, double high, double* values, std::int64_t count) {
    fill(cuesim_random_uniform, low, high, count, values);
  }

  std::int64_t integer(std::int64_t low, std::int64_t high) {
    return one<std::int64_t>(cuesim_random_integer, low, high);
  }
  void integer(std::int64_t low, std::int64_t high, std::int64_t* values, std::int64_t count) {
    fill(cuesim_random_integer, low, high, count, values);
  }

  /// In an array, true is 1 and false is 0.
  bool bernoulli(double probability) {
    return one<std::int32_t>(cuesim_random_bernoulli, probability) != 0;
  }
  void bernoulli(double probability, std::int32_t* values, std::int64_t count) {
    fill(cuesim_random_bernoulli, probability, count, values);
  }

  double exponential(double mean) {
    return one<double>(cuesim_random_exponential, mean);
  }
  void exponential(double mean, double* values, std::int64_t count) {
    fill(cuesim_random_exponential, mean, count, values);
  }

  double normal(double mean, double deviation) {
    return one<double>(cuesim_random_normal, mean, deviation);
  }
  void normal(double mean, double deviation, double* values, std::int64_t count) {
    fill(cuesim_random_normal, mean, deviation, count, values);
  }

  double log_normal(double mu, double sigma) {
    return one<double>(cuesim_random_log_normal, mu, sigma);
  }
  void log_normal(double mu, double sigma, double* values, std::int64_t count) {
    fill(cuesim_random_log_normal, mu, sigma, count, values);
  }

  double gamma(double shape, double scale) {
    return one<double>(cuesim_random_gamma, shape, scale);
  }
  void gamma(double shape, double scale, double* values, std::int64_t count) {
    fill(cuesim_random_gamma, shape, scale, count, values);
  }

  double weibull(double shape, double scale) {
    return one<double>(cuesim_random_weibull, shape, scale);
  }
  void weibull(double shape, double scale, double* values, std::int64_t count) {
    fill(cuesim_random_weibull, shape, scale, count, values);
  }

  double triangular(double low, double mode, double high) {
    return one<double>(cuesim_random_triangular, low, mode, high);
  }
  void triangular(double low, double mode, double high, double* values, std::int64_t count) {
    fill(cuesim_random_triangular, low, mode, high, count, values);
  }

  std::int64_t poisson(double mean) {
    return one<std::int64_t>(cuesim_random_poisson, mean);
  }
  void poisson(double mean, std::int64_t* values, std::int64_t count) {
    fill(cuesim_random_poisson, mean, count, values);
  }

  /// An index into `weights`.
  std::int64_t choice(const std::vector<double>& weights) {
    return one<std::int64_t>(cuesim_random_choice, weights.data(), std::int64_t(weights.size()));
  }
  void choice(const std::vector<double>& weights, std::int64_t* values, std::int64_t count) {
    fill(cuesim_random_choice, weights.data(), std::int64_t(weights.size()), count, values);
  }

 private:
  template <class Value, class Function, class... Parameters>
  Value one(Function function, Parameters... parameters) {
    return detail::ask<Value>(function, engine_, id_, parameters..., 1);
  }

  template <class Function, class... Arguments>
  void fill(Function function, Arguments... arguments) {
    check(function(engine_, id_, arguments...));
  }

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
};

}  // namespace detail
}  // namespace cuesim
