/* Request and response with handlers: the client keeps its progress in a struct, and its timeout is
 * an event that it cancels. by_processes.c is the same model. */
#include "network.h"

typedef struct {
  int64_t request, timer;
} Client;

static int32_t client(cuesim_engine *engine, const cuesim_event *event, void *user) {
  Client *self = user;
  if (event->type == REPLY) {
    show(event);
    check(cuesim_cancel(engine, self->timer));
    if (++self->request > REQUESTS) return 0;
  }
  ask(engine, self->request);
  const cuesim_message timer = {.target = CLIENT, .type = TIMER};
  return cuesim_emit(engine, &timer, PATIENCE, &self->timer);
}

static int32_t server(cuesim_engine *engine, const cuesim_event *event, void *user) {
  (void)user;
  answer(engine, event);
  return 0;
}

int main(void) {
  cuesim_engine *engine = new_engine();
  Client state = {.request = 1};
  check(cuesim_component_set_handler(engine, CLIENT, client, &state, CUESIM_CANCEL_NONE));
  check(cuesim_component_set_handler(engine, SERVER, server, NULL, CUESIM_CANCEL_NONE));
  check(cuesim_emit(engine, &(cuesim_message){.target = CLIENT, .type = START}, 0, NULL));
  check(cuesim_engine_run(engine, NULL));
  check(cuesim_engine_free(engine));
}
