/*
 * cuesim: plans tasks on resources, and plays them as events into your program.
 * MIT OR Apache-2.0. Generated from src/ffi by `make generate`.
 *
 * Status. A call that can fail returns CUESIM_OK or an error, and then cuesim_last_error() names
 * the cause. A failed call changes nothing, writes no output and releases no payload, except that
 * CUESIM_ERROR_BUFFER writes the length needed, and CUESIM_ERROR_HANDLER has consumed its event
 * and written the outcome.
 *
 * Handles are checked tokens, never dereferenced: a null, freed or wrong one gives a status. Each
 * is freed by its own function, in any order. Freeing NULL does nothing.
 *
 * Ids of tasks, resources, components and events are integers from 1; 0 means none.
 *
 * Text goes in as NUL-terminated UTF-8, and is copied. It comes out through `buffer`, `capacity`
 * and `length`, which may be NULL. The length does not count the NUL, so the capacity must be
 * above it. Arrays and bytes come out in the same way, but need their `length`. A NULL buffer or
 * array with a capacity of 0 asks only for the length.
 *
 * Handlers may make any call but to run or free their own engine. Neither an exception nor
 * longjmp may leave one.
 *
 * Threads. Engines are independent, and one thread at a time may use each. Scenarios and plans
 * may be shared.
 *
 * The library never exits, prints, installs signal handlers, changes errno or starts threads
 * unasked. It gives the same results under any locale and rounding mode, and with floating-point
 * traps on.
 */

#ifndef CUESIM_H
#define CUESIM_H

#include <stdint.h>

/** The header's version: major * 10000 + minor * 100 + patch. */
#define CUESIM_HEADER_VERSION 200

/** A task weighs its priority times its declared duration. This is the default. */
#define CUESIM_OBJECTIVE_TIME 0

/** A task weighs its priority. */
#define CUESIM_OBJECTIVE_TASKS 1

/** When a task starts. */
#define CUESIM_AT_START 0

/** When a task ends. */
#define CUESIM_AT_END 1

/**
 * A rate is an amount for each of these units of time, so that it stays exact. Each is its seconds.
 */
#define CUESIM_PER_SECOND 1

/** For each minute. */
#define CUESIM_PER_MINUTE 60

/** For each hour: watts, for a store of watt-hours. */
#define CUESIM_PER_HOUR 3600

/** For each day. */
#define CUESIM_PER_DAY 86400

/** As an option's duration: the task's own. */
#define CUESIM_SAME_DURATION -1

/** The level may pass neither limit of its store. This is the default. */
#define CUESIM_CLAMP_NONE 0

/** What would go above the capacity is lost, as in a full battery. */
#define CUESIM_CLAMP_TOP 1

/** Draining stops at the floor, as in an empty recorder. */
#define CUESIM_CLAMP_BOTTOM 2

/** A resource travels along straight lines. */
#define CUESIM_BY_DISTANCE 0

/** A resource turns between directions, which have three coordinates. It is measured in degrees. */
#define CUESIM_BY_ANGLE 1

/** The task runs. */
#define CUESIM_PLACED 1

/** This plan found no room for the task. */
#define CUESIM_DEFERRED 2

/** The task is proved to fit in no plan. */
#define CUESIM_INFEASIBLE 3

/** The type of a task's start. */
#define CUESIM_TASK_START -1

/** The type of a task's end. */
#define CUESIM_TASK_END -2

/**
 * The type of a process's start or wake-up, as `cuesim_engine_step` shows it. Its key is the
 * process's id.
 */
#define CUESIM_PROCESS_WAKE -3

/**
 * A task takes a resource for its setup. In this type and the next two, the key is the resource.
 */
#define CUESIM_SETUP_START -5

/** A task gives a resource back after its teardown. */
#define CUESIM_TEARDOWN_END -6

/** A task that was moved or dropped during its setup gives the resource back. */
#define CUESIM_SETUP_CANCELLED -7

/** Nothing is queued. */
#define CUESIM_STOP_EMPTY 1

/** The call did what was asked of it. */
#define CUESIM_STOP_REACHED 2

/** Going on would pass the time limit. */
#define CUESIM_STOP_TIME_LIMIT 3

/** Going on would pass the event limit. */
#define CUESIM_STOP_EVENT_LIMIT 4

/** `cuesim_engine_stop` was called. */
#define CUESIM_STOP_REQUESTED 5

/** A handler or a process has failed, or a deadlock has failed the run. */
#define CUESIM_STOP_FAILED 6

/** Nothing is queued, and processes are still waiting. `cuesim_process_report` names them. */
#define CUESIM_STOP_STALLED 7

/** The current plan has no room for the task. */
#define CUESIM_PHASE_UNPLACED 1

/** The task's start is queued. */
#define CUESIM_PHASE_WAITING 2

/** The task's start has been delivered, and its end has not. */
#define CUESIM_PHASE_RUNNING 3

/** The task ran to its end. This and the next two are also the `key` of a task's end. */
#define CUESIM_PHASE_FINISHED 4

/** The host ended the task before its time. */
#define CUESIM_PHASE_ENDED_EARLY 5

/** The host or an outage failed the task. Its successors do not run. */
#define CUESIM_PHASE_FAILED 6

/** The host took the task out before it started. */
#define CUESIM_PHASE_DROPPED 7

/** Cancel none of a component's pending events. */
#define CUESIM_CANCEL_NONE 0

/** Cancel those that are addressed to it. */
#define CUESIM_CANCEL_INCOMING 1

/** Cancel those that it sent. */
#define CUESIM_CANCEL_OUTGOING 2

/** Cancel both. */
#define CUESIM_CANCEL_BOTH 3

/** The model has gone wrong. */
#define CUESIM_LOG_ERROR 1

/** Something is amiss. The library writes its own warnings here, and names stalled processes. */
#define CUESIM_LOG_WARNING 2

/** The model's own story. */
#define CUESIM_LOG_INFO 3

/** Its details. */
#define CUESIM_LOG_DEBUG 4

/** The library writes a line for every event delivered. */
#define CUESIM_LOG_DELIVERY 5

/** The type of an alarm's event. */
#define CUESIM_ALARM -4

/**
 * As a timeout, a time limit, a maximum lag or the end of a span: none. Anything larger means the
 * same, such as infinity or Fortran's `huge`.
 */
#define CUESIM_FOREVER 1e300

/** In place of a type, matches every user's event. */
#define CUESIM_ANY_TYPE -100

/** `delay` has passed. */
#define CUESIM_FOR_DELAY 1

/** Nothing else is due at the present time. */
#define CUESIM_FOR_INSTANT_END 2

/** An event of `type` has come from `source`, as in `cuesim_receive`. */
#define CUESIM_FOR_EVENT 3

/** The same, with this `key`. */
#define CUESIM_FOR_KEYED_EVENT 4

/** Process `id` has ended. */
#define CUESIM_FOR_PROCESS 5

/** Task `id` has started, now or before. */
#define CUESIM_FOR_TASK_START 6

/** Task `id` has ended, now or before. */
#define CUESIM_FOR_TASK_END 7

/** `units` of pool `id` are granted, with `priority` and `preempt` as in `cuesim_pool_acquire`. */
#define CUESIM_FOR_UNITS 8

/** An item of queue `id` is taken, with `priority` as in `cuesim_queue_take`. */
#define CUESIM_FOR_ITEM 9

/** The same, for an item with this `key`. */
#define CUESIM_FOR_KEYED_ITEM 10

/** The same, for an item that the wait's `cuesim_test` accepts. */
#define CUESIM_FOR_FILTERED_ITEM 11

/** Signal `id` is broadcast, or is set. The value is the key of what the condition receives. */
#define CUESIM_FOR_SIGNAL 12

/** The wait's `cuesim_test` is true, now or after a broadcast of signal `id`. */
#define CUESIM_FOR_PREDICATE 13

/** An amount is got from container `id`, with `priority`. The amount goes in `delay`. */
#define CUESIM_FOR_AMOUNT 14

/** The same for an amount that is put. Its room is reserved until the whole wait is met. */
#define CUESIM_FOR_PUT_AMOUNT 15

/** The capacity of a queue that is never full. */
#define CUESIM_UNBOUNDED 9223372036854775807

/**
 * The stream that every engine has. Each draw takes a stream's id, and fills `count` values: the
 * same ones as that many calls for one. No parameter may exceed 1e300 in size.
 */
#define CUESIM_DEFAULT_STREAM 0

/** In a filter: records of every kind. */
#define CUESIM_RECORD_ANY 0

/** A task started. The label is its name, and the value its id. */
#define CUESIM_RECORD_START 1

/** A task ended. The label is its name, and the value its id. */
#define CUESIM_RECORD_END 2

/** The host measured a quantity. */
#define CUESIM_RECORD_OBSERVATION 3

/** Something entered a new state, which the value stands for. */
#define CUESIM_RECORD_STATE 4

/** Something went wrong, and the run went on. The label says what. */
#define CUESIM_RECORD_WARNING 5

/** Records in the order they were made. */
#define CUESIM_ORDER_INSERTION 0

/** Records by time. Those of one instant keep their order. */
#define CUESIM_ORDER_TIME 1

/** Each value counts once, as suits a customer's wait. */
#define CUESIM_WEIGHT_COUNT 0

/** Each value counts for as long as it held, and the last until now, as suits a queue's length. */
#define CUESIM_WEIGHT_TIME 1

/**
 * Each task's outcome, its option and times as first planned and as they now stand, its resources
 * and its attributes.
 */
#define CUESIM_TABLE_TASKS 1

/** Each change that a disturbance or a replan has made to a task, with its cause. */
#define CUESIM_TABLE_CHANGES 2

/** Each resource's load, whenever that changes. */
#define CUESIM_TABLE_LOADS 3

/** Each store's level, whenever that changes. */
#define CUESIM_TABLE_LEVELS 4

/** A clock, its pending events and its trace. One thread at a time may use it. */
typedef struct cuesim_engine cuesim_engine;

/**
 * Which tasks run, how and when, and why the others do not. A plan never changes, and threads may
 * share one. Its times are in seconds from the epoch.
 */
typedef struct cuesim_plan cuesim_plan;

/**
 * Settings for making plans. Wherever one is taken, NULL means the defaults. The same scenario,
 * effort, seed and starting plan always give the same plan.
 */
typedef struct cuesim_planner cuesim_planner;

/**
 * Tasks, the resources and stores that they use, and the precedences between them. Threads may
 * share one. Changing or freeing it does not affect the plans already made from it.
 *
 * Tasks, resources and stores are each numbered from 1 in the order they were defined, and so are
 * the options of each task. Times are in seconds from the epoch.
 */
typedef struct cuesim_scenario cuesim_scenario;

/** Replications of one model, numbered from 1, and their results. Threads may share it. */
typedef struct cuesim_study cuesim_study;

/** What a call that can fail returns. Values are only ever added. */
typedef int32_t cuesim_status;

/** How far a search has come, and the figures of its best plan so far. */
typedef struct cuesim_progress {
  /** Rounds of search completed. */
  int64_t effort;
  /** From 0 to 1, the share used of the effort or of the time, whichever is greater. */
  double fraction;
  /** What the placed tasks earn. */
  double value;
  /** When the last task ends, relative to the epoch. */
  double makespan;
  int32_t mandatory_placed;
  int32_t tasks_placed;
  int64_t reserved[2];
} cuesim_progress;

/** Returns 0 to go on searching. Anything else ends the search with the best plan so far. */
typedef int32_t (*cuesim_progress_fn)(const cuesim_progress *progress, void *user);

/**
 * What a plan achieves. Plans rank by how little their stores are out of range, then by mandatory
 * tasks placed, then value, then tasks placed, then the earlier makespan.
 */
typedef struct cuesim_figures {
  /** What the placed tasks earn. */
  double value;
  /** No plan has a greater value. */
  double value_bound;
  /** When the last task ends. */
  double makespan;
  /**
   * No plan as good in all else ends sooner. It is -1 unless all that can fit is placed in full.
   */
  double makespan_bound;
  /**
   * How far the plan is from its bound, from 0 to 1: in makespan if that has one, else in value.
   */
  double gap;
  /** The step of the grid on which time was planned. */
  double grid_step;
  /** The effort that gives this plan again, or -1 if no search made it. */
  int64_t effort;
  int32_t mandatory_placed;
  int32_t mandatory_total;
  int32_t tasks_placed;
  int32_t tasks_total;
  int32_t tasks_infeasible;
  /** 1 if it is proved that no plan ranks higher. */
  int32_t optimal;
  /** 1 if some of the scenario's times had to be rounded to the grid. */
  int32_t rounded;
  /** No plan places more mandatory tasks. If this one places as many, the rest are proved out. */
  int64_t mandatory_bound;
  /**
   * How many tasks differ from the plan that it was made from. It is -1 unless it was mended, or
   * made with pinned rows or a change cost.
   */
  int64_t tasks_changed;
  int64_t reserved[2];
} cuesim_figures;

/** A span in which a store is below its floor or above its capacity. */
typedef struct cuesim_excursion {
  /** When the level passes its limit, rounded down. */
  double start;
  /**
   * When it is back, rounded up. If it never is, the horizon, or else when the last flow or task ends.
   */
  double end;
  /** The level that is farthest from the limit. */
  double worst;
  int32_t store;
  int32_t reserved[3];
} cuesim_excursion;

/** What a plan says of one task. Unless it is placed, its times and option are 0. */
typedef struct cuesim_placement {
  /** After any setup. */
  double start;
  /** Before any teardown. */
  double end;
  /** `CUESIM_PLACED`, `CUESIM_DEFERRED` or `CUESIM_INFEASIBLE`. */
  int32_t status;
  /** The chosen option, or 0 if the task has none. */
  int32_t option;
  /** 1 if the plan file pins its row. */
  int64_t pinned;
  int64_t reserved[1];
} cuesim_placement;

