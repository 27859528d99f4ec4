// CPU time of a random draw through the shared library, singly and into an array, against the same
// distribution of <random> on std::mt19937_64, inlined.
#include <random>
#include <vector>

#include "measure.h"

namespace {

constexpr int64_t draws = 1'000'000;

template <class Work>
double nanoseconds_each(Work work) {
  double best = 1e18;
  for (int round = 0; round < 5; round++) {
    const double began = cpu_nanoseconds();
    work();
    best = lesser(best, cpu_nanoseconds() - began);
  }
  return best / draws;
}

template <class Peer, class Draw, class... Parameters>
void compare(const char *name, Peer peer, Draw draw, Parameters... parameters) {
  cuesim_engine *engine;
  must(cuesim_engine_create(nullptr, 1, &engine));
  std::mt19937_64 generator;
  std::vector<typename Peer::result_type> values(draws);
  const double theirs = nanoseconds_each([&] {
    for (auto &value : values) value = peer(generator);
  });
  const double single = nanoseconds_each([&] {
    for (auto &value : values) must(draw(engine, 0, parameters..., 1, &value));
  });
  const double array =
      nanoseconds_each([&] { must(draw(engine, 0, parameters..., draws, values.data())); });
  std::printf("| %s | %.1f | %.1f | %.1f |\n", name, single, array, theirs);
  must(cuesim_engine_free(engine));
}

}  // namespace

int main() {
  std::puts("| A draw, in ns | Singly | Into an array | `<random>` |\n|---|--:|--:|--:|");
  compare("uniform", std::uniform_real_distribution<>(0, 2), cuesim_random_uniform, 0.0, 2.0);
  compare("exponential", std::exponential_distribution<>(0.5), cuesim_random_exponential, 2.0);
  compare("normal", std::normal_distribution<>(0, 2), cuesim_random_normal, 0.0, 2.0);
  compare("gamma", std::gamma_distribution<>(3, 2), cuesim_random_gamma, 3.0, 2.0);
  compare("Poisson", std::poisson_distribution<int64_t>(30), cuesim_random_poisson, 30.0);
}
