/* Uses cuesim beside the library of neighbour.rs. */
#include "../../examples/check.h"

int32_t neighbour_catches_a_panic(void);

int main(void) {
  cuesim_engine *engine;
  check(cuesim_engine_create(NULL, 0, &engine));
  printf("%d\n", neighbour_catches_a_panic());
  check(cuesim_engine_free(engine));
}
