/* What the generated cases may name. Everything that has a name is called "x", and has the id 1. */
#ifndef WORLD_H
#define WORLD_H

#include <cuesim.h>
#include <math.h>
#include <stddef.h>

typedef enum { OUTSIDE, IN_HANDLER, IN_PROCESS, IN_RELEASE, IN_MODEL } Place;

typedef struct {
  const char *text;
  cuesim_status (*call)(void);
  cuesim_status expected;
  Place place;
  /* Whether a process is asleep and a replication has failed, which some calls object to. */
  int troubled;
} Case;

/* Ends with one that has no text. */
extern const Case cases[];

typedef struct {
  cuesim_scenario *scenario;
  cuesim_planner *planner;
  cuesim_plan *plan;
  cuesim_engine *engine;
  cuesim_study *study;
} Handles;

/* ROOM is a capacity that suffices. LENGTH is the output that a short buffer may still write. */
enum { ROOM = 4096, LENGTH = 0, RUNNING_REPLICATION = 3 };

typedef struct {
  char bytes[ROOM];
  int64_t size;
} Packed;

extern Handles live, freed;
extern Packed packed_engine, packed_study;
extern cuesim_engine *snapshot;
/* Its design can still change. */
extern cuesim_study *unrun_study;
extern int64_t pending_event;

/* The memory for the output at this place among a call's arguments. */
void *output(int place);

#define MESSAGE(...) (&(cuesim_message){.target = 1, __VA_ARGS__})
#define CONDITION(...) (&(cuesim_condition){__VA_ARGS__})

/* A callback of each type, which does nothing. A test is true. */
int32_t idle_handler(cuesim_engine *, const cuesim_event *, void *);
int32_t idle_predicate(const cuesim_event *, void *);
int32_t idle_test(cuesim_engine *, int32_t, const cuesim_event *, void *);
int32_t idle_process_fn(cuesim_engine *, void *);
int32_t idle_model(cuesim_study *, int64_t, cuesim_engine *, void *);
int32_t idle_progress_fn(const cuesim_progress *, void *);
int32_t idle_study_progress_fn(int64_t, int64_t, void *);
void idle_logger(int32_t, const char *, void *);

#endif
