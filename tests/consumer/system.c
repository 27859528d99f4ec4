/* Prints the processor and the version of glibc that it runs on. */
#include <gnu/libc-version.h>
#include <stdio.h>
#include <sys/utsname.h>

int main(void) {
  struct utsname system;
  return uname(&system) != 0 || printf("%s %s\n", system.machine, gnu_get_libc_version()) < 0;
}
