/* Random models, with many ties, against what must hold of every one: units and items are
 * conserved, each event and interrupt is seen once, waits end on time, and nobody waits in vain. */
#include "check.h"

enum { SEEDS = 300, ACTORS = 7, SITES = 2, MOST_CONDITIONS = 4, MOST_PARCELS = 8192, END = 25 };

typedef struct {
  int64_t id;
  int started, ended, cancelled;
  int64_t held[SITES + 1];
  int64_t interrupts_sent, interrupts_seen;
  /* The wait that it is in. */
  cuesim_condition conditions[MOST_CONDITIONS];
  int count, needs_all, putting;
  int64_t arrival;
  double since, deadline;
} Actor;

/* An item or an event, whose key is its place in the ledger. */
typedef struct {
  int sent, seen, released;
} Parcel;

static struct {
  cuesim_engine *engine;
  Actor actors[ACTORS];
  Parcel parcels[MOST_PARCELS];
  int64_t parcel_count, arrivals, units[SITES + 1], room[SITES + 1];
  double clock;
} model;

static int seed;
/* How often a wait was met, timed out, interrupted, pre-empted and cancelled. */
static int endings[5];

#define HOLDS(condition)                                                            \
  do {                                                                              \
    if (!(condition)) FAIL("seed %d, time %g: %s", seed, model.clock, #condition); \
  } while (0)

static int draw(int low, int high) {
  int64_t value;
  CHECK_OK(cuesim_random_integer(model.engine, CUESIM_DEFAULT_STREAM, low, high, 1, &value));
  return (int)value;
}

static double now(void) {
  const double before = model.clock;
  CHECK_OK(cuesim_engine_now(model.engine, &model.clock));
  HOLDS(model.clock >= before);
  return model.clock;
}

static void release(void *parcel) { ((Parcel *)parcel)->released++; }

static cuesim_message new_parcel(void) {
  HOLDS(model.parcel_count < MOST_PARCELS);
  const int64_t key = model.parcel_count++;
  return (cuesim_message){.target = draw(1, SITES), .type = draw(0, 1), .key = key,
                          .data = &model.parcels[key], .size = sizeof(Parcel), .release = release};
}

static void see(const cuesim_event *event) {
  Parcel *parcel = &model.parcels[event->key];
  HOLDS(event->data == parcel && !parcel->released && !parcel->seen);
  parcel->seen = 1;
}

static int32_t take_stray(cuesim_engine *engine, const cuesim_event *event, void *user) {
  (void)engine, (void)user;
  see(event);
  return 0;
}

static const cuesim_condition *wanted(const Actor *actor, int32_t kind, int64_t site) {
  for (int i = 0; i < actor->count; i++) {
    if (actor->conditions[i].kind == kind && actor->conditions[i].id == site) {
      return &actor->conditions[i];
    }
  }
  return NULL;
}

/* An actor has one grant of a pool at most, so that it knows which it has lost. */
static cuesim_condition draw_condition(const Actor *actor) {
  const int site = draw(1, SITES);
  const Actor *other = &model.actors[draw(0, ACTORS - 1)];
  switch (draw(0, 9)) {
    case 0: return (cuesim_condition){.kind = CUESIM_FOR_INSTANT_END};
    case 1: return (cuesim_condition){.kind = CUESIM_FOR_EVENT, .type = draw(0, 1)};
    case 2:
    case 3: return (cuesim_condition){.kind = CUESIM_FOR_ITEM, .id = site, .priority = draw(0, 1)};
    case 4:
      if (other != actor) return (cuesim_condition){.kind = CUESIM_FOR_PROCESS, .id = other->id};
      break;
    case 5: break;
    default:
      if (actor->held[site] || wanted(actor, CUESIM_FOR_UNITS, site)) break;
      const int units = draw(1, (int)model.units[site]), priority = draw(0, 2);
      return (cuesim_condition){.kind = CUESIM_FOR_UNITS, .id = site, .units = units,
                                .priority = priority, .preempt = draw(0, 1)};
  }
  return (cuesim_condition){.kind = CUESIM_FOR_DELAY, .delay = draw(0, 2)};
}

static double begin_wait(Actor *actor) {
  const double timeout = draw(0, 9) ? draw(0, 3) : CUESIM_FOREVER;
  actor->since = now();
  actor->deadline = actor->since + timeout;
  actor->arrival = model.arrivals++;
  return timeout;
}

static void end_wait(Actor *actor, cuesim_status status) {
  HOLDS(status == CUESIM_OK || (status >= CUESIM_TIMED_OUT && status <= CUESIM_CANCELLED));
  endings[status ? status - CUESIM_TIMED_OUT + 1 : 0]++;
  HOLDS(now() <= actor->deadline);
  HOLDS((status == CUESIM_CANCELLED) == actor->cancelled || (actor->putting && !status));
  cuesim_wakeup wakeup = {0};
  if (status) CHECK_OK(cuesim_wait_result(model.engine, &wakeup));
  HOLDS(wakeup.status == status);
  if (status == CUESIM_TIMED_OUT) HOLDS(now() == actor->deadline);
  if (status == CUESIM_INTERRUPTED) HOLDS(wakeup.code == ++actor->interrupts_seen);
  if (status == CUESIM_PREEMPTED) {
    HOLDS(actor->held[wakeup.code] ||
          (actor->needs_all && wanted(actor, CUESIM_FOR_UNITS, wakeup.code)));
    actor->held[wakeup.code] = 0;
  }
  actor->count = actor->putting = 0;
}

static void note_gain(Actor *actor, int place, int met) {
  const cuesim_condition *condition = &actor->conditions[place];
  cuesim_event parcel;
  const int received = cuesim_wait_received(model.engine, place + 1, &parcel) == CUESIM_OK;
  if (received) see(&parcel);
  if (condition->kind == CUESIM_FOR_ITEM) HOLDS(received == met);
  if (condition->kind == CUESIM_FOR_EVENT && received) HOLDS(parcel.type == condition->type);
  if (!met) return;
  if (condition->kind == CUESIM_FOR_EVENT) HOLDS(received);
  if (condition->kind == CUESIM_FOR_DELAY) HOLDS(now() >= actor->since + condition->delay);
  if (condition->kind == CUESIM_FOR_UNITS) actor->held[condition->id] = condition->units;
  if (condition->kind == CUESIM_FOR_PROCESS) {
    const Actor *other = &model.actors[condition->id - 1];
    HOLDS(other->ended || (other->cancelled && !other->started));
  }
}

/* One condition goes through the call that is made for it, where there is one. */
static cuesim_status wait_for_one(const cuesim_condition *it, double timeout) {
  const int32_t site = (int32_t)it->id;
  switch (it->kind) {
    case CUESIM_FOR_EVENT: return cuesim_receive(model.engine, it->type, 0, timeout, NULL);
    case CUESIM_FOR_PROCESS: return cuesim_process_join(model.engine, it->id, timeout);
    case CUESIM_FOR_ITEM: return cuesim_queue_take(model.engine, site, it->priority, timeout, NULL);
    case CUESIM_FOR_UNITS:
      return cuesim_pool_acquire(model.engine, site, it->units, it->priority, it->preempt, timeout);
    default: return cuesim_wait_any(model.engine, it, 1, timeout, NULL);
  }
}

static void wait_at_random(Actor *actor) {
  const int count = draw(0, 1) ? 1 : draw(2, MOST_CONDITIONS);
  for (; actor->count < count; actor->count++) {
    actor->conditions[actor->count] = draw_condition(actor);
  }
  actor->needs_all = count > 1 && draw(0, 1);
  const double timeout = begin_wait(actor);
  const cuesim_condition *conditions = actor->conditions;
  int32_t which = 1;
  const cuesim_status status =
      count == 1         ? wait_for_one(conditions, timeout)
      : actor->needs_all ? cuesim_wait_all(model.engine, conditions, count, timeout)
                         : cuesim_wait_any(model.engine, conditions, count, timeout, &which);
  for (int place = 0; place < count; place++) {
    note_gain(actor, place, status == CUESIM_OK && (actor->needs_all || place == which - 1));
  }
  end_wait(actor, status);
}

static void put(Actor *actor) {
  const cuesim_message item = new_parcel();
  actor->putting = draw(1, SITES);
  actor->needs_all = 0;
  const double timeout = begin_wait(actor);
  const cuesim_status status =
      cuesim_queue_put(model.engine, actor->putting, &item, draw(0, 1), timeout);
  model.parcels[item.key].sent = status == CUESIM_OK;
  end_wait(actor, status);
}

static void sleep_a_little(Actor *actor) {
  const double delay = draw(0, 2);
  actor->needs_all = 0;
  actor->deadline = now() + delay;
  const cuesim_status status = cuesim_sleep(model.engine, delay);
  if (status == CUESIM_OK) HOLDS(now() == actor->deadline);
  end_wait(actor, status);
}

static void give_back(Actor *actor, int pool) {
  if (!actor->held[pool]) return;
  const cuesim_status status = cuesim_pool_release(model.engine, pool, actor->held[pool]);
  HOLDS(status == CUESIM_OK || status == CUESIM_PREEMPTED);
  actor->held[pool] = 0;
}

static void cancel(Actor *actor) {
  CHECK_OK(cuesim_process_cancel(model.engine, actor->id));
  actor->cancelled = 1;
}

static void meddle(void) {
  Actor *victim = &model.actors[draw(0, ACTORS - 1)];
  if (draw(0, 11) == 0) {
    cancel(victim);
  } else if (draw(0, 1) && !victim->ended && !victim->cancelled) {
    CHECK_OK(cuesim_process_interrupt(model.engine, victim->id, ++victim->interrupts_sent));
  } else {
    const cuesim_message event = new_parcel();
    CHECK_OK(cuesim_emit(model.engine, &event, draw(0, 2), NULL));
    model.parcels[event.key].sent = 1;
  }
}

static int32_t act(cuesim_engine *engine, void *user) {
  (void)engine;
  Actor *actor = user;
  HOLDS(!actor->cancelled);
  actor->started = 1;
  for (int steps = draw(5, 80); steps > 0; steps -= actor->cancelled ? 30 : 1) {
    switch (draw(0, 9)) {
      case 0: sleep_a_little(actor); break;
      case 1:
      case 2: put(actor); break;
      case 3: give_back(actor, draw(1, SITES)); break;
      case 4: meddle(); break;
      default: wait_at_random(actor);
    }
  }
  for (int pool = 1; pool <= SITES && draw(0, 3); pool++) give_back(actor, pool);
  *actor = (Actor){.id = actor->id, .started = 1, .ended = 1};
  return 0;
}

/* A wait for all may have gathered units already, so it leaves room for doubt. */
static void audit_pool(int pool) {
  int64_t held = 0, gathered = 0, waiting = 0;
  const Actor *first = NULL;
  const cuesim_condition *best = NULL;
  for (const Actor *actor = model.actors; actor < model.actors + ACTORS; actor++) {
    held += actor->held[pool];
    const cuesim_condition *request = wanted(actor, CUESIM_FOR_UNITS, pool);
    if (!request) continue;
    waiting++;
    if (actor->needs_all) gathered += request->units;
    if (!best || request->priority > best->priority ||
        (request->priority == best->priority && actor->arrival < first->arrival)) {
      best = request, first = actor;
    }
  }
  cuesim_usage usage;
  CHECK_OK(cuesim_pool_usage(model.engine, pool, &usage));
  HOLDS(held <= usage.level && usage.level <= held + gathered);
  HOLDS(usage.max_level <= model.units[pool]);
  if (gathered) return;
  HOLDS(usage.waiting == waiting);
  if (best) HOLDS(best->units > model.units[pool] - usage.level);
}

static void audit_actor(const Actor *actor) {
  HOLDS(!actor->cancelled);
  HOLDS(actor->interrupts_seen == actor->interrupts_sent && actor->deadline > now());
  cuesim_usage queue;
  if (actor->putting) {
    CHECK_OK(cuesim_queue_usage(model.engine, actor->putting, &queue));
    HOLDS(queue.level >= model.room[actor->putting]);
  }
  for (int place = 0; place < actor->count && !actor->needs_all; place++) {
    const cuesim_condition *it = &actor->conditions[place];
    HOLDS(it->kind != CUESIM_FOR_INSTANT_END);
    if (it->kind == CUESIM_FOR_DELAY) HOLDS(actor->since + it->delay > now());
    if (it->kind == CUESIM_FOR_PROCESS) HOLDS(!model.actors[it->id - 1].ended);
    if (it->kind != CUESIM_FOR_ITEM) continue;
    CHECK_OK(cuesim_queue_usage(model.engine, (int32_t)it->id, &queue));
    HOLDS(queue.level == 0);
    for (int other = 0; other < ACTORS; other++) HOLDS(model.actors[other].putting != it->id);
  }
}

/* Between instants every process is blocked, and has been told all that happened to it. */
static void audit(void) {
  for (int pool = 1; pool <= SITES; pool++) audit_pool(pool);
  for (const Actor *actor = model.actors; actor < model.actors + ACTORS; actor++) {
    if (actor->started && !actor->ended) audit_actor(actor);
  }
}

static void build(void) {
  memset(&model, 0, sizeof model);
  CHECK_OK(cuesim_engine_create(NULL, seed, &model.engine));
  for (int site = 1; site <= SITES; site++) {
    const char name[] = {(char)('0' + site), 0};
    int32_t id;
    model.units[site] = draw(1, 4);
    model.room[site] = draw(0, 3) ? draw(0, 2) : CUESIM_UNBOUNDED;
    CHECK_OK(cuesim_component_add(model.engine, name, take_stray, NULL, &id));
    CHECK_OK(cuesim_pool_add(model.engine, name, model.units[site], &id));
    CHECK_OK(cuesim_queue_add(model.engine, name, model.room[site], &id));
  }
  for (Actor *actor = model.actors; actor < model.actors + ACTORS; actor++) {
    CHECK_OK(cuesim_process_spawn(model.engine, draw(1, SITES), act, actor, &actor->id));
  }
}

static void settle_accounts(void) {
  for (int i = 0; i < ACTORS; i++) cancel(&model.actors[i]);
  cuesim_outcome outcome;
  CHECK_OK(cuesim_engine_run(model.engine, &outcome));
  HOLDS(outcome.reason == CUESIM_STOP_EMPTY);
  audit();
  cuesim_event item;
  for (int queue = 1; queue <= SITES; queue++) {
    while (cuesim_queue_take(model.engine, queue, 0, 0, &item) == CUESIM_OK) see(&item);
  }
  CHECK_OK(cuesim_engine_free(model.engine));
  for (int64_t key = 0; key < model.parcel_count; key++) {
    const Parcel parcel = model.parcels[key];
    HOLDS(parcel.seen == parcel.sent && parcel.released == parcel.sent);
  }
}

int main(int argc, char **argv) {
  const int seeds = argc > 1 ? atoi(argv[1]) : SEEDS;
  for (seed = 1; seed <= seeds; seed++) {
    build();
    for (int time = 0, end = draw(1, END); time <= end; time++) {
      if (draw(0, 1)) meddle();
      CHECK_OK(cuesim_engine_advance_to(model.engine, time, NULL));
      audit();
    }
    settle_accounts();
  }
  for (int ending = 0; ending < 5; ending++) CHECK(endings[ending] > seeds);
}
