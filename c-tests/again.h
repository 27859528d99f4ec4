/* Runs the test's own program again, as a new one. */
#ifndef AGAIN_H
#define AGAIN_H

#include <sys/types.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

/* Gives the status of `program` with up to three arguments, of which the spare ones are NULL.
 * TEST_LAUNCHER names what starts a program that the system cannot, such as an emulator. */
static inline int run_again(char *program, char *first, char *second, char *third) {
  char *words[] = {getenv("TEST_LAUNCHER"), program, first, second, third, NULL};
  char **command = words[0] ? words : words + 1;
  int status;
  const pid_t child = fork();
  if (child == 0) _exit(execv(command[0], command));
  CHECK(waitpid(child, &status, 0) == child);
  return status;
}

#endif