/** An event as it is delivered. */
typedef struct cuesim_event {
  double time;
  int64_t id;
  int64_t key;
  /** The payload, or NULL. A copied one is aligned for a double. */
  const void *data;
  int64_t size;
  /** Users' types are 0 or more. The library's, such as `CUESIM_TASK_START`, are negative. */
  int32_t type;
  int32_t source;
  int32_t target;
  /** The task whose event this is, in which case source and target are 0. Otherwise 0. */
  int32_t task;
  int64_t reserved[2];
} cuesim_event;

/**
 * Returns 0 to go on. Anything else stops the run after this event, and the call that ran it
 * gives `CUESIM_ERROR_HANDLER`. The event and its payload last until the handler returns.
 */
typedef int32_t (*cuesim_handler)(cuesim_engine *engine, const cuesim_event *event, void *user);

/** An engine's totals so far. */
typedef struct cuesim_counts {
  /** Events delivered. */
  int64_t executed;
  /** Events queued. */
  int64_t pending;
  /** Events that no handler or process took. Each is a warning in the trace. */
  int64_t unhandled;
  /** Components, whose ids run from 1 to this. */
  int32_t components;
  /** Tasks, placed or not, whose ids run from 1 to this. */
  int32_t tasks;
  int64_t reserved[4];
} cuesim_counts;

/** An event to be sent. Every field but `target` may be left zero. */
typedef struct cuesim_message {
  int32_t target;
  /** 0 stands for the component now running, if there is one. */
  int32_t source;
  /** 0 or more. */
  int32_t type;
  int64_t key;
  const void *data;
  int64_t size;
  /**
   * With NULL, `data` is copied. Otherwise it is handed over, and this is called on it exactly
   * once: after delivery, on cancellation, or when the engine is freed. It may not call into
   * the engine. A call that fails hands nothing over.
   */
  void (*release)(void *data);
  /** Must be zero. */
  int64_t reserved;
} cuesim_message;

/** Returns 1 to select an event, and 0 to pass it over. It may not call into the engine. */
typedef int32_t (*cuesim_predicate)(const cuesim_event *event, void *user);

/** How a call that runs the engine ended. */
typedef struct cuesim_outcome {
  /** The clock. */
  double time;
  /** Events delivered by this call. */
  int64_t executed;
  /** Events still queued. */
  int64_t pending;
  /** One of `CUESIM_STOP_*`. */
  int32_t reason;
  /** What a failing handler or process returned. */
  int32_t code;
  int64_t reserved[2];
} cuesim_outcome;

/** Where a task stands in a run. The times are absolute, and 0 if it is unplaced or dropped. */
typedef struct cuesim_standing {
  /** When it started, or is planned to. */
  double start;
  /** When it ended, or is planned to. */
  double end;
  /** One of `CUESIM_PHASE_*`. */
  int32_t phase;
  /** The chosen option, or 0 if there is none. */
  int32_t option;
  int64_t reserved[2];
} cuesim_standing;

/**
 * Takes one line, such as "[12.5 info server] ready", with no newline. It may not call into the
 * engine.
 */
typedef void (*cuesim_logger)(int32_t level, const char *line, void *user);

/**
 * A process's code. Returning anything but 0 stops the run as a failing handler does, unless the
 * process had been cancelled. Neither an exception nor `longjmp` may leave it.
 */
typedef int32_t (*cuesim_process_fn)(cuesim_engine *engine, void *user);

/** One thing to wait for. Each kind reads only the fields that it names. */
typedef struct cuesim_condition {
  /** One of `CUESIM_FOR_*`. */
  int32_t kind;
  int32_t type;
  int32_t source;
  int32_t priority;
  int64_t id;
  int64_t key;
  int64_t units;
  double delay;
  int32_t preempt;
  /** Must be zero. */
  int32_t reserved;
} cuesim_condition;

/**
 * Decides the condition at `place` of a wait, which counts from 1: it returns 1 for true, and 0
 * for false. As a predicate, it has no `item`, and may call into the engine but not wait. As a
 * filter, it is shown an `item`, and may not call into the engine.
 */
typedef int32_t (*cuesim_test)(cuesim_engine *engine, int32_t place, const cuesim_event *item,
                               void *user);

/** How a wait ended. */
typedef struct cuesim_wakeup {
  cuesim_status status;
  /** With `CUESIM_OK`, the place of the condition that completed the wait, from 1. */
  int32_t which;
  /**
   * With `CUESIM_INTERRUPTED`, the interrupter's code. With `CUESIM_PREEMPTED`, the pool.
   * With `CUESIM_PROCESS_FAILED`, the process.
   */
  int64_t code;
  int64_t reserved[2];
} cuesim_wakeup;

/** Units of a pool that a process holds, or waits for. */
typedef struct cuesim_claim {
  int64_t process;
  int64_t units;
  /** When the units were granted or, for one who waits, asked for. */
  double since;
  int32_t priority;
  int32_t reserved;
} cuesim_claim;

/** How a process lost a grant. */
typedef struct cuesim_preemption {
  /** The process that took the units or shrank the pool. 0 for a handler or the host. */
  int64_t by;
  int64_t units;
  /** When the units had been granted. */
  double since;
  /** When they were lost. */
  double time;
  int64_t reserved[2];
} cuesim_preemption;

/** How a pool or a queue has been used. A mean over nothing is 0. */
typedef struct cuesim_usage {
  /** Units held, or items queued, now. */
  int64_t level;
  int64_t max_level;
  /** Waits in its wait queue now. */
  int64_t waiting;
  /** Requests granted, or items taken. */
  int64_t served;
  /** The level, averaged over time. */
  double mean_level;
  /** The number waiting, averaged over time. */
  double mean_waiting;
  /** How long a request took to be granted, or an item to be taken, on average. */
  double mean_wait;
  double max_wait;
  int64_t reserved[4];
} cuesim_usage;

/** How much of a pool's capacity has been used. */
typedef struct cuesim_utilisation {
  /** The capacity now. */
  int64_t capacity;
  /** The capacity, averaged over time. */
  double mean_capacity;
  /** The units held beyond the capacity, by those who finish after a cut, averaged over time. */
  double mean_overtime;
  /**
   * The mean of the units held over the mean capacity, or 0 if that is 0. Overtime counts as
   * use, and may take it past 1.
   */
  double share;
  int64_t reserved[2];
} cuesim_utilisation;

/** What has yet to be served, and so is missing from the waits of `cuesim_usage`. */
typedef struct cuesim_backlog {
  /** Requests that wait at a pool, or items in a queue. */
  int64_t count;
  /** How long they have waited so far, on average. */
  double mean_age;
  double max_age;
  int64_t reserved[2];
} cuesim_backlog;

/** How a container has been used. A mean over nothing is 0. */
typedef struct cuesim_level_usage {
  double level;
  double min_level;
  double max_level;
  /** Puts and gets that are waiting now. */
  int64_t waiting;
  /** Gets that were served. */
  int64_t served;
  /** The level, averaged over time. */
  double mean_level;
  /** The number waiting, averaged over time. */
  double mean_waiting;
  /** How long a get took to be served, on average. */
  double mean_wait;
  double max_wait;
  int64_t reserved[4];
} cuesim_level_usage;

/** Statistics of a label's values from the end of the warm-up on. With no values, all are 0. */
typedef struct cuesim_summary {
  int64_t count;
  double minimum;
  double maximum;
  /** Each value counts once. */
  double mean;
  /** Each value holds until the next, and the last until now. So does the warm-up's last. */
  double time_weighted_mean;
  /** The sample standard deviation: 0 for a single value. */
  double deviation;
  /** The latest value, even if it belongs to the warm-up. */
  double last;
  int64_t reserved[4];
} cuesim_summary;

/** A long run's mean, with an interval from the means of its consecutive batches. */
typedef struct cuesim_batch_estimate {
  double mean;
  /** The ends of the mean's confidence interval, by Student's t. */
  double low;
  double high;
  /** The correlation of each batch's mean with the next one's. */
  double correlation;
  /**
   * 1 if von Neumann's test, at the 5% level, finds the batches to be correlated, else 0. The
   * interval is then too narrow: run for longer, or take fewer batches.
   */
  int64_t correlated;
  int64_t reserved[4];
} cuesim_batch_estimate;

/**
 * Runs one replication on a new engine, gives its results to `cuesim_study_record`, and returns 0.
 * Anything else fails this replication alone. The engine is freed when the model returns. A model
 * whose processes or payloads use its local variables frees the engine itself, before that.
 */
typedef int32_t (*cuesim_model)(cuesim_study *study, int64_t replication, cuesim_engine *engine,
                                void *user);

/** Hears how many replications have finished, and returns 0 to go on. Anything else cancels. */
typedef int32_t (*cuesim_study_progress_fn)(int64_t finished, int64_t total, void *user);

/** How far a study has come. */
typedef struct cuesim_study_totals {
  int64_t replications;
  int64_t succeeded;
  int64_t failed;
  /** Names that successful replications recorded, whose ids run from 1 to this. */
  int32_t results;
  /** 1 if the study has been cancelled, else 0. */
  int32_t cancelled;
  int64_t reserved[4];
} cuesim_study_totals;

/** What the successful replications say of one result. */
typedef struct cuesim_estimate {
  /** How many of them recorded it. */
  int64_t count;
  double mean;
  /** The ends of the mean's confidence interval, by Student's t. One value makes them infinite. */
  double low;
  double high;
  /** The sample standard deviation: 0 for a single value. */
  double deviation;
  double minimum;
  double maximum;
  int64_t reserved[4];
} cuesim_estimate;

/** The call did its work. */
#define CUESIM_OK 0

/** A number, id, text or pointer is not one that the call accepts. */
#define CUESIM_ERROR_ARGUMENT 1

/** A handle is null, freed, or of another kind. */
#define CUESIM_ERROR_HANDLE 2

/** The engine is running, or another thread is using it. */
#define CUESIM_ERROR_BUSY 3

/** A handler or a process returned something other than 0. The engine is still usable. */
#define CUESIM_ERROR_HANDLER 4

/** The event has been delivered or cancelled, or never was. */
#define CUESIM_ERROR_NOT_PENDING 5

/** Nothing has that name. */
#define CUESIM_ERROR_NOT_FOUND 6

/** The buffer is too small. The length needed has been written. */
#define CUESIM_ERROR_BUFFER 7

/** A file could not be read or written. */
#define CUESIM_ERROR_IO 8

/** A file or a text is not in the format that it should be. */
#define CUESIM_ERROR_FORMAT 9

/** A plan breaks a constraint of its scenario. */
#define CUESIM_ERROR_INVALID_PLAN 10

/** The call makes no sense as things stand, such as a wait outside a process. */
#define CUESIM_ERROR_STATE 11

/** Memory, or a stated limit, has run out. */
#define CUESIM_ERROR_EXHAUSTED 12

/** A fault in cuesim itself. The object concerned can only be freed. */
#define CUESIM_ERROR_INTERNAL 13

/** Processes wait for each other in a cycle, and `cuesim_engine_set_fail_on_deadlock` is on. */
#define CUESIM_ERROR_DEADLOCK 14

/** A wait has reached its timeout. This and those that follow are how waits end, not faults. */
#define CUESIM_TIMED_OUT 100

/** `cuesim_process_interrupt` has ended the wait. */
#define CUESIM_INTERRUPTED 101

/** A request of higher priority has taken units that the process held. */
#define CUESIM_PREEMPTED 102

/** The process is being ended. It should clean up and return. */
#define CUESIM_CANCELLED 103

/** A stackless process has begun to wait. It should return 0, and will be called again. */
#define CUESIM_SUSPENDED 104

/** The process whose end was awaited has failed. `cuesim_process_failure` says why. */
#define CUESIM_PROCESS_FAILED 105

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, counted as `CUESIM_HEADER_VERSION` is. A program works with any library
 * that is at least as new as the header it was built with.
 */
int32_t cuesim_version(void);

/**
 * The message of this thread's last failure: the call, the object and the cause. It is never NULL,
 * and lasts until this thread's next failure. After a wait that was not met it says how that
 * ended, but that is no failure: a message that you already hold stays as it is.
 */
const char *cuesim_last_error(void);

/**
 * Makes a copy of `text` this thread's last error, for code of your own that fails as the
 * library's calls do. A study's model can so say why it fails.
 */
cuesim_status cuesim_set_last_error(const char *text);

/** Makes an empty scenario, to be filled by the `cuesim_scenario_add_*` and `_set_*` calls. */
cuesim_status cuesim_scenario_create(cuesim_scenario **out);

/**
 * Reads a file: PSPLIB's `.sm`, Patterson's `.rcp`, or scenario text under any other name. After
 * `CUESIM_ERROR_FORMAT`, the message has a line for each error, with its file, line and column.
 */
cuesim_status cuesim_scenario_load(const char *path, cuesim_scenario **out);

/**
 * What `cuesim_scenario_load` may not have read as it was meant, a line for each doubt. An example
 * is `1.100` in a table with semicolons. The text is for people, and is empty if all is well.
 */
cuesim_status cuesim_scenario_warnings(const cuesim_scenario *scenario, char *buffer,
                                       int64_t capacity, int64_t *length);

/** Reads scenario text from memory. It may name no table and include no file. */
cuesim_status cuesim_scenario_parse(const char *text, cuesim_scenario **out);

/**
 * Writes scenario text that loads as an equal scenario. The file is replaced whole or not at all.
 */
cuesim_status cuesim_scenario_save(const cuesim_scenario *scenario, const char *path);

/** The text that `cuesim_scenario_save` would write. */
cuesim_status cuesim_scenario_text(const cuesim_scenario *scenario, char *buffer, int64_t capacity,
                                   int64_t *length);

/** Frees a scenario. NULL is allowed. */
cuesim_status cuesim_scenario_free(cuesim_scenario *scenario);

