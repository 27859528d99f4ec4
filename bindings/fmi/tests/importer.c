/* Both versions of the station's FMU in one process, beside the host's own libcuesim.
 *
 *   importer FOLDER
 */
#include "importer.h"

#include <math.h>
#include <pthread.h>

static Fmu fmus[2];
/* The one under test, and the other. */
static const Fmu *fmu, *other;

static void outputs_follow_setups_runs_and_teardowns(void) {
  const struct {
    double time, load, is_running, watts, band, disk, battery;
  } expected[] = {
      {100, 0, 0, 72, 7, 0, 50},    {110, 1, 0, 72, 7, 0, 49.8}, {125, 1, 1, 432, 7, 0, 49.5},
      {145, 1, 1, 360, 0, 0, 47.1}, {185, 1, 0, 0, 0, 2, 43.1},  {190, 0, 0, 0, 0, 2, 43.1},
  };
  Instance it;
  start(&it, fmu, 100);
  for (int i = 0; i < 6; i++) {
    if (i > 0)
      CHECK_INT(step(&it, expected[i - 1].time, expected[i].time - expected[i - 1].time), OK);
    CHECK_DOUBLE(real(&it, TIME), expected[i].time);
    CHECK_DOUBLE(real(&it, DISH_LOAD), expected[i].load);
    CHECK_DOUBLE(boolean(&it, FIRST_RUNNING), expected[i].is_running);
    CHECK_DOUBLE(real(&it, WATTS_SUM), expected[i].watts);
    CHECK_DOUBLE(real(&it, BAND_SUM), expected[i].band);
    CHECK_DOUBLE(real(&it, DISK_LEVEL), expected[i].disk);
    CHECK(fabs(real(&it, BATTERY_LEVEL) - expected[i].battery) < 1e-12);
  }
  free_instance(&it);
}

static void a_run_may_start_before_the_epoch_or_after_it(void) {
  Instance early, late;
  start(&early, fmu, -20);
  CHECK_INT(step(&early, -20, 119), OK);
  CHECK(!boolean(&early, HEAT_RUNNING) && real(&early, BATTERY_LEVEL) == 50);
  CHECK_INT(step(&early, 99, 1), OK);
  CHECK(boolean(&early, HEAT_RUNNING));
  CHECK_INT(step(&early, 100, 200), OK);
  start(&late, fmu, 300);
  CHECK(boolean(&late, SECOND_RUNNING));
  CHECK_DOUBLE(real(&late, BATTERY_LEVEL), real(&early, BATTERY_LEVEL));
  free_instance(&early);
  free_instance(&late);
}

/* From 100, through a storm that fails the first pass, to a time when the dish is still out. */
static void fly_into_the_storm(Instance *it) {
  CHECK_INT(step(it, 100, 30), OK);
  CHECK_INT(set_boolean(it, DISH_OUT, true), OK);
  CHECK_INT(set_boolean(it, BATTERY_USE_MEASURED, true), OK);
  CHECK_INT(set_real(it, BATTERY_MEASURED, 30), OK);
  CHECK_INT(step(it, 130, 190), OK);
  CHECK(!boolean(it, SECOND_RUNNING) && real(it, DISK_LEVEL) == 0);
}

/* Gives the trace, which the caller frees. */
static char *fly_out_of_the_storm(Instance *it, const char *trace) {
  CHECK(boolean(it, DISH_OUT) && real(it, TIME) == 320);
  CHECK_INT(set_boolean(it, DISH_OUT, false), OK);
  CHECK_INT(step(it, 320, 15), OK);
  CHECK(boolean(it, SECOND_RUNNING));
  CHECK_INT(set_boolean(it, BATTERY_USE_MEASURED, false), OK);
  CHECK_INT(step(it, 335, 1000), OK);
  CHECK_INT(set_trace_file(it, trace), OK);
  if (call(it, "Terminate") != OK) FAIL("%s", it->message);
  return read_file(trace);
}

static void check_flies_out_alike(Instance *it, const char *expected) {
  char *trace = fly_out_of_the_storm(it, "trace.csv");
  CHECK_TEXT(trace, expected);
  CHECK(remove("trace.csv") == 0);
  free(trace);
}

static void a_run_is_the_same_from_a_state_from_its_bytes_and_after_a_reset(void) {
  Instance it, second;
  void *state = NULL, *copy = NULL;
  size_t size;
  start(&it, fmu, 100);
  CHECK_INT(get_state(&it, &state), OK);
  free(serialize(&it, state, &size));
  fly_into_the_storm(&it);
  CHECK_INT(get_state(&it, &state), OK);
  char *trace = fly_out_of_the_storm(&it, "unbroken.csv");
  CHECK_CONTAINS(trace, "first fails at 130: dish is out");
  CHECK_CONTAINS(trace, "second placed to run from 335 to 435: dish is back");
  CHECK_CONTAINS(trace, "fourth dropped");
  for (int again = 0; again < 2; again++) {
    CHECK_INT(set_state(&it, state), OK);
    check_flies_out_alike(&it, trace);
  }
  CHECK_INT(call(&it, "Reset"), OK);
  CHECK(!boolean(&it, BATTERY_USE_MEASURED) && real(&it, BATTERY_MEASURED) == 50);
  initialize(&it, 100);
  fly_into_the_storm(&it);
  check_flies_out_alike(&it, trace);

  CHECK(instantiate(&second, fmu));
  CHECK_INT(set_state(&second, state), OK);
  check_flies_out_alike(&second, trace);
  char *bytes = serialize(&it, state, &size);
  free_instance(&it);
  CHECK_INT(deserialize(&second, bytes, size, &copy), OK);
  CHECK_INT(set_state(&second, copy), OK);
  CHECK_INT(free_state(&second, &copy), OK);
  CHECK(!copy);
  check_flies_out_alike(&second, trace);
  free_instance(&second);
  free(bytes);
  free(trace);
}

