/* Prints the bits of a host's own arithmetic, and the errno that it leaves. Rust's runtime has
 * functions of these names too. With WITH_CUESIM the host also uses an engine. */
#include <complex.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>

#ifdef WITH_CUESIM
#include <cuesim.h>
#endif

#define SHOW(expression)                             \
  do {                                               \
    errno = 0;                                       \
    const double result = (expression);              \
    const int error = errno;                         \
    printf(#expression " %a %d\n", result, error);   \
  } while (0)

int main(void) {
#ifdef WITH_CUESIM
  cuesim_engine *engine;
  if (cuesim_engine_create(NULL, 0, &engine) || cuesim_engine_free(engine)) return 1;
#endif
  for (int i = -20; i <= 20; ++i) {
    /* Volatile, so that the compiler leaves the work to the libraries. */
    volatile double x = 0.37 * i, y = i % 5 * 1.3;
    volatile double complex a = CMPLX(x, 1.7), b = CMPLX(0.9, y), huge = 1e300 * b;
    SHOW(cbrt(x));
    SHOW(cbrtf((float)x));
    SHOW(sqrt(x));
    SHOW(fmod(x, y));
    SHOW(fdim(1e308 * y, -1e308));
    SHOW(fma(x, y, 0.1));
    SHOW(round(x));
    SHOW(pow(x, y));
    SHOW(creal(a / b));
    SHOW(cimag(a / huge));
    SHOW(creal(huge * huge));
  }
}
