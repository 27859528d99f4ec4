// Hold as SystemC methods, which need no stack, and M/M/1 as two threads.
#include <deque>
#include <systemc>

#include "workloads.h"

using namespace sc_core;

namespace {

int64_t delivered, first_timed, last_timed;
double began;

// One unit of the model's time is a millisecond, which is 10^9 of SystemC's ticks.
sc_time span(double units) { return sc_time::from_value(sc_dt::uint64(units * 1e9)); }

SC_MODULE(Entity) {
  SC_CTOR(Entity) { SC_METHOD(wake); }

  void wake() {
    if (++delivered == first_timed) began = processor_seconds();
    if (delivered == last_timed) sc_stop();
    next_trigger(span(exponential()));
  }
};

SC_MODULE(Shop) {
  std::deque<int64_t> line;
  sc_event arrival;

  SC_CTOR(Shop) {
    SC_THREAD(arrive);
    SC_THREAD(serve);
  }

  void arrive() {
    for (int64_t customer = 0; customer < last_timed; customer++) {
      wait(span(exponential() * (1 / LOAD)));
      line.push_back(customer);
      arrival.notify();
    }
  }

  void serve() {
    for (;; line.pop_front()) {
      if (line.empty()) wait(arrival);
      wait(span(exponential()));
      absorb(line.front());
    }
  }
};

}  // namespace

int sc_main(int argc, char **argv) {
  if (argc != 4) return usage();
  const int64_t size = atoll(argv[2]), count = atoll(argv[3]);
  sc_report_handler::set_actions(SC_INFO, SC_DO_NOTHING);
  if (!strcmp(argv[1], "hold")) {
    first_timed = size + warm_up(size);
    for (int64_t entity = 0; entity < size; entity++) new Entity(sc_gen_unique_name("entity"));
  } else if (!strcmp(argv[1], "mm1")) {
    new Shop("shop");
    began = processor_seconds();
  } else {
    return usage();
  }
  last_timed = first_timed + count;
  sc_start();
  return report(began, count);
}