/** Names the scenario. */
cuesim_status cuesim_scenario_set_name(cuesim_scenario *scenario, const char *name);

/**
 * Sets where the clock starts; 0 by default.
 *
 * Here and in the calls below, a double stands for the shortest decimal that gives it, so 0.1 is
 * exactly one tenth. Only a limit, the end of a span and a maximum lag may be `CUESIM_FOREVER`,
 * unless a call says otherwise.
 */
cuesim_status cuesim_scenario_set_epoch(cuesim_scenario *scenario, double epoch);

/** Sets the time limit that engines begin with. It is absolute. By default there is none. */
cuesim_status cuesim_scenario_set_time_limit(cuesim_scenario *scenario, double time);

/** Sets the event limit that engines begin with. The default, `INT64_MAX`, is no limit. */
cuesim_status cuesim_scenario_set_event_limit(cuesim_scenario *scenario, int64_t events);

/** Sets what a plan tries to get the most of: one of `CUESIM_OBJECTIVE_*`. */
cuesim_status cuesim_scenario_set_objective(cuesim_scenario *scenario, int32_t objective);

/** Adds a resource, always available until it is given a window or an outage. `id` may be NULL. */
cuesim_status cuesim_scenario_add_resource(cuesim_scenario *scenario, const char *name,
                                           double capacity, int32_t *id);

/** Adds a span in which a resource is available. Spans that touch or overlap are joined. */
cuesim_status cuesim_scenario_add_resource_window(cuesim_scenario *scenario, int32_t resource,
                                                  double start, double end);

/** Adds a span in which a resource is not available. */
cuesim_status cuesim_scenario_add_outage(cuesim_scenario *scenario, int32_t resource, double start,
                                         double end);

/** Adds a store, whose level must stay from 0 to its capacity. `id` may be NULL. */
cuesim_status cuesim_scenario_add_store(cuesim_scenario *scenario, const char *name,
                                        double capacity, double initial, int32_t *id);

/**
 * Adds an optional task of priority 1. With a `min_duration` above 0 it is elastic: it runs for as
 * long as it can, from that to `duration`. `id` may be NULL.
 */
cuesim_status cuesim_scenario_add_task(cuesim_scenario *scenario, const char *name, double duration,
                                       double min_duration, int32_t *id);

/** Sets a task's priority, by which its weight is multiplied. A negative one is a cost. */
cuesim_status cuesim_scenario_set_priority(cuesim_scenario *scenario, int32_t task,
                                           double priority);

/** Sets whether a task must be placed (1) or is optional (0). */
cuesim_status cuesim_scenario_set_mandatory(cuesim_scenario *scenario, int32_t task,
                                            int32_t mandatory);

/** Gives a task a number for handlers to read, in place of any attribute of that name. */
cuesim_status cuesim_scenario_set_attribute_number(cuesim_scenario *scenario, int32_t task,
                                                   const char *name, double number);

/** Gives a task a line of text for handlers to read, in place of any attribute of that name. */
cuesim_status cuesim_scenario_set_attribute_text(cuesim_scenario *scenario, int32_t task,
                                                 const char *name, const char *text);

/**
 * Adds one of the ways to run a task, of which a plan chooses one. `duration` replaces the task's,
 * unless it is `CUESIM_SAME_DURATION`, as it must be for an elastic task. `id` may be NULL.
 */
cuesim_status cuesim_scenario_add_option(cuesim_scenario *scenario, int32_t task, const char *name,
                                         double duration, int32_t *id);

/**
 * Adds a span within which a task may lie: under one of its options or, with 0, under any. A task
 * with none may run at any time.
 */
cuesim_status cuesim_scenario_add_task_window(cuesim_scenario *scenario, int32_t task,
                                              int32_t option, double start, double end);

/**
 * Makes a task hold `demand` units of a resource, from `setup` before its start to `teardown` after
 * its end: under one of its options or, with 0, under any. Demands on one resource add up.
 */
cuesim_status cuesim_scenario_add_requirement(cuesim_scenario *scenario, int32_t task,
                                              int32_t option, int32_t resource, double demand,
                                              double setup, double teardown);

/**
 * Makes a task add to a store or, with a negative amount, take from it. `at` is one of
 * `CUESIM_AT_*`.
 */
cuesim_status cuesim_scenario_add_change(cuesim_scenario *scenario, int32_t task, int32_t store,
                                         double amount, int32_t at);

/** Adds a store, whose level must stay from `floor` to its capacity. `id` may be NULL. */
cuesim_status cuesim_scenario_add_store_with_floor(cuesim_scenario *scenario, const char *name,
                                                   double capacity, double initial, double floor,
                                                   int32_t *id);

/**
 * Sets at which limit a store's level stops: one of `CUESIM_CLAMP_*`. The other limit still binds.
 */
cuesim_status cuesim_scenario_set_clamp(cuesim_scenario *scenario, int32_t store, int32_t clamp);

/**
 * Makes a store change at a rate while a task runs: under one of its options or, with 0, under any.
 * `per` is one of `CUESIM_PER_*`. Flows add up, and a negative one drains.
 */
cuesim_status cuesim_scenario_add_flow(cuesim_scenario *scenario, int32_t task, int32_t option,
                                       int32_t store, double rate, int32_t per);

/**
 * Makes a store change at a rate in a span, whatever the plan. `per` is one of `CUESIM_PER_*`. For a
 * span that never ends, set the horizon first.
 */
cuesim_status cuesim_scenario_add_store_flow(cuesim_scenario *scenario, int32_t store, double rate,
                                             int32_t per, double start, double end);

/**
 * Makes a task add to a store, or take from it, under just one of its options. `at` is one of
 * `CUESIM_AT_*`.
 */
cuesim_status cuesim_scenario_add_option_change(cuesim_scenario *scenario, int32_t task,
                                                int32_t option, int32_t store, double amount,
                                                int32_t at);

/** The least level that a store may have. */
cuesim_status cuesim_scenario_store_floor(const cuesim_scenario *scenario, int32_t store,
                                          double *out);

/**
 * The rate at which a task changes a store while it runs: the sum of its own flows and, unless
 * `option` is 0, that option's. `per` is one of `CUESIM_PER_*`.
 */
cuesim_status cuesim_scenario_task_flow(const cuesim_scenario *scenario, int32_t task,
                                        int32_t option, int32_t store, int32_t per, double *out);

/** The scenario's name, which is empty if it has none. */
cuesim_status cuesim_scenario_name(const cuesim_scenario *scenario, char *buffer, int64_t capacity,
                                   int64_t *length);

/** Where the clock starts. */
cuesim_status cuesim_scenario_epoch(const cuesim_scenario *scenario, double *out);

/** How many tasks there are. */
cuesim_status cuesim_scenario_task_count(const cuesim_scenario *scenario, int32_t *out);

/** The id of the task of that name. */
cuesim_status cuesim_scenario_find_task(const cuesim_scenario *scenario, const char *name,
                                        int32_t *out);

/** A task's name. */
cuesim_status cuesim_scenario_task_name(const cuesim_scenario *scenario, int32_t task, char *buffer,
                                        int64_t capacity, int64_t *length);

/** How many resources there are. */
cuesim_status cuesim_scenario_resource_count(const cuesim_scenario *scenario, int32_t *out);

/** The id of the resource of that name. */
cuesim_status cuesim_scenario_find_resource(const cuesim_scenario *scenario, const char *name,
                                            int32_t *out);

/** A resource's name. */
cuesim_status cuesim_scenario_resource_name(const cuesim_scenario *scenario, int32_t resource,
                                            char *buffer, int64_t capacity, int64_t *length);

/** How many stores there are. */
cuesim_status cuesim_scenario_store_count(const cuesim_scenario *scenario, int32_t *out);

/** The id of the store of that name. */
cuesim_status cuesim_scenario_find_store(const cuesim_scenario *scenario, const char *name,
                                         int32_t *out);

/** A store's name. */
cuesim_status cuesim_scenario_store_name(const cuesim_scenario *scenario, int32_t store,
                                         char *buffer, int64_t capacity, int64_t *length);

/** How many options a task has. */
cuesim_status cuesim_scenario_option_count(const cuesim_scenario *scenario, int32_t task,
                                           int32_t *out);

/** The id of a task's option of that name. */
cuesim_status cuesim_scenario_find_option(const cuesim_scenario *scenario, int32_t task,
                                          const char *name, int32_t *out);

/** The name of one of a task's options. That of option 0, which is none, is empty. */
cuesim_status cuesim_scenario_option_name(const cuesim_scenario *scenario, int32_t task,
                                          int32_t option, char *buffer, int64_t capacity,
                                          int64_t *length);

/** A resource's capacity. */
cuesim_status cuesim_scenario_resource_capacity(const cuesim_scenario *scenario, int32_t resource,
                                                double *out);

/** A store's capacity. */
cuesim_status cuesim_scenario_store_capacity(const cuesim_scenario *scenario, int32_t store,
                                             double *out);

/**
 * The least and the most time that a task runs for: under one of its options or, with 0, as it is
 * declared. They differ only if it is elastic. Either output may be NULL.
 */
cuesim_status cuesim_scenario_task_duration(const cuesim_scenario *scenario, int32_t task,
                                            int32_t option, double *shortest, double *longest);

/** A task's priority. */
cuesim_status cuesim_scenario_task_priority(const cuesim_scenario *scenario, int32_t task,
                                            double *out);

/** Whether a task must be placed (1) or is optional (0). */
cuesim_status cuesim_scenario_task_mandatory(const cuesim_scenario *scenario, int32_t task,
                                             int32_t *out);

/**
 * What a task holds while it runs: its own requirements and then, unless `option` is 0, that
 * option's. Each column has room for `capacity` rows; two NULLs and 0 ask for the length only.
 *
 * A column that is not NULL must have that room.
 */
cuesim_status cuesim_scenario_requirements(const cuesim_scenario *scenario, int32_t task,
                                           int32_t option, int32_t *resources, double *demands,
                                           int64_t capacity, int64_t *length);

/**
 * A task's attribute that is a number. If it has none of that name, the status is
 * `CUESIM_ERROR_NOT_FOUND` and `out` keeps what it held, which can thus be a default.
 */
cuesim_status cuesim_scenario_attribute_number(const cuesim_scenario *scenario, int32_t task,
                                               const char *name, double *out);

/** A task's attribute as text. A number comes in its shortest exact form. */
cuesim_status cuesim_scenario_attribute_text(const cuesim_scenario *scenario, int32_t task,
                                             const char *name, char *buffer, int64_t capacity,
                                             int64_t *length);

/** Replaces a resource's capacity in a span. Where spans overlap, the least holds. */
cuesim_status cuesim_scenario_add_resource_capacity(cuesim_scenario *scenario, int32_t resource,
                                                    double capacity, double start, double end);

/**
 * As `cuesim_scenario_add_requirement`, for a hold that needs the resource in a state. Holds in
 * different states never overlap.
 */
cuesim_status cuesim_scenario_add_requirement_in(cuesim_scenario *scenario, int32_t task,
                                                 int32_t option, int32_t resource, double demand,
                                                 double setup, double teardown, const char *state);

/** Sets the state of a resource at time 0. Without one, its first state costs nothing. */
cuesim_status cuesim_scenario_set_initial_state(cuesim_scenario *scenario, int32_t resource,
                                                const char *state);

/**
 * Sets how long a resource takes to change its state, where `*` stands for any state. By default it
 * takes no time.
 */
cuesim_status cuesim_scenario_set_transition(cuesim_scenario *scenario, int32_t resource,
                                             const char *from_state, const char *to_state,
                                             double duration);

/**
 * Makes a resource travel between its tasks' positions, and then settle for so many seconds. The
 * `per` of its top speed is one of `CUESIM_PER_*`, and `metric` one of `CUESIM_BY_*`. `acceleration` is
 * for each second squared; with `CUESIM_FOREVER` the speed changes at once.
 */
cuesim_status cuesim_scenario_set_motion(cuesim_scenario *scenario, int32_t resource, double speed,
                                         int32_t per, double acceleration, double settle,
                                         int32_t metric);

/**
 * Says where a resource must be for a task, in one to three coordinates: always or, unless it is
 * `CUESIM_FOREVER`, at `time`. Positions at several times are joined by straight lines. An option's
 * positions replace those of the task, which is option 0. Set the resource's motion and add the task's
 * requirement first.
 *
 * `coordinates` must lead to `dimensions` numbers.
 */
cuesim_status cuesim_scenario_add_position(cuesim_scenario *scenario, int32_t task, int32_t option,
                                           int32_t resource, const double *coordinates,
                                           int64_t dimensions, double time);

/**
 * The state that a task needs a resource to be in, which is empty if any will do. An `option` of 0
 * looks only at the task's own requirements.
 */
cuesim_status cuesim_scenario_task_state(const cuesim_scenario *scenario, int32_t task,
                                         int32_t option, int32_t resource, char *buffer,
                                         int64_t capacity, int64_t *length);

/**
 * Where a resource must be for a task at a time from the epoch: three coordinates, or none if it may be
 * anywhere. An `option` of 0 looks only at the task's own positions.
 *
 * `coordinates` is NULL, or has room for `capacity` numbers.
 */
cuesim_status cuesim_scenario_task_position(const cuesim_scenario *scenario, int32_t task,
                                            int32_t option, int32_t resource, double time,
                                            double *coordinates, int64_t capacity, int64_t *length);

/**
 * Sets the date of the epoch, such as `2027-03-01T00:00:00Z`, in any form that scenario text allows.
 */
cuesim_status cuesim_scenario_set_epoch_date(cuesim_scenario *scenario, const char *date);

/** Makes every start and end a multiple of `step`, as every fixed duration and pin must be. */
cuesim_status cuesim_scenario_set_time_step(cuesim_scenario *scenario, double step);

