/* Running out of stacks, on a stand-in for a kernel from before guard regions. */
#define _GNU_SOURCE
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "model.h"

static int mappings_left = 20;

int madvise(void *start, size_t size, int advice) {
  (void)start, (void)size, (void)advice;
  return errno = EINVAL, -1;
}

int mprotect(void *start, size_t size, int access) {
  if (mappings_left == 0) return errno = ENOMEM, -1;
  mappings_left--;
  return (int)syscall(SYS_mprotect, start, size, access);
}

static int finished;
PROCESS(sleeper) { finished += cuesim_sleep(e, 1) == CUESIM_OK; }

int main(void) {
  begin();
  for (int round = 1; round <= 3; round++) {
    for (int i = 0; i < 20; i++) spawn(sleeper, NULL);
    CHECK_FAILS(cuesim_process_spawn(engine, home, sleeper, NULL, NULL), CUESIM_ERROR_EXHAUSTED,
                "vm.max_map_count");
    advance_to(round);
    CHECK_INT(finished, 20 * round);
  }
  EXPECT("");
  return 0;
}
