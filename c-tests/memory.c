/* An engine that has refused an event for lack of memory still runs all that it took. */
#define _POSIX_C_SOURCE 200809L
#include <sys/resource.h>
#include <unistd.h>

#include "again.h"
#include "model.h"

static int32_t count(cuesim_engine *e, const cuesim_event *event, void *delivered) {
  (void)e, (void)event;
  ++*(int64_t *)delivered;
  return 0;
}

static void limit_memory_to(long more_megabytes) {
  long pages;
  FILE *usage = fopen("/proc/self/statm", "r");
  CHECK(usage && fscanf(usage, "%ld", &pages) == 1 && fclose(usage) == 0);
  const rlim_t bytes = (rlim_t)(pages * sysconf(_SC_PAGESIZE) + (more_megabytes << 20));
  CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) == 0);
}

/* The times are scattered, all one, all now, or scattered before an event that was peeked at. */
static void fill_and_run(int times, int64_t size, long megabytes) {
  static const char bytes[1000];
  int64_t accepted = 0, delivered = 0;
  cuesim_event next;
  begin();
  CHECK_OK(cuesim_component_set_handler(engine, home, count, &delivered, CUESIM_CANCEL_NONE));
  const cuesim_message message = {.target = home, .data = bytes, .size = size};
  limit_memory_to(megabytes);
  for (int refusals = 0; refusals < 3;) {
    const double scattered = (double)(accepted * 7919 % 100003);
    const double delays[] = {scattered, 5, 0, accepted ? scattered : 1e9};
    const cuesim_status status = cuesim_emit(engine, &message, delays[times], NULL);
    if (times == 3 && accepted == 0) CHECK_OK(cuesim_engine_peek(engine, &next));
    CHECK(status == CUESIM_OK || status == CUESIM_ERROR_EXHAUSTED);
    status == CUESIM_OK ? accepted++ : refusals++;
  }
  CHECK_CONTAINS(cuesim_last_error(), "memory");
  CHECK_OK(cuesim_engine_run(engine, NULL));
  CHECK(accepted > 1000 && delivered == accepted);
  CHECK_OK(cuesim_engine_free(engine));
}

int main(int argc, char **argv) {
  if (argc == 4) {
    fill_and_run(atoi(argv[1]), atoi(argv[2]), atoi(argv[3]));
    return 0;
  }
  /* Each case is a program of its own, which valgrind does not follow: it needs memory itself. */
  char *times[] = {"0", "1", "2", "3"}, *sizes[] = {"0", "16", "1000"};
  char *megabytes[] = {"4", "7", "10", "13"};
  for (int i = 0; i < 4 * 3 * 4; i++) {
    char *words[] = {times[i % 4], sizes[i / 4 % 3], megabytes[i / 12]};
    const int status = run_again(argv[0], words[0], words[1], words[2]);
    if (status != 0) FAIL("%s %s %s ended with %d", words[0], words[1], words[2], status);
  }
  return 0;
}