/** Sets the time by which every task ends. The default is `CUESIM_FOREVER`. */
cuesim_status cuesim_scenario_set_horizon(cuesim_scenario *scenario, double time);

/**
 * Makes a task mandatory, and run exactly from `start`. An `end` of `CUESIM_FOREVER` and an `option`
 * of 0 leave those to the planner.
 */
cuesim_status cuesim_scenario_set_pin(cuesim_scenario *scenario, int32_t task, double start,
                                      double end, int32_t option);

/** Keeps a task out for as long as it has no option. */
cuesim_status cuesim_scenario_set_task_needs_option(cuesim_scenario *scenario, int32_t task);

/** Keeps a task out for as long as it has no window of its own. */
cuesim_status cuesim_scenario_set_task_needs_window(cuesim_scenario *scenario, int32_t task);

/** Makes a resource that has no window never available, instead of always. */
cuesim_status cuesim_scenario_set_resource_needs_window(cuesim_scenario *scenario,
                                                        int32_t resource);

/** The time step, or 0 if there is none. */
cuesim_status cuesim_scenario_time_step(const cuesim_scenario *scenario, double *out);

/** The time from the epoch by which every task ends, or `CUESIM_FOREVER`. */
cuesim_status cuesim_scenario_horizon(const cuesim_scenario *scenario, double *out);

/**
 * The date at which the clock reads `time`, in ISO 8601 and UTC. It is at most 30 bytes long, and
 * given to the nanosecond. It is `CUESIM_ERROR_STATE` if the epoch has no date.
 */
cuesim_status cuesim_scenario_to_date(const cuesim_scenario *scenario, double time, char *buffer,
                                      int64_t capacity, int64_t *length);

/**
 * What the clock reads at a date, which may be in any form that scenario text allows. Less the
 * epoch, that is the time to give to the calls that build a scenario.
 */
cuesim_status cuesim_scenario_to_clock(const cuesim_scenario *scenario, const char *date,
                                       double *out);

/** The date at which the clock reads `time`, as `cuesim_scenario_to_date` gives it. */
cuesim_status cuesim_engine_to_date(const cuesim_engine *engine, double time, char *buffer,
                                    int64_t capacity, int64_t *length);

/** What the clock reads at a date, as `cuesim_scenario_to_clock` gives it. */
cuesim_status cuesim_engine_to_clock(const cuesim_engine *engine, const char *date, double *out);

/**
 * Lets `after` be placed only if `before` is, and start from `lag` to `max_lag` after it ends. Lags
 * may be negative, and a `lag` of `-CUESIM_FOREVER` sets no bound. One that would close a cycle is
 * refused, and the message names the cycle.
 */
cuesim_status cuesim_scenario_add_precedence(cuesim_scenario *scenario, int32_t before,
                                             int32_t after, double lag, double max_lag);

/**
 * As `cuesim_scenario_add_precedence`, from either edge of `before` to either edge of `after`. Each
 * edge is one of `CUESIM_AT_*`.
 */
cuesim_status cuesim_scenario_add_precedence_between(cuesim_scenario *scenario, int32_t before,
                                                     int32_t from_edge, int32_t after,
                                                     int32_t to_edge, double lag, double max_lag);

/**
 * If both tasks are placed, puts an edge of `after` from `lag` to `max_lag` after an edge of `before`.
 * Each edge is one of `CUESIM_AT_*`. The lags are as a precedence's, but neither task needs the other,
 * and spacings may form cycles.
 */
cuesim_status cuesim_scenario_add_spacing(cuesim_scenario *scenario, int32_t before,
                                          int32_t from_edge, int32_t after, int32_t to_edge,
                                          double lag, double max_lag);

/**
 * Makes a task lose value at the rate `late` for ending after `time`, and at `early` for ending before
 * it. `per` is one of `CUESIM_PER_*`.
 */
cuesim_status cuesim_scenario_set_due(cuesim_scenario *scenario, int32_t task, double time,
                                      double late, double early, int32_t per);

/**
 * Sets what a task's weight is multiplied by under one of its options. It is 1 by default, and may
 * not be negative.
 */
cuesim_status cuesim_scenario_set_option_priority(cuesim_scenario *scenario, int32_t task,
                                                  int32_t option, double priority);

/** Makes a planner with the default settings. */
cuesim_status cuesim_planner_create(cuesim_planner **out);

/** Frees a planner. NULL is allowed. */
cuesim_status cuesim_planner_free(cuesim_planner *planner);

/** Sets the number of rounds of search. 0 gives the greedy plan, and more is never worse. */
cuesim_status cuesim_planner_set_effort(cuesim_planner *planner, int64_t rounds);

/** Sets the seed of the search; 0 by default. */
cuesim_status cuesim_planner_set_seed(cuesim_planner *planner, int64_t seed);

/**
 * Sets the most threads to use, which changes only the time taken. With the default of 1, no
 * thread is started.
 */
cuesim_status cuesim_planner_set_threads(cuesim_planner *planner, int32_t threads);

/**
 * Caps the wall-clock time; unless an effort is set too, the search goes on for that long. The
 * greedy plan is always finished, and the plan's summary has the effort that gives it again.
 */
cuesim_status cuesim_planner_set_seconds(cuesim_planner *planner, double seconds);

/**
 * Sets a plan of the same scenario to start from, or with NULL clears it. The result is never
 * worse, and keeps its pinned rows. The planner does not need the handle afterwards.
 */
cuesim_status cuesim_planner_set_start(cuesim_planner *planner, const cuesim_plan *plan);

/**
 * Sets what it costs to change a task's start, end or option, or whether it is placed. Against a
 * starting plan, a plan being mended or a plan under way, a search then makes changes only where
 * they gain more than this much value each, or a mandatory task. By default there is no such cost.
 */
cuesim_status cuesim_planner_set_change_cost(cuesim_planner *planner, double cost);

/**
 * Has a replan leave alone the next so many seconds: what starts in them stays, and nothing else is
 * moved into them. It is 0 by default.
 */
cuesim_status cuesim_planner_set_freeze(cuesim_planner *planner, double seconds);

/**
 * Sets what `cuesim_plan_create` and `cuesim_plan_mend` call, on the caller's thread, after the
 * first plan and after each round. NULL removes it.
 */
cuesim_status cuesim_planner_on_progress(cuesim_planner *planner, cuesim_progress_fn callback,
                                         void *user);

/** Plans a scenario. A task that does not fit is no error: the plan says so. */
cuesim_status cuesim_plan_create(const cuesim_scenario *scenario, const cuesim_planner *planner,
                                 cuesim_plan **out);

/**
 * Reads a CSV plan that was made or edited elsewhere. One that breaks a rule of the scenario gives
 * `CUESIM_ERROR_INVALID_PLAN`.
 */
cuesim_status cuesim_plan_load(const cuesim_scenario *scenario, const char *path,
                               cuesim_plan **out);

/**
 * Reads a CSV plan that may break rules, and makes it valid. Its pinned rows stay, and as few other
 * tasks change as the search can manage. Pins that cannot all be kept give
 * `CUESIM_ERROR_INVALID_PLAN`.
 */
cuesim_status cuesim_plan_mend(const cuesim_scenario *scenario, const char *path,
                               const cuesim_planner *planner, cuesim_plan **out);

/**
 * What the plan's file may not have meant, a line for each doubt. Examples are `1.100` among
 * semicolons, and a row that mending passed over. The text is for people, and is empty if all is
 * well or the plan has no file.
 */
cuesim_status cuesim_plan_warnings(const cuesim_plan *plan, char *buffer, int64_t capacity,
                                   int64_t *length);

/** Writes the plan as CSV. The file is replaced whole or not at all. */
cuesim_status cuesim_plan_save(const cuesim_plan *plan, const char *path);

/**
 * Writes the plan as CSV, with starts and ends as ISO 8601 dates in UTC. The scenario's epoch must
 * have a date.
 */
cuesim_status cuesim_plan_save_with_dates(const cuesim_plan *plan, const char *path);

/** Frees a plan. NULL is allowed. */
cuesim_status cuesim_plan_free(cuesim_plan *plan);

/** A new handle to the scenario that was planned, which the caller frees. */
cuesim_status cuesim_plan_scenario(const cuesim_plan *plan, cuesim_scenario **out);

/** The plan's figures and bounds. */
cuesim_status cuesim_plan_summary(const cuesim_plan *plan, cuesim_figures *out);

/** The summary as a few lines for a person to read. */
cuesim_status cuesim_plan_summary_text(const cuesim_plan *plan, char *buffer, int64_t capacity,
                                       int64_t *length);

/**
 * Where and when the plan leaves stores out of range, in the order of time. That is no error: flows
 * that no task makes may allow nothing better. A plan that keeps every rule has none.
 *
 * `excursions` is NULL, or has room for `capacity` items.
 */
cuesim_status cuesim_plan_out_of_range(const cuesim_plan *plan, cuesim_excursion *excursions,
                                       int64_t capacity, int64_t *length);

/**
 * The sum of demand times length over a resource's holds, setup and teardown included, and that
 * as a share of what was available until the plan ends. Either output may be NULL.
 */
cuesim_status cuesim_plan_resource_use(const cuesim_plan *plan, int32_t resource, double *held,
                                       double *share);

/** What became of a task. */
cuesim_status cuesim_plan_placement(const cuesim_plan *plan, int32_t task, cuesim_placement *out);

/** Why a task is not placed. For one that is, the text is empty. */
cuesim_status cuesim_plan_reason(const cuesim_plan *plan, int32_t task, char *buffer,
                                 int64_t capacity, int64_t *length);

/**
 * Every task's placement, in the order of their ids, as columns with room for `capacity` rows.
 * Any column may be NULL; with all NULL and a capacity of 0, it asks only for the length.
 *
 * A column that is not NULL must have that room.
 */
cuesim_status cuesim_plan_placements(const cuesim_plan *plan, int32_t *statuses, int32_t *options,
                                     double *starts, double *ends, int64_t capacity,
                                     int64_t *length);

/**
 * Makes an engine with the plan's starts and ends queued, its clock at the scenario's epoch, and
 * the scenario's limits. The engine does not need the plan afterwards. With a NULL plan it has no
 * timeline, and its clock is at 0.
 */
cuesim_status cuesim_engine_create(const cuesim_plan *plan, int64_t seed, cuesim_engine **out);

/** Frees an engine, and releases the payloads that it still holds. */
cuesim_status cuesim_engine_free(cuesim_engine *engine);

/** Sets the handler of every task's start, or with NULL removes it. */
cuesim_status cuesim_engine_on_task_start(cuesim_engine *engine, cuesim_handler handler,
                                          void *user);

/** Sets the handler of every task's end, or with NULL removes it. */
cuesim_status cuesim_engine_on_task_end(cuesim_engine *engine, cuesim_handler handler, void *user);

/**
 * Sets the handler of `CUESIM_SETUP_START`, or with NULL removes it. The setup is followed by the
 * task's start, or else by `CUESIM_SETUP_CANCELLED`.
 *
 * Setups and teardowns are events only while this handler or the next is set, and in a checkpoint
 * or a clone made then. They are counted like any other, and are not recorded in the trace. A
 * setup that is under way when they begin is announced at once.
 */
cuesim_status cuesim_engine_on_task_setup(cuesim_engine *engine, cuesim_handler handler,
                                          void *user);

/**
 * Sets the handler of `CUESIM_TEARDOWN_END` and `CUESIM_SETUP_CANCELLED`, or with NULL removes it.
 */
cuesim_status cuesim_engine_on_task_teardown(cuesim_engine *engine, cuesim_handler handler,
                                             void *user);

/**
 * Sets the absolute time after which nothing runs. An event at the limit runs; a later one stays
 * queued. `CUESIM_FOREVER` lifts the limit.
 */
cuesim_status cuesim_engine_set_time_limit(cuesim_engine *engine, double time);

/** Sets how many events may run over the engine's whole life. `INT64_MAX` lifts the limit. */
cuesim_status cuesim_engine_set_event_limit(cuesim_engine *engine, int64_t count);

/** The time on the clock, in seconds. */
cuesim_status cuesim_engine_now(const cuesim_engine *engine, double *out);

/** The engine's totals so far. */
cuesim_status cuesim_engine_counts(const cuesim_engine *engine, cuesim_counts *out);

/**
 * Queues an event for `delay` seconds from now, behind all others of that instant. `id` may be
 * NULL.
 */
cuesim_status cuesim_emit(cuesim_engine *engine, const cuesim_message *message, double delay,
                          int64_t *id);

/** As `cuesim_emit`, for an absolute time that is now or later. */
cuesim_status cuesim_emit_at(cuesim_engine *engine, const cuesim_message *message, double time,
                             int64_t *id);

/**
 * Cancels an emitted event, up to the moment of its delivery. After that, or a second time, it
 * gives `CUESIM_ERROR_NOT_PENDING` and affects nothing.
 */
cuesim_status cuesim_cancel(cuesim_engine *engine, int64_t id);

/**
 * Cancels a pending event, emits it anew for `delay` seconds from now, and gives its new id. It
 * keeps its payload, and goes behind all others of that instant. One that is not pending gives
 * `CUESIM_ERROR_NOT_PENDING`.
 */
cuesim_status cuesim_reschedule(cuesim_engine *engine, int64_t id, double delay, int64_t *out);

/** As `cuesim_reschedule`, for an absolute time that is now or later. */
cuesim_status cuesim_reschedule_at(cuesim_engine *engine, int64_t id, double time, int64_t *out);

/**
 * Cancels the emitted events that `predicate` selects, showing it each in the order of delivery.
 * `cancelled` may be NULL.
 */
cuesim_status cuesim_cancel_if(cuesim_engine *engine, cuesim_predicate predicate, void *user,
                               int64_t *cancelled);

