/* For LD_PRELOAD in the tests and the benchmark: a socket that would listen on every interface
 * listens on loopback alone. Neither Open MPI nor MPICH has a setting for that: theirs only choose
 * the address that peers are told to call. */
#define _DEFAULT_SOURCE
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind(int descriptor, const struct sockaddr *address, socklen_t size) {
  union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
  } copy;
  if (address && size >= sizeof copy.v4 && size <= sizeof copy) {
    memcpy(&copy, address, size);
    if (copy.any.sa_family == AF_INET && copy.v4.sin_addr.s_addr == htonl(INADDR_ANY))
      copy.v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (copy.any.sa_family == AF_INET6 && IN6_IS_ADDR_UNSPECIFIED(&copy.v6.sin6_addr))
      copy.v6.sin6_addr = in6addr_loopback;
    address = &copy.any;
  }
  return (int)syscall(SYS_bind, descriptor, address, size);
}