static void a_state_that_is_damaged_freed_or_anothers_is_refused(void) {
  Instance it, stranger;
  void *state = NULL, *strange = NULL, *copy = NULL;
  size_t size, strange_size;
  start(&it, fmu, 100);
  start(&stranger, other, 100);
  CHECK_INT(get_state(&it, &state), OK);
  CHECK_INT(get_state(&stranger, &strange), OK);
  char *bytes = serialize(&it, state, &size),
       *strange_bytes = serialize(&stranger, strange, &strange_size);
  for (size_t place = 0; place < size; place += 37) {
    CHECK_INT(deserialize(&it, bytes, place, &copy), ERROR);
    bytes[place] ^= 1;
    CHECK_INT(deserialize(&it, bytes, size, &copy), ERROR);
    bytes[place] ^= 1;
  }
  CHECK_INT(deserialize(&it, NULL, size, &copy), ERROR);
  CHECK_REFUSED(&it, deserialize(&it, strange_bytes, strange_size, &copy),
                "not a state of this FMU");
  CHECK(!copy);
  CHECK_REFUSED(&it, serialize_into(&it, state, bytes, size - 1), "the state needs");
  CHECK_REFUSED(&it, set_state(&it, strange), "is not one of this FMU's");
  CHECK_REFUSED(&it, set_state(&it, NULL), "the state is null");
  CHECK_INT(set_state(&it, state), OK);
  CHECK_INT(step(&it, 100, 1), OK);
  copy = state;
  CHECK_INT(free_state(&it, &state), OK);
  CHECK_REFUSED(&it, set_state(&it, copy), "has been freed");
  CHECK_REFUSED(&it, get_state(&it, &copy), "has been freed");
  free_instance(&it);
  free_instance(&stranger);
  free(bytes);
  free(strange_bytes);
}

static void a_call_in_the_wrong_mode_is_refused_until_a_reset(void) {
  Instance it;
  CHECK(instantiate(&it, fmu));
  CHECK_REFUSED(&it, step(&it, 100, 1), "DoStep: this call is not allowed before initialization");
  CHECK_REFUSED(&it, enter_initialization(&it, 100, 200), "after an error, until a reset");
  CHECK_INT(call(&it, "Reset"), OK);
  CHECK_INT(enter_initialization(&it, 100, 200), OK);
  CHECK_REFUSED(&it, call(&it, "Terminate"), "in Initialization Mode");
  CHECK_INT(call(&it, "Reset"), OK);
  initialize(&it, 100);
  CHECK_INT(call(&it, "Terminate"), OK);
  CHECK(boolean(&it, HEAT_RUNNING));
  CHECK_REFUSED(&it, set_boolean(&it, DISH_OUT, true), "after termination");
  free_instance(&it);
  it.handle = NULL;
  CHECK_INT(step(&it, 100, 1), ERROR);
  free_instance(&it);
}

static void bad_arguments_are_refused_with_their_causes(void) {
  Instance it;
  void *state = NULL;
  double value;
  start(&it, fmu, 100);
  CHECK_INT(get_state(&it, &state), OK);
#define CHECK_REFUSED_AFRESH(call, part) \
  CHECK_INT(set_state(&it, state), OK);  \
  CHECK_REFUSED(&it, call, part)
  CHECK_REFUSED_AFRESH(step(&it, 100, 0), "not one forward in time");
  CHECK_REFUSED_AFRESH(step(&it, 100, -1), "not one forward in time");
  CHECK_REFUSED_AFRESH(step(&it, 100, NAN), "not one forward in time");
  CHECK_REFUSED_AFRESH(step(&it, INFINITY, 1), "not one forward in time");
  CHECK_REFUSED_AFRESH(step(&it, 101, 1), "begins at 101, but the FMU is at 100");
  CHECK_REFUSED_AFRESH(step(&it, 100, 2000), "after the stop time");
  CHECK_REFUSED_AFRESH(set_real(&it, VARIABLE_COUNT, 1), "value reference 17");
  CHECK_REFUSED_AFRESH(set_real(&it, DISH_OUT, 1), "no variable of this type");
  CHECK_REFUSED_AFRESH(set_real(&it, DISH_LOAD, 1), "is no input");
  CHECK_REFUSED_AFRESH(transfer(&it, "GetReal", "GetFloat64", -1u, &value), "4294967295");
  CHECK_REFUSED_AFRESH(transfer(&it, "GetInteger", "GetInt32", TIME, &value), "no variable");
  CHECK_REFUSED_AFRESH(transfer(&it, "GetReal", "GetFloat64", TIME, NULL), "values is null");
  CHECK_REFUSED_AFRESH(set_trace_file(&it, NULL), "the text is null");
  CHECK_REFUSED_AFRESH(call(&it, fmu->version == 2 ? "CancelStep" : "EnterConfigurationMode"),
                       "offers nothing");
  CHECK_INT(set_state(&it, state), OK);
  CHECK_INT(set_real(&it, DISK_MEASURED, NAN), OK);
  CHECK_INT(set_boolean(&it, DISK_USE_MEASURED, true), OK);
  CHECK_REFUSED(&it, step(&it, 100, 1), "is not a number");
  CHECK_INT(call(&it, "Reset"), OK);
  CHECK_REFUSED(&it, enter_initialization(&it, 100, 99), "the stop time");
  CHECK_INT(call(&it, "Reset"), OK);
  CHECK_INT(set_trace_file(&it, "%s#/trace.csv"), OK);
  CHECK_INT(enter_initialization(&it, 100, 200), OK);
  CHECK_REFUSED(&it, call(&it, "ExitInitializationMode"), "%s##/trace.csv");
  free_instance(&it);
}