/**
 * The next event, whatever the limits, with NULL for its data. If nothing is queued, every field
 * is 0, the id included.
 */
cuesim_status cuesim_engine_peek(cuesim_engine *engine, cuesim_event *out);

/** Lists the pending events in the order of delivery, with NULL for their data. */
cuesim_status cuesim_engine_pending(const cuesim_engine *engine, cuesim_event *events,
                                    int64_t capacity, int64_t *length);

/**
 * Delivers events until none is left, a limit is met, or a handler stops the run. Here and in
 * the other running calls, `outcome` may be NULL, and a later call resumes with nothing lost.
 */
cuesim_status cuesim_engine_run(cuesim_engine *engine, cuesim_outcome *outcome);

/**
 * Delivers one event to its handler, and also returns it, for hosts that prefer a `switch` to a
 * callback. `outcome->executed` says whether there was one; if not, `event` is left as it was.
 * The payload lasts until the next call that runs or frees the engine. `event` may be NULL.
 */
cuesim_status cuesim_engine_step(cuesim_engine *engine, cuesim_event *event,
                                 cuesim_outcome *outcome);

/** Delivers `count` events, or fewer if the run ends first. */
cuesim_status cuesim_engine_run_events(cuesim_engine *engine, int64_t count,
                                       cuesim_outcome *outcome);

/** Delivers events until the process has ended, or the run does. */
cuesim_status cuesim_engine_run_process(cuesim_engine *engine, int64_t process,
                                        cuesim_outcome *outcome);

/**
 * Delivers every event up to and including `time`, then sets the clock to it. If the run is
 * stopped short, or `time` is past the time limit, the clock stays at the last event.
 */
cuesim_status cuesim_engine_advance_to(cuesim_engine *engine, double time, cuesim_outcome *outcome);

/** As `cuesim_engine_advance_to`, for `duration` seconds from now. */
cuesim_status cuesim_engine_advance_by(cuesim_engine *engine, double duration,
                                       cuesim_outcome *outcome);

/**
 * Delivers the events due now, and says where the host's next step of `dt` should end on its way
 * to `until`, which may be infinite. The host integrates up to `end`, then advances to it.
 *
 * While `dt` is unchanged, step k after the last landing ends exactly k * dt later. A step lands
 * on the next event, start of a setup, end of a teardown, `until` or time limit if that comes
 * first, or within max(1e-6 * dt, 4 ulp) after. So no load or level changes within it. `end` equals
 * the clock only when the host is done: `until` or a limit is reached, or a stop was asked for here
 * or in the last advance.
 */
cuesim_status cuesim_engine_limit_step(cuesim_engine *engine, double dt, double until, double *end);

/**
 * Asks the run to stop after the current event. Between runs, it stops the next before it begins.
 */
cuesim_status cuesim_engine_stop(cuesim_engine *engine);

/** Where a task stands now. */
cuesim_status cuesim_task_standing(const cuesim_engine *engine, int32_t task, cuesim_standing *out);

/** The id of the task of that name. */
cuesim_status cuesim_task_find(const cuesim_engine *engine, const char *name, int32_t *out);

/** A task's name. */
cuesim_status cuesim_task_name(const cuesim_engine *engine, int32_t task, char *buffer,
                               int64_t capacity, int64_t *length);

/** The name of a task's chosen option, which is empty if there is none. */
cuesim_status cuesim_task_option_name(const cuesim_engine *engine, int32_t task, char *buffer,
                                      int64_t capacity, int64_t *length);

/**
 * As `cuesim_scenario_attribute_number`: without such an attribute, the status is
 * `CUESIM_ERROR_NOT_FOUND` and `out` keeps what it held, which can thus be a default.
 */
cuesim_status cuesim_task_attribute_number(const cuesim_engine *engine, int32_t task,
                                           const char *name, double *out);

/** A task's attribute as text. A number comes in its shortest exact form. */
cuesim_status cuesim_task_attribute_text(const cuesim_engine *engine, int32_t task,
                                         const char *name, char *buffer, int64_t capacity,
                                         int64_t *length);

/**
 * As `cuesim_scenario_requirements`, under the task's chosen option.
 *
 * A column that is not NULL must have room for `capacity` rows.
 */
cuesim_status cuesim_task_requirements(const cuesim_engine *engine, int32_t task,
                                       int32_t *resources, double *demands, int64_t capacity,
                                       int64_t *length);

/**
 * The ids of the running tasks, in rising order. A task runs from the delivery of its start until
 * that of its end, so it is listed in its start's handler and not in its end's.
 *
 * An array that is not NULL must have room for `capacity` ids.
 */
cuesim_status cuesim_engine_running(const cuesim_engine *engine, int32_t *tasks, int64_t capacity,
                                    int64_t *length);

/**
 * The ids of the tasks that lost their places in the latest disturbance or replan, in rising order.
 * A task that the host dropped itself is not among them, and a refused call does not count.
 *
 * An array that is not NULL must have room for `capacity` ids.
 */
cuesim_status cuesim_engine_dropped(const cuesim_engine *engine, int32_t *tasks, int64_t capacity,
                                    int64_t *length);

/** The id of the resource of that name. */
cuesim_status cuesim_resource_find(const cuesim_engine *engine, const char *name, int32_t *out);

/** A resource's name. */
cuesim_status cuesim_resource_name(const cuesim_engine *engine, int32_t resource, char *buffer,
                                   int64_t capacity, int64_t *length);

/**
 * How much of a resource is held now, by running tasks and by setups and teardowns under way.
 * Holds are half open: one that ends at this instant no longer counts.
 */
cuesim_status cuesim_resource_load(const cuesim_engine *engine, int32_t resource, double *out);

/** The id of the store of that name. */
cuesim_status cuesim_store_find(const cuesim_engine *engine, const char *name, int32_t *out);

/**
 * A store's level now: after the starts and ends delivered so far, and part of the way through flows.
 * It may be out of range part of the way through an instant.
 */
cuesim_status cuesim_store_level(const cuesim_engine *engine, int32_t store, double *out);

/**
 * A new handle, which the caller frees, to the engine's scenario with all that has been added or amended.
 */
cuesim_status cuesim_engine_scenario(const cuesim_engine *engine, cuesim_scenario **out);

/**
 * A new plan, which the caller frees: what has been executed so far, and what is now planned for
 * the rest. A task that failed is in it with the time for which it ran.
 */
cuesim_status cuesim_engine_plan(const cuesim_engine *engine, cuesim_plan **out);

/**
 * Ends a running task now. Its end is queued for this instant, with the key
 * `CUESIM_PHASE_ENDED_EARLY`, and counts for its successors and its stores.
 *
 * This and the calls below work from a handler or between steps. Each repairs the rest of the
 * timeline before it returns: tasks keep their order and move later as needed, and those that no
 * longer fit are dropped. The trace records every change, with `cause` if that is not NULL. A task
 * that is in the wrong phase for the call gives `CUESIM_ERROR_STATE`.
 */
cuesim_status cuesim_task_end_now(cuesim_engine *engine, int32_t task, const char *cause);

/**
 * Fails a running task now. Its end has the key `CUESIM_PHASE_FAILED` and changes no store, and
 * its successors are dropped.
 */
cuesim_status cuesim_task_fail(cuesim_engine *engine, int32_t task, const char *cause);

/**
 * Puts off a running task's end by `seconds`, rounded up to a nanosecond. Overrunning a window is
 * a warning in the trace. Running into an outage, or a capacity that is too low, is refused with `CUESIM_ERROR_STATE`.
 */
cuesim_status cuesim_task_extend(cuesim_engine *engine, int32_t task, double seconds,
                                 const char *cause);

/** Takes out a task that has not started. Replanning does not bring it back. */
cuesim_status cuesim_task_drop(cuesim_engine *engine, int32_t task, const char *cause);

/**
 * Adds the tasks that `text` defines, in the scenario format and so with times from the epoch. It
 * may name the engine's resources and stores, and its tasks as predecessors. Each new task takes
 * room that the others leave; if there is none, it stays unplaced until a replan finds some.
 * `first`, which may be NULL, gets the first new task's id; the others follow.
 */
cuesim_status cuesim_task_add(cuesim_engine *engine, const char *text, int32_t *first);

/**
 * Takes a resource out from the absolute time `start`, now or later, until `end`, which may be
 * `CUESIM_FOREVER`. A task that is running on it now fails at `start`, unless it ends sooner.
 */
cuesim_status cuesim_resource_outage(cuesim_engine *engine, int32_t resource, double start,
                                     double end, const char *cause);

/**
 * Ends the outage of a resource that is under way, such as one of unknown length. Outages of the
 * scenario that the engine was made from still apply. Each task that a repair has dropped tries
 * again from the start that it last had. With no outage under way, this does nothing.
 */
cuesim_status cuesim_resource_end_outage(cuesim_engine *engine, int32_t resource,
                                         const char *cause);

/**
 * Amends the scenario by `text` about the future, which is taken whole or refused whole. It is in the
 * scenario format, and so has times from the epoch. It may give new tasks, precedences and spacings;
 * windows, outages, capacities and flows; and a priority, a due time, a pin or positions for a task
 * that has not started. Windows replace their owner's future ones, and a `store_flow` its store's.
 * Text about the past, or about a task that has started, gives `CUESIM_ERROR_STATE`.
 */
cuesim_status cuesim_engine_amend(cuesim_engine *engine, const char *text, const char *cause);

/**
 * Tells the engine a store's measured level, which is a fact even if it is out of range. A clamp still
 * applies. Where the plan no longer holds, tasks that have not started are put off, cut or dropped,
 * the least valuable first, and a warning says when the store will be out of range all the same.
 * While the plan holds, the call takes constant time, and adds one observation to the trace.
 */
cuesim_status cuesim_store_set_level(cuesim_engine *engine, int32_t store, double level,
                                     const char *cause);

/**
 * Searches afresh over all that has not started, unplaced tasks included, with finished and
 * running work fixed. The result is never worse than the timeline as it stands. The planner's
 * starting plan and progress callback are not used.
 */
cuesim_status cuesim_engine_replan(cuesim_engine *engine, const cuesim_planner *planner);

/** Adds a component with a name of its own, and gives its id. `handler` may be NULL. */
cuesim_status cuesim_component_add(cuesim_engine *engine, const char *name, cuesim_handler handler,
                                   void *user, int32_t *out);

/**
 * Replaces a component's handler, or with NULL removes it. `cancel` is one of `CUESIM_CANCEL_*`.
 */
cuesim_status cuesim_component_set_handler(cuesim_engine *engine, int32_t component,
                                           cuesim_handler handler, void *user, int32_t cancel);

/**
 * Declares (1) or denies (0) that the host reads this component's events from
 * `cuesim_engine_step`, so that having no handler is no cause for a warning.
 */
cuesim_status cuesim_component_set_polled(cuesim_engine *engine, int32_t component, int32_t polled);

/** The id of the component of that name. */
cuesim_status cuesim_component_find(const cuesim_engine *engine, const char *name, int32_t *out);

/** A component's name. */
cuesim_status cuesim_component_name(const cuesim_engine *engine, int32_t component, char *buffer,
                                    int64_t capacity, int64_t *length);

/**
 * Sends the lines of `level`, and of the levels numbered below it, to `logger`. NULL turns the log
 * off, as it is at first, in a clone, and after a checkpoint is loaded.
 */
cuesim_status cuesim_engine_set_logger(cuesim_engine *engine, int32_t level, cuesim_logger logger,
                                       void *user);

/** Writes a line to the log, after the time and the running component. */
cuesim_status cuesim_log(cuesim_engine *engine, int32_t level, const char *text);

/** Gives an event type a name of its own, for the log and for reports of waits. */
cuesim_status cuesim_type_set_name(cuesim_engine *engine, int32_t type, const char *name);

/** The event type of that name. */
cuesim_status cuesim_type_find(const cuesim_engine *engine, const char *name, int32_t *out);

/** An event type's name or, if it has none, its number. */
cuesim_status cuesim_type_name(const cuesim_engine *engine, int32_t type, char *buffer,
                               int64_t capacity, int64_t *length);

/**
 * Sends a component an event of type `CUESIM_ALARM`, with this key, at each time `anchor + k *
 * period` (k = 0, 1, ...) that is now or later. It rings until it is removed, so only a limit or
 * a stop ends `cuesim_engine_run`. `id` may be NULL.
 */
cuesim_status cuesim_alarm_add(cuesim_engine *engine, int32_t component, int64_t key, double anchor,
                               double period, int32_t *id);

/** Removes an alarm, even from its own handler. */
cuesim_status cuesim_alarm_remove(cuesim_engine *engine, int32_t id);

/**
 * Queues the start of a process for now. It has a stack of its own, so it can wait at any call
 * depth. While such a process is suspended, only its thread may use the engine. It begins with
 * the floating-point control of the call that runs it, and keeps its own. `id` may be NULL.
 */
cuesim_status cuesim_process_spawn(cuesim_engine *engine, int32_t component, cuesim_process_fn body,
                                   void *user, int64_t *id);

/**
 * As `cuesim_process_spawn` with no stack, for coroutines and state machines. A wait that has to
 * block gives `CUESIM_SUSPENDED` and no outputs. The body then returns 0, is called again when the
 * wait is over, and asks `cuesim_wait_result`. It has ended when it returns with no wait begun.
 * `release`, which may be NULL, is then called on `user`, even if the body never ran.
 */
cuesim_status cuesim_process_spawn_stackless(cuesim_engine *engine, int32_t component,
                                             cuesim_process_fn body, void *user,
                                             void (*release)(void *data), int64_t *id);

/**
 * Sets the stack size of processes spawned from now on, which is 256 KiB at first. It is rounded
 * up to a multiple of 64 KiB, and may be up to 1 GiB. Only the pages that are touched take memory.
 */
cuesim_status cuesim_engine_set_stack_size(cuesim_engine *engine, int64_t bytes);

