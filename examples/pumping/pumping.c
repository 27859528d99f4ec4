/* A pumping station fills a water tower that a town draws on. Pumping earns nothing: each run is a
 * cost, multiplied by the tariff that it runs under, so the plan buys the cheapest water that keeps
 * the tank above its reserve. Then a main bursts. Left alone, the plan eats into the reserve. When
 * the station reports its gauge, amends the forecast and plans again, the reserve holds. */
#include "../check.h"

#include <math.h>
#include <stdbool.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

enum { HOUR = 3600, DAY = 24 * HOUR, STEP = 300 };
/* The ids of the only resource and the only store. */
enum { PUMPS = 1, TANK = 1 };
/* Volumes are in cubic metres, and flows are for each hour. */
enum { TANK_SIZE = 1000, RESERVE = 300, AT_MIDNIGHT = 400, PUMP_FLOW = 100, PUMP_KILOWATTS = 30 };
enum { RUNS_ON_OFFER = 32 };

/* A value that holds from one hour of the day to another. */
typedef struct {
  const char *name;
  int from, to;
  double value;
} Period;

static const Period demands[] = {{"night", 0, 6, 40},
                                 {"morning", 6, 9, 160},
                                 {"day", 9, 17, 90},
                                 {"evening", 17, 21, 150},
                                 {"late", 21, 24, 60}};
/* The price of a kilowatt-hour. */
static const Period tariffs[] = {
    {"night", 0, 6, 0.10}, {"day", 6, 17, 0.20}, {"peak", 17, 21, 0.50}, {"late", 21, 24, 0.25}};
/* No forecast knows of this one. It takes a crew six hours to shut off a burst main. */
enum { HOURS_TO_SHUT_OFF = 6 };
static const Period burst = {"burst", 10, 10 + HOURS_TO_SHUT_OFF, 70};

static cuesim_planner *planner;

static bool holds(const Period *period, double time) {
  return period->from * HOUR <= time && time < period->to * HOUR;
}

/* Of periods that cover the day, the place of the one that holds at a time. */
static int place_at(const Period *periods, double time) {
  int place = 0;
  while (!holds(&periods[place], time)) place++;
  return place;
}

/* A run is an hour of one pump, and has an option for each tariff. */
static void add_run(cuesim_scenario *station, int number) {
  char name[16];
  int32_t run, option;
  snprintf(name, sizeof name, "run_%d", number);
  check(cuesim_scenario_add_task(station, name, HOUR, 0, &run));
  check(cuesim_scenario_set_priority(station, run, -PUMP_KILOWATTS));
  check(cuesim_scenario_add_requirement(station, run, 0, PUMPS, 1, 0, 0));
  check(cuesim_scenario_add_flow(station, run, 0, TANK, PUMP_FLOW, CUESIM_PER_HOUR));
  for (const Period *it = tariffs; it < tariffs + COUNT(tariffs); it++) {
    check(cuesim_scenario_add_option(station, run, it->name, CUESIM_SAME_DURATION, &option));
    check(cuesim_scenario_add_task_window(station, run, option, it->from * HOUR, it->to * HOUR));
    check(cuesim_scenario_set_option_priority(station, run, option, it->value));
  }
}

static cuesim_plan *plan_the_day(void) {
  cuesim_scenario *station;
  cuesim_plan *plan;
  check(cuesim_scenario_create(&station));
  check(cuesim_scenario_set_name(station, "a day at a pumping station"));
  check(cuesim_scenario_set_objective(station, CUESIM_OBJECTIVE_TASKS));
  check(cuesim_scenario_set_horizon(station, DAY));
  check(cuesim_scenario_set_time_step(station, STEP));
  check(cuesim_scenario_add_resource(station, "pumps", 2, NULL));
  check(cuesim_scenario_add_store_with_floor(station, "tank", TANK_SIZE, AT_MIDNIGHT, RESERVE,
                                             NULL));
  for (const Period *it = demands; it < demands + COUNT(demands); it++)
    check(cuesim_scenario_add_store_flow(station, TANK, -it->value, CUESIM_PER_HOUR,
                                         it->from * HOUR, it->to * HOUR));
  for (int number = 1; number <= RUNS_ON_OFFER; number++) add_run(station, number);
  check(cuesim_plan_create(station, planner, &plan));
  check(cuesim_scenario_free(station));
  return plan;
}

