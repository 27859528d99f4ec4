// sleepers COUNT: that many processes each wake a few times. Prints the kernel's account of us.
#include <cuesim.hpp>
#include <fstream>
#include <iostream>

cuesim::Process sleeper(cuesim::Engine& engine) {
  for (;;) {
    const double delay = engine.random().exponential(1);
    co_await engine.sleep(delay);
  }
}

int main(int argc, char** argv) {
  cuesim::Engine engine(1);
  const auto component = engine.add_component("sleepers");
  for (int left = argc > 1 ? std::stoi(argv[1]) : 1; left > 0; --left) {
    engine.spawn(component, sleeper(engine));
  }
  engine.advance_to(3);
  std::cout << std::ifstream("/proc/self/status").rdbuf();
}