/** The id of the running process, or 0. Ids rise from 1 in the order of spawning. */
cuesim_status cuesim_process_current(const cuesim_engine *engine, int64_t *out);

/** 1 until the process has ended, and then 0. */
cuesim_status cuesim_process_alive(const cuesim_engine *engine, int64_t process, int32_t *out);

/**
 * Ends one wait of a live process with `CUESIM_INTERRUPTED`: the one it is in, or else its next
 * that would block. `cuesim_wait_result` gives it `code`.
 */
cuesim_status cuesim_process_interrupt(cuesim_engine *engine, int64_t process, int64_t code);

/**
 * Ends a process, as freeing its engine does. Its waits give `CUESIM_CANCELLED`, so that it cleans
 * up and returns; its units are then given back. One that has not started never runs, and one that
 * waits 100 more times is abandoned. Cancelling one that has ended does nothing.
 */
cuesim_status cuesim_process_cancel(cuesim_engine *engine, int64_t process);

/** A line for each live process, saying what it waits for and since when. */
cuesim_status cuesim_process_report(const cuesim_engine *engine, char *buffer, int64_t capacity,
                                    int64_t *length);

/** Names a live process, for reports and errors. Names need not be unique. */
cuesim_status cuesim_process_set_name(cuesim_engine *engine, int64_t process, const char *name);

/**
 * A process's name, which is empty if it has none. Once the process has ended, its name lasts as
 * long as its result or failure.
 */
cuesim_status cuesim_process_name(const cuesim_engine *engine, int64_t process, char *buffer,
                                  int64_t capacity, int64_t *length);

/** Sets the number that the running process will end with, for `cuesim_process_result`. */
cuesim_status cuesim_process_set_result(cuesim_engine *engine, double result);

/**
 * Makes the running process end as a failure, once it returns. That is a warning in the trace,
 * and ends each wait for the process, then or later, with `CUESIM_PROCESS_FAILED`. If none is
 * waiting then, the run stops with `CUESIM_ERROR_HANDLER`. A cancelled process cannot fail.
 */
cuesim_status cuesim_process_fail(cuesim_engine *engine, const char *text);

/**
 * The number that a process has ended with. If it has failed, this gives `CUESIM_PROCESS_FAILED`,
 * with the cause as the last error. If it set none, or that is no longer kept, this gives
 * `CUESIM_ERROR_NOT_FOUND`.
 */
cuesim_status cuesim_process_result(const cuesim_engine *engine, int64_t process, double *out);

/** The text of the failure that a process has ended with, which is empty if there is none. */
cuesim_status cuesim_process_failure(const cuesim_engine *engine, int64_t process, char *buffer,
                                     int64_t capacity, int64_t *length);

/**
 * Sets how many results and failures are kept: those of the latest processes to end with one. It
 * is 65,536 at first, and at least 1.
 */
cuesim_status cuesim_engine_set_results_kept(cuesim_engine *engine, int64_t count);

/**
 * A line for each cycle of processes that wait for each other's units or ends and can never go on,
 * then one that counts all who are stuck; empty if there is no deadlock. It may be asked at any
 * time, whatever else is still running.
 */
cuesim_status cuesim_engine_deadlock_report(const cuesim_engine *engine, char *buffer,
                                            int64_t capacity, int64_t *length);

/**
 * Says whether a run stops with `CUESIM_ERROR_DEADLOCK` at the event that closes a deadlock. The
 * last error then describes it, and a later call goes on with the rest of the model.
 */
cuesim_status cuesim_engine_set_fail_on_deadlock(cuesim_engine *engine, int32_t on);

/**
 * Suspends the running process for `delay` seconds.
 *
 * Every wait gives `CUESIM_OK`, or how else it ended: `CUESIM_TIMED_OUT`, `CUESIM_INTERRUPTED`,
 * `CUESIM_PREEMPTED` or `CUESIM_CANCELLED`. In those cases it is withdrawn whole, and takes nothing
 * later. Outside a process it gives `CUESIM_ERROR_STATE`.
 */
cuesim_status cuesim_sleep(cuesim_engine *engine, double delay);

/**
 * Waits until nothing else is due at the present time, events that others add meanwhile included.
 */
cuesim_status cuesim_yield(cuesim_engine *engine);

/**
 * Waits for an event that is addressed to the process's component. `type` may be
 * `CUESIM_ANY_TYPE`, and `source` 0 for any. An event goes to the longest-waiting wait that it
 * matches, or else to the component's handler: none is kept for a later wait. The payload lasts
 * until the process's next wait or its return. `event` may be NULL.
 */
cuesim_status cuesim_receive(cuesim_engine *engine, int32_t type, int32_t source, double timeout,
                             cuesim_event *event);

/** As `cuesim_receive`, for an event with this key. */
cuesim_status cuesim_receive_keyed(cuesim_engine *engine, int32_t type, int32_t source, int64_t key,
                                   double timeout, cuesim_event *event);

/**
 * Waits until another process has ended. If it has failed by `cuesim_process_fail`, this and any
 * other wait for its end gives `CUESIM_PROCESS_FAILED`.
 */
cuesim_status cuesim_process_join(cuesim_engine *engine, int64_t process, double timeout);

/**
 * Waits for the first of `count` conditions to be met, and withdraws the others. Of those that hold
 * already, the first listed wins. `which`, which may be NULL, gets its place, from 1.
 */
cuesim_status cuesim_wait_any(cuesim_engine *engine, const cuesim_condition *conditions,
                              int64_t count, double timeout, int32_t *which);

/**
 * Waits until each of `count` conditions has been met. If it ends otherwise, the units, items
 * and amounts that it had gathered go back; `cuesim_wait_received` still shows its events.
 */
cuesim_status cuesim_wait_all(cuesim_engine *engine, const cuesim_condition *conditions,
                              int64_t count, double timeout);

/**
 * As `cuesim_wait_any`, with a `test` that decides each `CUESIM_FOR_PREDICATE` and
 * `CUESIM_FOR_FILTERED_ITEM`. `user` must last until the wait ends.
 */
cuesim_status cuesim_wait_any_with(cuesim_engine *engine, const cuesim_condition *conditions,
                                   int64_t count, cuesim_test test, void *user, double timeout,
                                   int32_t *which);

/**
 * As `cuesim_wait_all`, with a `test` as in `cuesim_wait_any_with`. A predicate that has been true
 * once stays met.
 */
cuesim_status cuesim_wait_all_with(cuesim_engine *engine, const cuesim_condition *conditions,
                                   int64_t count, cuesim_test test, void *user, double timeout);

/**
 * The event or item that a condition of the last wait received. Its place counts from 1. If it
 * received none, this gives `CUESIM_ERROR_NOT_FOUND`.
 */
cuesim_status cuesim_wait_received(cuesim_engine *engine, int32_t place, cuesim_event *out);

/** How the running process's last wait ended. */
cuesim_status cuesim_wait_result(cuesim_engine *engine, cuesim_wakeup *out);

/** Adds a pool of `capacity` units, such as servers or machines, and gives its id. */
cuesim_status cuesim_pool_add(cuesim_engine *engine, const char *name, int64_t capacity,
                              int32_t *out);

/** The id of the pool of that name. */
cuesim_status cuesim_pool_find(const cuesim_engine *engine, const char *name, int32_t *out);

/**
 * Waits for `units`, which the process then holds until it releases them or ends. Requests are
 * served by higher priority, then by arrival, and none passes one that does not fit yet. With
 * `preempt` 1, the request may take the grants of lower priorities, lowest and latest first. Each
 * grant lost ends one wait of its holder with `CUESIM_PREEMPTED`.
 */
cuesim_status cuesim_pool_acquire(cuesim_engine *engine, int32_t pool, int64_t units,
                                  int32_t priority, int32_t preempt, double timeout);

/**
 * Gives back units that the running process holds. If they have been pre-empted and no wait has
 * told it so yet, this does, with `CUESIM_PREEMPTED`.
 */
cuesim_status cuesim_pool_release(cuesim_engine *engine, int32_t pool, int64_t units);

/**
 * Waits for `units[i]` of each of the different `pools[i]`, and takes them in one step, so that it
 * holds none while it waits. At a pool that has room for it, later requests may pass it meanwhile.
 * With `preempt` 1 it takes grants of lower priorities, once that gives it all that it asks for.
 * Each pool's units are released on their own. With a `unit_count` of 0, it asks for 1 of each.
 */
cuesim_status cuesim_pool_acquire_all(cuesim_engine *engine, const int32_t *pools, int64_t count,
                                      const int64_t *units, int64_t unit_count, int32_t priority,
                                      int32_t preempt, double timeout);

/**
 * Sets a pool's capacity, to 0 or more. With `preempt` 0, holders beyond it finish, and nobody is
 * served until there is room again. With 1, whole grants are pre-empted until the rest fit, lowest
 * and latest first, the caller's own too. A request may be as large as the greatest capacity that
 * the pool has had.
 */
cuesim_status cuesim_pool_set_capacity(cuesim_engine *engine, int32_t pool, int64_t capacity,
                                       int32_t preempt);

/** The grants of a pool, the last to be pre-empted first. */
cuesim_status cuesim_pool_holders(const cuesim_engine *engine, int32_t pool, cuesim_claim *holders,
                                  int64_t capacity, int64_t *length);

/** The requests that wait at a pool, the next to be served first. */
cuesim_status cuesim_pool_waiters(const cuesim_engine *engine, int32_t pool, cuesim_claim *waiters,
                                  int64_t capacity, int64_t *length);

/**
 * The latest loss of units of this pool that the running process has been told of. If there is
 * none, this gives `CUESIM_ERROR_NOT_FOUND`.
 */
cuesim_status cuesim_pool_preemption(const cuesim_engine *engine, int32_t pool,
                                     cuesim_preemption *out);

/** A pool's statistics, since it was added or they were reset. */
cuesim_status cuesim_pool_usage(const cuesim_engine *engine, int32_t pool, cuesim_usage *out);

/** Starts the statistics of every pool, queue and container afresh, as after a warm-up. */
cuesim_status cuesim_engine_reset_usage(cuesim_engine *engine);

/**
 * Adds a queue that holds up to `capacity` items, and gives its id. With a capacity of 0, a put
 * and a take wait for each other.
 */
cuesim_status cuesim_queue_add(cuesim_engine *engine, const char *name, int64_t capacity,
                               int32_t *out);

/** The id of the queue of that name. */
cuesim_status cuesim_queue_find(const cuesim_engine *engine, const char *name, int32_t *out);

/**
 * Puts an item, waiting for room if need be. Items leave by higher priority, then by arrival. The
 * item's `target` is not used. Only with `CUESIM_OK` is a payload handed over.
 *
 * Code outside a process may put and take too, if it finds room or an item. If it finds none, it
 * gets `CUESIM_TIMED_OUT` with a timeout of 0, and otherwise `CUESIM_ERROR_STATE`.
 */
cuesim_status cuesim_queue_put(cuesim_engine *engine, int32_t queue, const cuesim_message *item,
                               int32_t priority, double timeout);

/**
 * Takes the first item, waiting for one if need be. Takers are served by higher priority, then by
 * arrival. The item's `time` is when it was put, and its payload lasts until the taker's next wait
 * or take, or its return. A taker is a process, a handler, or the code that runs the engine.
 * `item` may be NULL.
 */
cuesim_status cuesim_queue_take(cuesim_engine *engine, int32_t queue, int32_t priority,
                                double timeout, cuesim_event *item);

/**
 * Takes the first item that has this key, waiting for one if need be. The others keep their
 * order, and other takers may pass this one. All else is as in `cuesim_queue_take`.
 */
cuesim_status cuesim_queue_take_keyed(cuesim_engine *engine, int32_t queue, int64_t key,
                                      int32_t priority, double timeout, cuesim_event *item);

/**
 * As `cuesim_queue_take_keyed`, for the first item that `test` accepts. It is shown the queued
 * items now, and each later one when that is put. `user` must last until the wait ends.
 */
cuesim_status cuesim_queue_take_if(cuesim_engine *engine, int32_t queue, cuesim_test test,
                                   void *user, int32_t priority, double timeout,
                                   cuesim_event *item);

/**
 * The first item of a queue, which stays there. Its payload lasts until it is taken. An empty
 * queue gives `CUESIM_ERROR_NOT_FOUND`.
 */
cuesim_status cuesim_queue_peek(const cuesim_engine *engine, int32_t queue, cuesim_event *out);

/** Lists a queue's items, the first to leave first. Each payload lasts until its item is taken. */
cuesim_status cuesim_queue_items(const cuesim_engine *engine, int32_t queue, cuesim_event *items,
                                 int64_t capacity, int64_t *length);

/** A queue's statistics, since it was added or they were reset. */
cuesim_status cuesim_queue_usage(const cuesim_engine *engine, int32_t queue, cuesim_usage *out);

/**
 * Leaves what comes before `time` out of the statistics of all labels, pools, queues and
 * containers. The time may not be past. It queues no event.
 */
cuesim_status cuesim_engine_warm_up_until(cuesim_engine *engine, double time);

/** A pool's capacity, and its use of that since it was added or its statistics were reset. */
cuesim_status cuesim_pool_utilisation(const cuesim_engine *engine, int32_t pool,
                                      cuesim_utilisation *out);

/** The requests that still wait at a pool, and for how long they have. */
cuesim_status cuesim_pool_backlog(const cuesim_engine *engine, int32_t pool, cuesim_backlog *out);

/**
 * From now on, keeps the distribution of a pool's times from request to grant, in bounded memory.
 */
cuesim_status cuesim_pool_track_waits(cuesim_engine *engine, int32_t pool);

/** A quantile of the waits that a pool has tracked, to within 0.1%: 0.5 gives the median. */
cuesim_status cuesim_pool_wait_quantile(const cuesim_engine *engine, int32_t pool,
                                        double probability, double *out);