/* An amendment's flows replace all of their store's future ones, so it gives the demand again. */
static void plan_for_leak(cuesim_engine *engine, double leak) {
  const double time = now(engine);
  char forecast[512], *end = forecast;
  end += sprintf(end, "store_flow tank %g/h %g %g\n", -leak, time, time + HOURS_TO_SHUT_OFF * HOUR);
  for (const Period *it = demands + place_at(demands, time); it < demands + COUNT(demands); it++)
    end += sprintf(end, "store_flow tank %g/h %g %dh\n", -it->value, fmax(time, it->from * HOUR),
                   it->to);
  check(cuesim_engine_amend(engine, forecast, "a main has burst"));
  check(cuesim_engine_replan(engine, planner));
  printf("  %02d:%02d  the tank is losing %g m3/h more than it should; planning again\n",
         (int)time / HOUR, (int)time % HOUR / 60, leak);
}

/* Tells the engine what the gauge reads. Gives how fast the tank is falling behind the plan. */
static double report(cuesim_engine *engine, double gauge) {
  double expected;
  check(cuesim_store_level(engine, TANK, &expected));
  check(cuesim_store_set_level(engine, TANK, gauge, "gauge"));
  return round((expected - gauge) * HOUR / STEP);
}

typedef struct {
  double lowest, cost, pump_hours[COUNT(tariffs)];
} Day;

static Day operate(const cuesim_plan *plan, bool main_bursts, bool is_watched) {
  cuesim_engine *engine;
  Day day = {.lowest = AT_MIDNIGHT};
  double volume = AT_MIDNIGHT, pumps;
  check(cuesim_engine_create(plan, 0, &engine));
  check(cuesim_engine_advance_to(engine, 0, NULL));
  for (int time = 0; time < DAY; time += STEP) {
    const int tariff = place_at(tariffs, time);
    const double leak = main_bursts && holds(&burst, time) ? burst.value : 0;
    check(cuesim_resource_load(engine, PUMPS, &pumps));
    volume += (pumps * PUMP_FLOW - demands[place_at(demands, time)].value - leak) * STEP / HOUR;
    day.lowest = fmin(day.lowest, volume);
    day.pump_hours[tariff] += pumps * STEP / HOUR;
    day.cost += pumps * PUMP_KILOWATTS * tariffs[tariff].value * STEP / HOUR;
    check(cuesim_engine_advance_to(engine, time + STEP, NULL));
    if (!is_watched) continue;
    const double loss = report(engine, volume);
    if (loss > 0) plan_for_leak(engine, loss);
  }
  if (is_watched) check(cuesim_report_write(engine, "pumping.html"));
  check(cuesim_engine_free(engine));
  return day;
}

static bool kept_reserve(Day day) { return day.lowest > RESERVE - 0.001; }

static Day describe(Day day) {
  printf("  pump hours:");
  for (int i = 0; i < COUNT(tariffs); i++) printf(" %g %s,", day.pump_hours[i], tariffs[i].name);
  printf(" costing %.2f\n", day.cost);
  printf("  the reserve %s\n", kept_reserve(day) ? "holds" : "is BREACHED");
  return day;
}

static void claim(bool is_true, const char *what) {
  if (is_true) return;
  fprintf(stderr, "it is false that %s\n", what);
  exit(EXIT_FAILURE);
}

int main(void) {
  enum { PEAK = 2 };
  check(cuesim_planner_create(&planner));
  check(cuesim_planner_set_effort(planner, 5));
  cuesim_plan *plan = plan_the_day();

  puts("A quiet day:");
  const Day quiet = describe(operate(plan, false, false));
  claim(kept_reserve(quiet) && quiet.pump_hours[PEAK] == 0, "the plan is safe and off peak");

  printf("\nA main bursts at %d:00, and nobody looks:\n", burst.from);
  claim(!kept_reserve(describe(operate(plan, true, false))), "the burst does harm");

  puts("\nThe same burst, with the gauge reported:");
  const Day saved = describe(operate(plan, true, true));
  claim(kept_reserve(saved) && saved.pump_hours[PEAK] == 0, "the new one is safe and off peak");

  check(cuesim_plan_free(plan));
  check(cuesim_planner_free(planner));
  return 0;
}
