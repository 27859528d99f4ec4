#ifndef CUESIM_H
#define CUESIM_H

#include <stdint.h>

#endif  /* CUESIM_H */
