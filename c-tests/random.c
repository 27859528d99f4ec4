/* Random streams through the C API. The distributions' shapes are tested in Rust. */
#include <fenv.h>
#include <math.h>

#include "check.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

enum { DRAWS = 20000 };
static double reals[DRAWS];
static int64_t integers[DRAWS];
static int32_t flags[DRAWS];
static cuesim_engine *engine;

static void start_afresh(void) {
  CHECK_OK(cuesim_engine_free(engine));
  CHECK_OK(cuesim_engine_create(NULL, 1, &engine));
}

/* Fills `values` from a new engine, and checks their `sum`. */
#define CHECK_DRAWS(call, values, check)                      \
  do {                                                        \
    double sum = 0;                                           \
    start_afresh();                                           \
    CHECK_OK(call);                                           \
    for (int i = 0; i < DRAWS; i++) sum += (double)values[i]; \
    check;                                                    \
  } while (0)

#define CHECK_SUM(call, values, expected) CHECK_DRAWS(call, values, CHECK_DOUBLE(sum, expected))
#define CHECK_MEAN(call, values, mean) \
  CHECK_DRAWS(call, values, CHECK(fabs(sum / DRAWS / (mean) - 1) < 0.02))

static void values_are_the_same_as_in_rust(void) {
  const double weights[] = {1, 2, 3};
  CHECK_SUM(cuesim_random_uniform(engine, 0, -1, 3, DRAWS, reals), reals, 19992.732497555007);
  CHECK_SUM(cuesim_random_integer(engine, 0, 1, 6, DRAWS, integers), integers, 70039);
  CHECK_SUM(cuesim_random_bernoulli(engine, 0, 0.25, DRAWS, flags), flags, 5045);
  CHECK_SUM(cuesim_random_exponential(engine, 0, 2, DRAWS, reals), reals, 40285.17649662112);
  CHECK_SUM(cuesim_random_normal(engine, 0, 1, 2, DRAWS, reals), reals, 20105.544526293234);
  CHECK_SUM(cuesim_random_log_normal(engine, 0, .5, .25, DRAWS, reals), reals, 34048.667856817614);
  CHECK_SUM(cuesim_random_gamma(engine, 0, 3, 2, DRAWS, reals), reals, 119924.104892745);
  CHECK_SUM(cuesim_random_weibull(engine, 0, 1.5, 2, DRAWS, reals), reals, 36313.939853867196);
  CHECK_SUM(cuesim_random_triangular(engine, 0, 0, 1, 4, DRAWS, reals), reals, 33339.708366065155);
  CHECK_SUM(cuesim_random_poisson(engine, 0, 30, DRAWS, integers), integers, 600672);
  CHECK_SUM(cuesim_random_choice(engine, 0, weights, 3, DRAWS, integers), integers, 26615);
}

static void parameters_come_in_the_documented_order(void) {
  const double data[] = {9, 1, 2};
  CHECK_MEAN(cuesim_random_beta(engine, 0, 1, 3, DRAWS, reals), reals, 0.25);
  CHECK_MEAN(cuesim_random_pert(engine, 0, 1, 2, 9, DRAWS, reals), reals, 3);
  CHECK_MEAN(cuesim_random_pareto(engine, 0, 5, 2, DRAWS, reals), reals, 2.5);
  CHECK_MEAN(cuesim_random_binomial(engine, 0, 20, 0.2, DRAWS, integers), integers, 4);
  CHECK_MEAN(cuesim_random_geometric(engine, 0, 0.2, DRAWS, integers), integers, 5);
  CHECK_MEAN(cuesim_random_empirical(engine, 0, data, 3, DRAWS, reals), reals, 3.5);
}

static void stream_depends_on_its_name_alone_singly_or_in_arrays(void) {
  int32_t arrivals, service, again;
  start_afresh();
  CHECK_OK(cuesim_random_stream(engine, "arrivals", &arrivals));
  CHECK_OK(cuesim_random_normal(engine, arrivals, 0, 1, 100, reals));

  start_afresh();
  CHECK_OK(cuesim_random_stream(engine, "service", &service));
  CHECK_OK(cuesim_random_stream(engine, "arrivals", &arrivals));
  CHECK_OK(cuesim_random_stream(engine, "service", &again));
  CHECK(service == 1 && arrivals == 2 && again == 1);
  for (int i = 0; i < 100; i++) {
    double value;
    CHECK_OK(cuesim_random_normal(engine, service, 0, 1, 1, &value));
    CHECK(value != reals[i]);
    CHECK_OK(cuesim_random_normal(engine, CUESIM_DEFAULT_STREAM, 0, 1, 1, &value));
    CHECK_OK(cuesim_random_normal(engine, arrivals, 0, 1, 1, &value));
    CHECK_DOUBLE(value, reals[i]);
  }
}