/**
 * How many of the waits that a pool has tracked are below the first of `count` rising edges, from
 * each edge up to the next, and from the last on.
 */
cuesim_status cuesim_pool_wait_histogram(const cuesim_engine *engine, int32_t pool,
                                         const double *edges, int64_t count, double *counts,
                                         int64_t capacity, int64_t *length);

/**
 * From now on, records the states `pool NAME level`, `pool NAME waiting` and `pool NAME capacity`
 * after each event that changes them, for the trace and the report.
 */
cuesim_status cuesim_pool_trace(cuesim_engine *engine, int32_t pool);

/** The items that are still in a queue, and for how long they have been. */
cuesim_status cuesim_queue_backlog(const cuesim_engine *engine, int32_t queue, cuesim_backlog *out);

/** From now on, keeps the distribution of a queue's times from put to take, in bounded memory. */
cuesim_status cuesim_queue_track_waits(cuesim_engine *engine, int32_t queue);

/** A quantile of the waits that a queue has tracked, to within 0.1%: 0.5 gives the median. */
cuesim_status cuesim_queue_wait_quantile(const cuesim_engine *engine, int32_t queue,
                                         double probability, double *out);

/**
 * How many of the waits that a queue has tracked are below the first of `count` rising edges, from
 * each edge up to the next, and from the last on.
 */
cuesim_status cuesim_queue_wait_histogram(const cuesim_engine *engine, int32_t queue,
                                          const double *edges, int64_t count, double *counts,
                                          int64_t capacity, int64_t *length);

/**
 * From now on, records the states `queue NAME level`, `queue NAME waiting` and `queue NAME capacity`
 * after each event that changes them, for the trace and the report.
 */
cuesim_status cuesim_queue_trace(cuesim_engine *engine, int32_t queue);

/**
 * Adds a container of a continuous quantity, such as fuel or money, and gives its id. It holds
 * `initial` at first, and up to `capacity`, which may be `CUESIM_FOREVER`.
 */
cuesim_status cuesim_container_add(cuesim_engine *engine, const char *name, double capacity,
                                   double initial, int32_t *out);

/** The id of the container of that name. */
cuesim_status cuesim_container_find(const cuesim_engine *engine, const char *name, int32_t *out);

/**
 * Adds an amount to a container, waiting until all of it fits. Puts are served by higher priority,
 * then by arrival, and none passes one that does not fit yet. An amount above the capacity is
 * refused. Code outside a process may put and get as it may at a queue.
 */
cuesim_status cuesim_container_put(cuesim_engine *engine, int32_t container, double amount,
                                   int32_t priority, double timeout);

/**
 * Removes an amount from a container, waiting until all of it is there. Gets are served as puts
 * are. Amounts are added as decimals, so that 0.1 and 0.2 can be got out of 0.3.
 */
cuesim_status cuesim_container_get(cuesim_engine *engine, int32_t container, double amount,
                                   int32_t priority, double timeout);

/** What a container holds now. */
cuesim_status cuesim_container_level(const cuesim_engine *engine, int32_t container, double *out);

/** A container's statistics, since it was added or they were reset. */
cuesim_status cuesim_container_usage(const cuesim_engine *engine, int32_t container,
                                     cuesim_level_usage *out);

/** The gets that still wait at a container, and for how long they have. */
cuesim_status cuesim_container_backlog(const cuesim_engine *engine, int32_t container,
                                       cuesim_backlog *out);

/** From now on, keeps the distribution of the times that a container's gets wait. */
cuesim_status cuesim_container_track_waits(cuesim_engine *engine, int32_t container);

/** As `cuesim_pool_wait_quantile`, for the waits that a container has tracked. */
cuesim_status cuesim_container_wait_quantile(const cuesim_engine *engine, int32_t container,
                                             double probability, double *out);

/** As `cuesim_pool_wait_histogram`, for the waits that a container has tracked. */
cuesim_status cuesim_container_wait_histogram(const cuesim_engine *engine, int32_t container,
                                              const double *edges, int64_t count, double *counts,
                                              int64_t capacity, int64_t *length);

/** As `cuesim_pool_trace`, under labels that begin `container NAME`. */
cuesim_status cuesim_container_trace(cuesim_engine *engine, int32_t container);

/** Adds a signal, which is not set, and gives its id. */
cuesim_status cuesim_signal_add(cuesim_engine *engine, const char *name, int32_t *out);

/** The id of the signal of that name. */
cuesim_status cuesim_signal_find(const cuesim_engine *engine, const char *name, int32_t *out);

/**
 * Gives `value` to all who are waiting for a signal, and has the predicates on it tested. They go
 * on in this instant, the longest-waiting first. Nothing is kept for later waits.
 */
cuesim_status cuesim_signal_broadcast(cuesim_engine *engine, int32_t signal, int64_t value);

/** Broadcasts a value and latches it: until the signal is reset, waits for it are met at once. */
cuesim_status cuesim_signal_set(cuesim_engine *engine, int32_t signal, int64_t value);

/** Makes later waits for a signal wait again. */
cuesim_status cuesim_signal_reset(cuesim_engine *engine, int32_t signal);

/** Whether a signal is set (1) or not (0). */
cuesim_status cuesim_signal_is_set(const cuesim_engine *engine, int32_t signal, int32_t *out);

/** The value of a signal, if it is set. If not, this gives `CUESIM_ERROR_NOT_FOUND`. */
cuesim_status cuesim_signal_value(const cuesim_engine *engine, int32_t signal, int64_t *out);

/** Waits until a signal is broadcast or set, and gives its value. `value` may be NULL. */
cuesim_status cuesim_signal_wait(cuesim_engine *engine, int32_t signal, double timeout,
                                 int64_t *value);

/**
 * Waits until `test` is true. That is asked now, and after each broadcast of `signal`, which is
 * how the model says that its state has changed. Nothing runs between the answer that is true and
 * the process. `user` must last until the wait ends.
 */
cuesim_status cuesim_wait_until(cuesim_engine *engine, int32_t signal, cuesim_test test, void *user,
                                double timeout);

/**
 * The id of the stream of that name, which begins at its first use. Its values depend only on the
 * engine's seed and the name, so drawing from one stream never shifts another.
 */
cuesim_status cuesim_random_stream(cuesim_engine *engine, const char *name, int32_t *out);

/** Begins every stream afresh, as in a new engine with this seed. The streams keep their ids. */
cuesim_status cuesim_engine_reseed(cuesim_engine *engine, int64_t seed);

/** Uniform from `low` up to but not including `high`. */
cuesim_status cuesim_random_uniform(cuesim_engine *engine, int32_t stream, double low, double high,
                                    int64_t count, double *values);

/** Integers from `low` to `high`, both included, each as likely as any other. */
cuesim_status cuesim_random_integer(cuesim_engine *engine, int32_t stream, int64_t low,
                                    int64_t high, int64_t count, int64_t *values);

/** 1 with this probability, and otherwise 0. */
cuesim_status cuesim_random_bernoulli(cuesim_engine *engine, int32_t stream, double probability,
                                      int64_t count, int32_t *values);

/** Exponential with this mean, which is the inverse of the rate. */
cuesim_status cuesim_random_exponential(cuesim_engine *engine, int32_t stream, double mean,
                                        int64_t count, double *values);

/** Normal with this mean and standard deviation. */
cuesim_status cuesim_random_normal(cuesim_engine *engine, int32_t stream, double mean,
                                   double deviation, int64_t count, double *values);

/** Values whose logarithm is normal, with mean `mu` and standard deviation `sigma`. */
cuesim_status cuesim_random_log_normal(cuesim_engine *engine, int32_t stream, double mu,
                                       double sigma, int64_t count, double *values);

/** Gamma, whose mean is `shape` * `scale`. */
cuesim_status cuesim_random_gamma(cuesim_engine *engine, int32_t stream, double shape, double scale,
                                  int64_t count, double *values);

/** Weibull: the chance of exceeding x is exp(-(x / `scale`)^`shape`). */
cuesim_status cuesim_random_weibull(cuesim_engine *engine, int32_t stream, double shape,
                                    double scale, int64_t count, double *values);

/** Triangular from `low` to `high`, most likely at `mode`. */
cuesim_status cuesim_random_triangular(cuesim_engine *engine, int32_t stream, double low,
                                       double mode, double high, int64_t count, double *values);

/** Poisson counts with this mean, which may be from 0 to 1e9. */
cuesim_status cuesim_random_poisson(cuesim_engine *engine, int32_t stream, double mean,
                                    int64_t count, int64_t *values);

/**
 * Choices among `options` weights, each as likely as its share of their sum. A choice is an index
 * from 0, and never that of a weight of 0.
 */
cuesim_status cuesim_random_choice(cuesim_engine *engine, int32_t stream, const double *weights,
                                   int64_t options, int64_t count, int64_t *values);

/** Beta, from 0 to 1, whose mean is `a` / (`a` + `b`). */
cuesim_status cuesim_random_beta(cuesim_engine *engine, int32_t stream, double a, double b,
                                 int64_t count, double *values);

/** PERT: a beta from `low` to `high`, whose mean is (`low` + 4 * `mode` + `high`) / 6. */
cuesim_status cuesim_random_pert(cuesim_engine *engine, int32_t stream, double low, double mode,
                                 double high, int64_t count, double *values);

/** Pareto: the chance of exceeding x is (`scale` / x)^`shape`, from `scale` up. */
cuesim_status cuesim_random_pareto(cuesim_engine *engine, int32_t stream, double shape,
                                   double scale, int64_t count, double *values);

/** How many of so many trials succeed, each with this probability. */
cuesim_status cuesim_random_binomial(cuesim_engine *engine, int32_t stream, int64_t trials,
                                     double probability, int64_t count, int64_t *values);

/** The number of the first trial to succeed, from 1. The probability may be from 1e-12 to 1. */
cuesim_status cuesim_random_geometric(cuesim_engine *engine, int32_t stream, double probability,
                                      int64_t count, int64_t *values);

/**
 * Values from the least of some observations to the greatest, with each gap between neighbours as
 * likely as any other. The observations may come in any order. Each call checks and sorts them.
 */
cuesim_status cuesim_random_empirical(cuesim_engine *engine, int32_t stream,
                                      const double *observations, int64_t size, int64_t count,
                                      double *values);

/** Records a measurement at the present time. NaN and infinity are refused. */
cuesim_status cuesim_trace_observe(cuesim_engine *engine, const char *label, double value);

/**
 * Records a measurement for each of the values, under the labels `label[1]`, `label[2]` and so on.
 * If any value is NaN or infinite, none is recorded.
 */
cuesim_status cuesim_trace_observe_array(cuesim_engine *engine, const char *label,
                                         const double *values, int64_t count);

/**
 * Makes a record at the present time. `kind` is `CUESIM_RECORD_OBSERVATION`, `_STATE` or
 * `_WARNING`.
 */
cuesim_status cuesim_trace_record(cuesim_engine *engine, int32_t kind, const char *label,
                                  double value);

/** As `cuesim_trace_record`, at an absolute time of the host's own, before or after the clock's. */
cuesim_status cuesim_trace_record_at(cuesim_engine *engine, int32_t kind, const char *label,
                                     double value, double time);

/** How many records the trace has, streamed ones included. */
cuesim_status cuesim_trace_count(const cuesim_engine *engine, int64_t *out);

/**
 * Copies `count` records, after the first `skip`, into arrays of that length. Any array may be
 * NULL. `order` is one of `CUESIM_ORDER_*`, `kinds` get `CUESIM_RECORD_*`, and `labels` get ids for
 * `cuesim_trace_label`. A call that reaches streamed records reads their whole file.
 */
cuesim_status cuesim_trace_read(const cuesim_engine *engine, int32_t order, int64_t skip,
                                int64_t count, double *times, int32_t *kinds, int32_t *labels,
                                double *values);

/** The text of a label. Ids count from 1, in the order of first use. */
cuesim_status cuesim_trace_label(const cuesim_engine *engine, int32_t label, char *buffer,
                                 int64_t capacity, int64_t *length);

/**
 * Writes the whole trace: as CSV if `path` ends in `.csv`, or in Chrome's trace event format,
 * which Perfetto opens, if it ends in `.json`. A failure leaves any old file as it was.
 */
cuesim_status cuesim_trace_export(const cuesim_engine *engine, const char *path);

/** Switches recording off (0) or on again (1). Filters stay as they are, and summaries go on. */
cuesim_status cuesim_trace_set_recording(cuesim_engine *engine, int32_t on);

/**
 * Says whether to keep (1) or drop (0) future records of a kind, one of `CUESIM_RECORD_*`, whose
 * label matches `pattern`: a whole label, or the beginning of one and then `*`. The latest filter
 * that matches decides; with none, a record is kept.
 */
cuesim_status cuesim_trace_filter(cuesim_engine *engine, int32_t kind, const char *pattern,
                                  int32_t keep);

/**
 * Moves the records so far to a `.csv` file, replacing it, and appends later ones 256 at a time,
 * so that memory stays constant. If a write fails, records wait in memory, and
 * `cuesim_trace_flush` says why.
 *
 * An engine loaded from a checkpoint goes on with its file unasked. A clone does so only through
 * this call, once the original is freed. Both first move what was written after they were made to
 * a file beside it. If the file of the earlier records is gone, a warning takes their place.
 */
cuesim_status cuesim_trace_stream(cuesim_engine *engine, const char *path);

/**
 * Stops writing to the file to which the trace streams, if there is one. Later records stay in
 * memory, until `cuesim_trace_stream` names a file. Earlier ones are read from the old file when
 * they are needed or, if it is gone, a warning takes their place.
 *
 * Of several MPI ranks that load one checkpoint, all but one call this before they record anything.
 */
cuesim_status cuesim_trace_detach(cuesim_engine *engine);