static void there_is_no_instance_without_the_right_resources(void) {
  Instance it;
  Fmu wrong = *fmu;
  strcpy(wrong.token, other->token);
  CHECK(!instantiate(&it, &wrong));
  CHECK_CONTAINS(it.message, "but that of the resources is");
  strcpy(wrong.resources, "file:/missing");
  CHECK(!instantiate(&it, &wrong));
  CHECK_CONTAINS(it.message, "/missing/variables.txt");
}

static void *fly(void *number) {
  const int place = *(int *)number;
  char path[32];
  snprintf(path, sizeof path, "%d.csv", place);
  Instance it;
  void *state = NULL;
  start(&it, &fmus[place % 2], 100);
  fly_into_the_storm(&it);
  CHECK(get_state(&it, &state) == OK && set_state(&it, state) == OK);
  char *trace = fly_out_of_the_storm(&it, path);
  free_instance(&it);
  return trace;
}

static void *return_to(void *state) {
  Instance it;
  size_t size;
  CHECK(instantiate(&it, fmu));
  for (int i = 0; i < 500; i++) {
    if (set_state(&it, state) != OK) FAIL("%s", it.message);
    if (i == 250) free(serialize(&it, state, &size));
  }
  CHECK(boolean(&it, DISH_OUT) && real(&it, TIME) == 320);
  free_instance(&it);
  return NULL;
}

static void instances_on_threads_may_share_a_state(void) {
  Instance it;
  void *state = NULL;
  start(&it, fmu, 100);
  fly_into_the_storm(&it);
  CHECK_INT(get_state(&it, &state), OK);
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, return_to, state) == 0);
  for (int i = 0; i < 4; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  free_instance(&it);
}

/* Were a name of the FMUs' copies of the library bound to the host's, this would be its last error.
 */
static void instances_on_threads_and_the_hosts_library_leave_each_other_alone(void) {
  cuesim_engine *engine;
  CHECK_OK(cuesim_engine_create(NULL, 0, &engine));
  CHECK_OK(cuesim_set_last_error("the host's own"));
  pthread_t threads[4];
  int numbers[] = {0, 1, 2, 3};
  for (int i = 1; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, fly, &numbers[i]) == 0);
  char *first = fly(&numbers[0]);
  for (int i = 1; i < 4; i++) {
    void *trace;
    CHECK(pthread_join(threads[i], &trace) == 0);
    CHECK_TEXT(trace, first);
    free(trace);
  }
  free(first);
  CHECK_TEXT(cuesim_last_error(), "the host's own");
  CHECK_OK(cuesim_engine_free(engine));
}

int main(int argc, char **argv) {
  CHECK_INT(argc, 2);
  for (int i = 0; i < 2; i++) load(&fmus[i], 2 + i, argv[1]);
  for (int i = 0; i < 2; i++) {
    fmu = &fmus[i];
    other = &fmus[1 - i];
    printf("FMI %d\n", fmu->version);
    RUN(outputs_follow_setups_runs_and_teardowns);
    RUN(a_run_may_start_before_the_epoch_or_after_it);
    RUN(a_run_is_the_same_from_a_state_from_its_bytes_and_after_a_reset);
    RUN(a_state_that_is_damaged_freed_or_anothers_is_refused);
    RUN(a_call_in_the_wrong_mode_is_refused_until_a_reset);
    RUN(bad_arguments_are_refused_with_their_causes);
    RUN(there_is_no_instance_without_the_right_resources);
    RUN(instances_on_threads_may_share_a_state);
  }
  RUN(instances_on_threads_and_the_hosts_library_leave_each_other_alone);
  for (int i = 0; i < 2; i++) CHECK(dlclose(fmus[i].library) == 0);
}
