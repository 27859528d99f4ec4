/* Couples an adaptive solver, SUNDIALS CVODE, to a plan. The solver stops at every event, and its
 * root finding ends each charge at the instant the battery is full. A replan then brings the rest
 * forward. The instants are checked against the closed-form answer. Two alarms sample the first
 * minute, and some of their rings fall too close together for the solver. */
#include <cuesim.h>
#include <cvode/cvode.h>
#include <float.h>
#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

/* A charger drives the charge, in watt-hours, toward LIMIT with the time constant TAU. */
static const double FULL = 100, LIMIT = 120, TAU = 1200;

typedef struct {
  N_Vector charge;
  double watts;
  /* The task that is charging, or 0, and when the closed form says that it will be done. */
  int32_t charging;
  double full_at;
  /* The alarms that take samples. */
  int32_t alarms[2];
  /* How many samples were taken, and how many steps were too short for the solver. */
  int samples, slivers;
} Battery;

static void must(cuesim_status status) {
  if (status == CUESIM_OK) return;
  fprintf(stderr, "%s\n", cuesim_last_error());
  exit(EXIT_FAILURE);
}

/* CVODE has printed its own message. */
static int solved(int flag) {
  if (flag < 0) exit(EXIT_FAILURE);
  return flag;
}

static int rate(sunrealtype t, N_Vector charge, N_Vector change, void *user) {
  const Battery *battery = user;
  const double inflow = battery->charging ? (LIMIT - NV_Ith_S(charge, 0)) / TAU : 0;
  NV_Ith_S(change, 0) = inflow - battery->watts / 3600;
  (void)t;
  return 0;
}

static int fullness(sunrealtype t, N_Vector charge, sunrealtype *root, void *user) {
  *root = ((const Battery *)user)->charging ? NV_Ith_S(charge, 0) - FULL : -1;
  (void)t;
  return 0;
}

static double attribute(cuesim_engine *engine, int32_t task, const char *name) {
  double value = 0;
  const cuesim_status status = cuesim_task_attribute_number(engine, task, name, &value);
  if (status != CUESIM_ERROR_NOT_FOUND) must(status);
  return value;
}

static int32_t switch_load(cuesim_engine *engine, const cuesim_event *event, void *user) {
  Battery *battery = user;
  const int starts = event->type == CUESIM_TASK_START;
  const double charge = NV_Ith_S(battery->charge, 0);
  battery->watts += (starts ? 1 : -1) * attribute(engine, event->task, "watts");
  if (attribute(engine, event->task, "charger") != 0) {
    battery->charging = starts ? event->task : 0;
    battery->full_at = event->time + TAU * log((LIMIT - charge) / (LIMIT - FULL));
  }
  char name[64];
  must(cuesim_task_name(engine, event->task, name, sizeof name, NULL));
  const char *ending = event->key == CUESIM_PHASE_ENDED_EARLY ? "ends early" : "ends";
  printf("%7.2f s %7.2f Wh  %s %s\n", event->time, charge, name, starts ? "starts" : ending);
  return 0;
}

static int32_t sample(cuesim_engine *engine, const cuesim_event *event, void *user) {
  Battery *battery = user;
  ++battery->samples;
  if (event->time >= 60) must(cuesim_alarm_remove(engine, battery->alarms[event->key]));
  return cuesim_trace_observe(engine, "sample", NV_Ith_S(battery->charge, 0));
}

/* Gives the largest error in the time of a full battery. */
static double run(cuesim_engine *engine, void *cvode, Battery *battery) {
  const double t_final = 9600;
  double t = 0, stop, worst = 0;
  for (;;) {
    /* With the whole run as its step, this gives the time of the next event. */
    must(cuesim_engine_limit_step(engine, t_final, t_final, &stop));
    if (stop == t) return worst;
    /* Events can be a rounding error apart, which is less than CVODE can step. */
    if (stop - t < 4 * DBL_EPSILON * fabs(stop)) {
      t = stop;
      must(cuesim_engine_advance_to(engine, t, NULL));
      ++battery->slivers;
      continue;
    }
    /* An event may have changed the equations, so the solver's history is of no use. */
    solved(CVodeReInit(cvode, t, battery->charge));
    solved(CVodeSetStopTime(cvode, stop));
    const int flag = solved(CVode(cvode, stop, battery->charge, &t, CV_NORMAL));
    must(cuesim_engine_advance_to(engine, t, NULL));
    must(cuesim_trace_observe(engine, "watt_hours", NV_Ith_S(battery->charge, 0)));
    if (flag == CV_ROOT_RETURN && battery->charging) {
      worst = fmax(worst, fabs(t - battery->full_at));
      must(cuesim_task_end_now(engine, battery->charging, "the battery is full"));
      must(cuesim_engine_replan(engine, NULL));
    }
  }
}

int main(void) {
  SUNContext context;
  solved(SUNContext_Create(0, &context));
  Battery battery = {.charge = N_VNew_Serial(1, context)};
  NV_Ith_S(battery.charge, 0) = 40;
  SUNMatrix matrix = SUNDenseMatrix(1, 1, context);
  SUNLinearSolver solver = SUNLinSol_Dense(battery.charge, matrix, context);
  void *cvode = CVodeCreate(CV_BDF, context);
  solved(CVodeInit(cvode, rate, 0, battery.charge));
  solved(CVodeSStolerances(cvode, 1e-11, 1e-11));
  solved(CVodeSetLinearSolver(cvode, solver, matrix));
  solved(CVodeSetUserData(cvode, &battery));
  solved(CVodeRootInit(cvode, 1, fullness));

  cuesim_scenario *scenario;
  cuesim_plan *plan;
  cuesim_engine *engine;
  must(cuesim_scenario_load("battery.scn", &scenario));
  must(cuesim_plan_create(scenario, NULL, &plan));
  must(cuesim_engine_create(plan, 0, &engine));
  must(cuesim_engine_on_task_start(engine, switch_load, &battery));
  must(cuesim_engine_on_task_end(engine, switch_load, &battery));
  /* In floating point, 3 * 0.1 is not 0.3, but the next number after it. */
  int32_t sampler;
  must(cuesim_component_add(engine, "sampler", sample, &battery, &sampler));
  must(cuesim_alarm_add(engine, sampler, /* key */ 0, /* anchor */ 0, 0.1, &battery.alarms[0]));
  must(cuesim_alarm_add(engine, sampler, /* key */ 1, /* anchor */ 0, 0.3, &battery.alarms[1]));

  const int agrees = run(engine, cvode, &battery) < 1e-4;
  printf("The charges end %s 0.1 ms of the closed form.\n", agrees ? "within" : "NOT within");
  printf("%d samples were taken, and %d steps were too short to solve.\n", battery.samples,
         battery.slivers);
  must(cuesim_trace_export(engine, "battery.csv"));

  must(cuesim_engine_free(engine));
  must(cuesim_plan_free(plan));
  must(cuesim_scenario_free(scenario));
  CVodeFree(&cvode);
  SUNLinSolFree(solver);
  SUNMatDestroy(matrix);
  N_VDestroy(battery.charge);
  SUNContext_Free(&context);
  return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
