/* Request and response with processes: the client's progress is where it stands in its loop, and
 * its timeout is an argument. by_callbacks.c is the same model. */
#include "network.h"

static int32_t client(cuesim_engine *engine, void *user) {
  (void)user;
  for (int64_t request = 1; request <= REQUESTS; request++) {
    cuesim_event reply;
    cuesim_status status;
    do {
      ask(engine, request);
      status = cuesim_receive_keyed(engine, REPLY, SERVER, request, PATIENCE, &reply);
    } while (status == CUESIM_TIMED_OUT);
    if (status != CUESIM_OK) return status;
    show(&reply);
  }
  return 0;
}

/* Its last wait is cancelled when the engine is freed. */
static int32_t server(cuesim_engine *engine, void *user) {
  (void)user;
  cuesim_event request;
  while (cuesim_receive(engine, REQUEST, 0, CUESIM_FOREVER, &request) == CUESIM_OK) {
    answer(engine, &request);
  }
  return 0;
}

int main(void) {
  cuesim_engine *engine = new_engine();
  int64_t asking;
  check(cuesim_process_spawn(engine, SERVER, server, NULL, NULL));
  check(cuesim_process_spawn(engine, CLIENT, client, NULL, &asking));
  check(cuesim_engine_run_process(engine, asking, NULL));
  check(cuesim_engine_free(engine));
}
