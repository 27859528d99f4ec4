/* What both versions share: a client has a server square three numbers, one after another, over a
 * network that loses some messages. It asks again when a reply is late. */
#ifndef NETWORK_H
#define NETWORK_H

#include "../check.h"

enum { CLIENT = 1, SERVER };           /* components, in the order they are added */
enum { REQUEST, REPLY, START, TIMER }; /* event types */
enum { REQUESTS = 3 };

static const double LATENCY = 0.5, LOSS = 0.3, PATIENCE = 2;

static inline cuesim_engine *new_engine(void) {
  cuesim_engine *engine;
  int32_t id;
  check(cuesim_engine_create(NULL, 3, &engine));
  check(cuesim_component_add(engine, "client", NULL, NULL, &id));
  check(cuesim_component_add(engine, "server", NULL, NULL, &id));
  return engine;
}

/* The key says which request a message belongs to. The value is copied. */
static inline void transmit(cuesim_engine *engine, int32_t target, int32_t type, int64_t key,
                            double value) {
  int32_t lost;
  check(cuesim_random_bernoulli(engine, CUESIM_DEFAULT_STREAM, LOSS, 1, &lost));
  printf("%4.1f  %s %d carries %g%s\n", now(engine), type == REQUEST ? "request" : "reply",
         (int)key, value, lost ? ", and is lost" : "");
  const cuesim_message message = {
      .target = target, .type = type, .key = key, .data = &value, .size = sizeof value};
  if (!lost) check(cuesim_emit(engine, &message, LATENCY, NULL));
}

static inline void ask(cuesim_engine *engine, int64_t request) {
  transmit(engine, SERVER, REQUEST, request, 10.0 + (double)request);
}

static inline void answer(cuesim_engine *engine, const cuesim_event *request) {
  const double value = *(const double *)request->data;
  transmit(engine, request->source, REPLY, request->key, value * value);
}

static inline void show(const cuesim_event *reply) {
  printf("%4.1f  the client has %g\n", reply->time, *(const double *)reply->data);
}

#endif