static void refused_draw_writes_nothing_and_leaves_the_stream(void) {
  const cuesim_status bad = CUESIM_ERROR_ARGUMENT;
  const double weights[] = {1, -1};
  double value = 7;
  start_afresh();
  CHECK_FAILS(cuesim_random_exponential(engine, 0, -1, 1, &value), bad, "the mean must be");
  CHECK_FAILS(cuesim_random_exponential(engine, 0, -1, 0, NULL), bad, "the mean must be");
  CHECK_FAILS(cuesim_random_exponential(engine, 3, 1, 1, &value), bad, "stream with id 3");
  CHECK_FAILS(cuesim_random_exponential(engine, -1, 1, 1, &value), bad, "stream with id -1");
  CHECK_FAILS(cuesim_random_exponential(engine, 0, 1, -1, &value), bad, "`count` is negative");
  CHECK_FAILS(cuesim_random_exponential(engine, 0, 1, 1, NULL), bad, "`values` is null");
  CHECK_FAILS(cuesim_random_choice(engine, 0, weights, 2, 1, integers), bad, "weight must be");
  CHECK_FAILS(cuesim_random_choice(engine, 0, NULL, 0, 1, integers), bad, "at least one weight");
  CHECK_OK(cuesim_random_exponential(engine, 0, 1, 0, NULL));
  CHECK_DOUBLE(value, 7);
  CHECK_OK(cuesim_random_uniform(engine, 0, 0, 1, 1, &value));
  CHECK_DOUBLE(value, 0.7534552933796285);
}

enum { FEW = 50 };

static void check_finite_or_refused(cuesim_status status) {
  if (status == CUESIM_ERROR_ARGUMENT) return;
  CHECK_OK(status);
  for (int i = 0; i < FEW; i++) CHECK(isfinite(reals[i]));
}

static void no_parameter_raises_a_floating_point_exception(void) {
  const double edges[] = {NAN,    -INFINITY, -1e308, -1e300, -1,  -0.0,  0,     5e-324,
                          1e-300, 1e-3,      1,      10,     1e9, 1e300, 1e308, INFINITY};
  start_afresh();
  feclearexcept(FE_ALL_EXCEPT);
  for (int i = 0; i < LENGTH(edges) * LENGTH(edges); i++) {
    const double pair[] = {edges[i / LENGTH(edges)], edges[i % LENGTH(edges)]};
    const double a = pair[0], b = pair[1];
    check_finite_or_refused(cuesim_random_uniform(engine, 0, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_exponential(engine, 0, a, FEW, reals));
    check_finite_or_refused(cuesim_random_normal(engine, 0, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_log_normal(engine, 0, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_gamma(engine, 0, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_weibull(engine, 0, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_triangular(engine, 0, a, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_triangular(engine, 0, -1e300, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_bernoulli(engine, 0, a, FEW, flags));
    check_finite_or_refused(cuesim_random_poisson(engine, 0, a, FEW, integers));
    check_finite_or_refused(cuesim_random_choice(engine, 0, pair, 2, FEW, integers));
    check_finite_or_refused(cuesim_random_beta(engine, 0, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_pert(engine, 0, a, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_pert(engine, 0, -1e300, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_pareto(engine, 0, a, b, FEW, reals));
    check_finite_or_refused(cuesim_random_binomial(engine, 0, INT64_MAX, a, 1, integers));
    check_finite_or_refused(cuesim_random_geometric(engine, 0, a, FEW, integers));
    check_finite_or_refused(cuesim_random_empirical(engine, 0, pair, 2, FEW, reals));
    if (fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)) FAIL("raised by %g and %g", a, b);
  }
}

/* Reseeds the engine, and draws from each distribution that rounding or underflow could move. */
static void draw_delicate_values(double values[4][FEW], int64_t counts[2][FEW]) {
  static const double data[] = {0.7, 1e-310, 0.1, 0};
  CHECK_OK(cuesim_engine_reseed(engine, 5));
  CHECK_OK(cuesim_random_beta(engine, 0, 0.002, 0.3, FEW, values[0]));
  CHECK_OK(cuesim_random_pert(engine, 0, 0, 1e-310, 1e-308, FEW, values[1]));
  CHECK_OK(cuesim_random_pareto(engine, 0, 0.002, 1e-300, FEW, values[2]));
  CHECK_OK(cuesim_random_empirical(engine, 0, data, LENGTH(data), FEW, values[3]));
  CHECK_OK(cuesim_random_binomial(engine, 0, INT64_MAX, 0.3, FEW, counts[0]));
  CHECK_OK(cuesim_random_geometric(engine, 0, 1e-12, FEW, counts[1]));
}

static void reseeding_repeats_the_values_whatever_the_hosts_rounding_and_traps(void) {
  double values[2][4][FEW];
  int64_t counts[2][2][FEW];
  fenv_t usual;
  start_afresh();
  draw_delicate_values(values[0], counts[0]);
  fegetenv(&usual);
  feclearexcept(FE_ALL_EXCEPT);
  fesetround(FE_UPWARD);
  feenableexcept(FE_UNDERFLOW);
  draw_delicate_values(values[1], counts[1]);
  fesetenv(&usual);
  CHECK(memcmp(values[0], values[1], sizeof values[0]) == 0);
  CHECK(memcmp(counts[0], counts[1], sizeof counts[0]) == 0);
}

int main(void) {
  RUN(reseeding_repeats_the_values_whatever_the_hosts_rounding_and_traps);
  RUN(values_are_the_same_as_in_rust);
  RUN(parameters_come_in_the_documented_order);
  RUN(stream_depends_on_its_name_alone_singly_or_in_arrays);
  RUN(refused_draw_writes_nothing_and_leaves_the_stream);
  RUN(no_parameter_raises_a_floating_point_exception);
  CHECK_OK(cuesim_engine_free(engine));
  return 0;
}