/**
 * Writes the records that wait for the stream, if there is one. Freeing the engine does so too,
 * and so does a normal exit once this process has written to the file, but they cannot report a
 * failure. A file that has been deleted or cut meanwhile gives `CUESIM_ERROR_IO`.
 *
 * If the file was in use by another engine, or a rewind could not cut it back, this fails until
 * `cuesim_trace_stream` or `cuesim_trace_detach` is called.
 */
cuesim_status cuesim_trace_flush(cuesim_engine *engine);

/**
 * Leaves what comes before this absolute time out of the summaries. Cutting among values already
 * seen needs every record in memory, and gives `CUESIM_ERROR_STATE` otherwise.
 */
cuesim_status cuesim_trace_set_warm_up(cuesim_engine *engine, double time);

/** Summarises a label's observations and states, whether or not their records were kept. */
cuesim_status cuesim_trace_summary(const cuesim_engine *engine, const char *label,
                                   cuesim_summary *out);

/**
 * Keeps a label's quantiles, histograms and batch means in bounded memory, whatever becomes of its
 * records. Without this they need every record, and give `CUESIM_ERROR_STATE` if any was dropped.
 * So does this call, if the label already has values after the warm-up.
 */
cuesim_status cuesim_trace_track(cuesim_engine *engine, const char *label);

/**
 * A quantile of a label's values after the warm-up, to within 0.1%: a `probability` of 0.5 gives
 * the median. `weighting` is a `CUESIM_WEIGHT_*`. With no values it is 0, but a label that is
 * neither tracked nor recorded gives `CUESIM_ERROR_NOT_FOUND`.
 */
cuesim_status cuesim_trace_quantile(const cuesim_engine *engine, const char *label,
                                    double probability, int32_t weighting, double *out);

/**
 * How many of a label's values, or how much time, lay below the first edge, from each edge up to
 * the next, and from the last on. `weighting` is a `CUESIM_WEIGHT_*`. The edges must rise, and
 * there is one more bin than edges. A value within 0.1% below an edge may count as being at it.
 */
cuesim_status cuesim_trace_histogram(const cuesim_engine *engine, const char *label,
                                     const double *edges, int64_t size, int32_t weighting,
                                     double *bins, int64_t capacity, int64_t *length);

/**
 * A label's mean after the warm-up, with an interval from so many `batches` of one long run.
 * `weighting` is a `CUESIM_WEIGHT_*`. There can be from 2 to 100 batches. A run that is too short
 * to fill them gives `CUESIM_ERROR_STATE`.
 */
cuesim_status cuesim_trace_batch_means(const cuesim_engine *engine, const char *label,
                                       int32_t weighting, int32_t batches, double confidence,
                                       cuesim_batch_estimate *out);

/**
 * Writes all that decides the engine's future, its trace so far and the host's data. The file is
 * replaced whole or not at all. From one of the engine's own callbacks this gives
 * `CUESIM_ERROR_BUSY`; with live processes or handed-over payloads, `CUESIM_ERROR_STATE`; and if
 * the file of a streamed trace has been deleted or truncated, `CUESIM_ERROR_IO`.
 */
cuesim_status cuesim_checkpoint_save(const cuesim_engine *engine, const char *path);

/**
 * Makes an engine that goes on exactly as the saved one would have. It has no handlers and no
 * logger: find each component by its name, and set its handler. A damaged, cut or newer file gives
 * `CUESIM_ERROR_FORMAT`. A streamed trace is sought from where the checkpoint now lies, and its
 * file is not touched until the engine writes to it.
 */
cuesim_status cuesim_checkpoint_load(const char *path, cuesim_engine **out);

/**
 * A checkpoint as bytes, for a restart file of the host's own. It knows a streamed trace by its
 * absolute path only: in a copy of the run's folder, call `cuesim_trace_stream` after unpacking.
 *
 * `bytes` is NULL, or has room for `capacity` bytes.
 */
cuesim_status cuesim_checkpoint_pack(const cuesim_engine *engine, void *bytes, int64_t capacity,
                                     int64_t *length);

/**
 * As `cuesim_checkpoint_load`, from exactly the bytes of a checkpoint.
 *
 * There are `size` bytes at `bytes`.
 */
cuesim_status cuesim_checkpoint_unpack(const void *bytes, int64_t size, cuesim_engine **out);

/**
 * Copies a block of the host's own, which the engine's checkpoints and clones then carry.
 *
 * There are `size` bytes at `bytes`.
 */
cuesim_status cuesim_checkpoint_set_data(cuesim_engine *engine, const void *bytes, int64_t size);

/**
 * The host's block, as it was last set. It is empty at first.
 *
 * `bytes` is NULL, or has room for `capacity` bytes.
 */
cuesim_status cuesim_checkpoint_data(const cuesim_engine *engine, void *bytes, int64_t capacity,
                                     int64_t *length);

/**
 * Makes the engine that saving and loading would, without copying the scenario or past records.
 * It has no handlers, and never writes to the file to which the original streams its trace.
 */
cuesim_status cuesim_engine_clone(const cuesim_engine *engine, cuesim_engine **out);

/**
 * Puts an engine in the state of `snapshot`, an earlier clone of it, so as to redo a step. The
 * engine keeps its handlers and its logger, and a streamed trace is cut back. The snapshot is
 * unchanged, and may be used again. After `CUESIM_ERROR_IO`, all but that file has been rewound.
 */
cuesim_status cuesim_engine_rewind(cuesim_engine *engine, const cuesim_engine *snapshot);

/**
 * A hash of all that decides the engine's future, and of its number of records, by which MPI ranks
 * can confirm that their copies agree. The host's data and the size of its steps are left out.
 */
cuesim_status cuesim_engine_digest(const cuesim_engine *engine, int64_t *out);

/**
 * A hash of the schedule alone: the scenario as it now stands, each task's phase, option and
 * times, and the stores' levels. MPI ranks that share a schedule agree on it, whatever each has
 * recorded, drawn or emitted, and whatever causes it gave.
 */
cuesim_status cuesim_engine_schedule_digest(const cuesim_engine *engine, int64_t *out);

/**
 * Writes one of the run's tables, for pandas or a spreadsheet. `table` is a `CUESIM_TABLE_` value,
 * and `path` must end in `.csv`. The table covers what has been executed and what is planned for the
 * rest, whatever the trace has kept. A failure leaves any old file as it was. A run that goes on
 * from a checkpoint of release 0.1.0 has no table of changes, and gives `CUESIM_ERROR_STATE` for it.
 */
cuesim_status cuesim_table_export(const cuesim_engine *engine, int32_t table, const char *path);

/**
 * Writes the run so far as one page that opens offline: the tasks as planned and as executed,
 * loads, store levels, observations, warnings, and what was left unplaced and why. `path` must end
 * in `.html`. A failure leaves any old file as it was.
 */
cuesim_status cuesim_report_write(const cuesim_engine *engine, const char *path);

/**
 * Makes a study of from 1 to 10,000,000 replications. Each gets an engine on the plan, which may
 * be NULL, whose random streams depend only on the seed and the replication's number.
 */
cuesim_status cuesim_study_create(const cuesim_plan *plan, int64_t seed, int64_t size,
                                  cuesim_study **out);

/** Frees a study, and cancels any run of it. */
cuesim_status cuesim_study_free(cuesim_study *study);

/**
 * Runs every replication that has not run, on up to `threads` threads, of which the caller's is
 * one. With more than one, `model` must be safe to call on several at once. `progress`, which may
 * be NULL, is called only on the caller's thread. Both are given `user`.
 *
 * If any replication has failed, this gives `CUESIM_ERROR_HANDLER` and names the first. The others
 * have run all the same, and their results are kept. Being cancelled is not an error.
 */
cuesim_status cuesim_study_run(cuesim_study *study, int32_t threads, cuesim_model model,
                               cuesim_study_progress_fn progress, void *user);

/**
 * As `cuesim_study_run`, for the replications from `first` to `last` only: to look into one that
 * failed in another study, or to share a study among programs.
 */
cuesim_status cuesim_study_run_range(cuesim_study *study, int64_t first, int64_t last,
                                     int32_t threads, cuesim_model model,
                                     cuesim_study_progress_fn progress, void *user);

/**
 * Lets the replications under way finish, and starts no more, now or in any later run. Any thread
 * or model may call this.
 */
cuesim_status cuesim_study_cancel(cuesim_study *study);

/**
 * Forgets the results or the failure of a replication that has finished, so that a later run or
 * merge fills it in afresh. Any other stays as it is.
 */
cuesim_status cuesim_study_discard(cuesim_study *study, int64_t replication);

/**
 * Sets a result of a replication that is running. The last value given for a name stands. NaN and
 * infinity are refused, and so are the table's own headings: replication, status and failure, and
 * with several design points also point and block.
 */
cuesim_status cuesim_study_record(cuesim_study *study, int64_t replication, const char *name,
                                  double value);

/** How far a study has come. This and the calls below may be made while it runs. */
cuesim_status cuesim_study_counts(const cuesim_study *study, cuesim_study_totals *out);

/**
 * How many replications the latest run gave to its model: 0 if all had finished before. A run
 * on MPI ranks leaves this at 0: compare `cuesim_study_counts` before and after it.
 */
cuesim_status cuesim_study_last_run_count(const cuesim_study *study, int64_t *out);

/** The name of a result. Ids count from 1, in the order of the names' bytes. */
cuesim_status cuesim_study_result_name(const cuesim_study *study, int32_t id, char *buffer,
                                       int64_t capacity, int64_t *length);

/**
 * A result's mean, with an interval at a `confidence` such as 0.95. A study of several design
 * points gives `CUESIM_ERROR_STATE`: see `cuesim_study_estimate_at`.
 */
cuesim_status cuesim_study_estimate(const cuesim_study *study, const char *name, double confidence,
                                    cuesim_estimate *out);

/**
 * The number and the value of each successful replication that recorded a result, in order.
 * Either array may be NULL, and with both NULL this asks only for the length.
 */
cuesim_status cuesim_study_column(const cuesim_study *study, const char *name,
                                  int64_t *replications, double *values, int64_t capacity,
                                  int64_t *length);

/** The numbers of the replications that failed, in order. */
cuesim_status cuesim_study_failures(const cuesim_study *study, int64_t *replications,
                                    int64_t capacity, int64_t *length);

/**
 * Why a replication failed: what its model returned, and the last error that the model met. The
 * text is empty if it has not failed.
 */
cuesim_status cuesim_study_failure(const cuesim_study *study, int64_t replication, char *buffer,
                                   int64_t capacity, int64_t *length);

/**
 * Writes a `.csv` file with a row for each replication and a column for each result. A failure
 * leaves any old file as it was.
 */
cuesim_status cuesim_study_export(const cuesim_study *study, const char *path);

/**
 * Writes the study so far as one `.html` page, with intervals at a `confidence` such as 0.95. It
 * has each result's means and histograms, its paired differences from the first design point, and
 * the failures. A failure to write leaves any old file as it was.
 */
cuesim_status cuesim_study_write_report(const cuesim_study *study, const char *path,
                                        double confidence);

/**
 * The finished replications as bytes, for `cuesim_study_merge` in this program or another, with
 * this version of the library or any later one.
 */
cuesim_status cuesim_study_pack(const cuesim_study *study, void *bytes, int64_t capacity,
                                int64_t *length);

/**
 * Takes in the replications that another study packed. Those that have begun here stay as they
 * are. A study of another plan, seed, size or design, or bytes in a later version's format, give
 * `CUESIM_ERROR_FORMAT`.
 */
cuesim_status cuesim_study_merge(cuesim_study *study, const void *bytes, int64_t size);

/**
 * Adds a design point, on a plan of its own if one is given, and gives its id, from 1. `plan` and
 * `id` may be NULL. Once a replication has begun, this gives `CUESIM_ERROR_STATE`.
 *
 * Each point has as many replications as the study was made with. They are numbered round the
 * points in turn. Each round is a block, whose replications have the same random streams.
 */
cuesim_status cuesim_study_add_point(cuesim_study *study, const char *name, const cuesim_plan *plan,
                                     int32_t *id);

/** How many design points there are: 1 if none was added. */
cuesim_status cuesim_study_point_count(const cuesim_study *study, int32_t *out);

/** The name of a design point: empty if none was added. */
cuesim_status cuesim_study_point_name(const cuesim_study *study, int32_t point, char *buffer,
                                      int64_t capacity, int64_t *length);

/** A replication's design point, from 1. */
cuesim_status cuesim_study_point_of(const cuesim_study *study, int64_t replication, int32_t *out);

/** A replication's block, from 1: those of one block have the same random streams. */
cuesim_status cuesim_study_block_of(const cuesim_study *study, int64_t replication, int64_t *out);

/** A result's mean at one design point, with an interval at a `confidence` such as 0.95. */
cuesim_status cuesim_study_estimate_at(const cuesim_study *study, const char *name, int32_t point,
                                       double confidence, cuesim_estimate *out);

/**
 * A result at `point` less that at `baseline`, with a paired interval over the blocks in which
 * both have it. If there is no such block, this gives `CUESIM_ERROR_NOT_FOUND`.
 */
cuesim_status cuesim_study_difference(const cuesim_study *study, const char *name, int32_t point,
                                      int32_t baseline, double confidence, cuesim_estimate *out);

/**
 * Makes every replication go on from a checkpoint of this engine, reseeded, in place of the
 * study's plan. It has the random streams that it would have had anyway, no handlers, and a trace
 * that is not streamed. The engine is unchanged, and may be freed.
 *
 * This fails where `cuesim_checkpoint_pack` would. It gives `CUESIM_ERROR_STATE` once a
 * replication has begun, or if a design point has a plan of its own.
 */
cuesim_status cuesim_study_branch_from(cuesim_study *study, const cuesim_engine *engine);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CUESIM_H */
