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

/* Fills `values` from a new engine, and checks their sum. */
#define CHECK_SUM(call, values, expected)                     \
  do {                                                        \
    double sum = 0;                                           \
    start_afresh();                                           \
    CHECK_OK(call);                                           \
    for (int i = 0; i < DRAWS; i++) sum += (double)values[i]; \
    CHECK_DOUBLE(sum, expected);                              \
  } while (0)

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
    if (fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)) FAIL("raised by %g and %g", a, b);
  }
}

int main(void) {
  RUN(values_are_the_same_as_in_rust);
  RUN(stream_depends_on_its_name_alone_singly_or_in_arrays);
  RUN(refused_draw_writes_nothing_and_leaves_the_stream);
  RUN(no_parameter_raises_a_floating_point_exception);
  CHECK_OK(cuesim_engine_free(engine));
  return 0;
}
