// The workloads on std::priority_queue, with the loop inlined and nothing checked. A cancelled timer
// stays in the heap and is skipped, and each entity keeps a buffer for its payload.
#include <queue>
#include <vector>

#include "workloads.h"

namespace {

struct Event {
  double time;
  uint64_t sequence;
  void (*function)(int64_t);
  int64_t argument;

  bool operator<(const Event &other) const {
    return time > other.time || (time == other.time && sequence > other.sequence);
  }
};

std::priority_queue<Event> events;
std::vector<uint64_t> timers;
std::vector<int64_t> parcels;
int64_t parcel[128];
double now;
uint64_t sequence;

void emit(double after, void (*function)(int64_t), int64_t argument) {
  events.push({now + after, ++sequence, function, argument});
}

template <Workload workload>
void handle(int64_t entity);

template <Workload workload>
void schedule(int64_t entity) {
  if (const int64_t size = payload_size(workload)) {
    parcel[0] = entity;
    memcpy(&parcels[entity * size / 8], parcel, size);
  }
  emit(delay(workload), handle<workload>, entity);
  if (workload != timeout) return;
  emit(TIMEOUT, absorb, entity);
  timers[entity] = sequence;
}

template <Workload workload>
void handle(int64_t entity) {
  absorb(payload_size(workload) ? parcels[entity * payload_size(workload) / 8] : entity);
  schedule<workload>(entity);
}

template <Workload workload>
bool step() {
  const Event event = events.top();
  events.pop();
  if (workload == timeout && event.function == absorb && timers[event.argument] != event.sequence) return false;
  now = event.time;
  event.function(event.argument);
  return true;
}

template <Workload workload>
int run(int64_t size, int64_t count) {
  timers.resize(size);
  parcels.resize(size * payload_size(workload) / 8);
  if (workload == outlier) emit(OUTLIER, absorb, 0);
  for (int64_t entity = 0; entity < size; entity++) schedule<workload>(entity);
  for (int64_t done = 0; done < warm_up(size);) done += step<workload>();
  const double began = processor_seconds();
  for (int64_t done = 0; done < count;) done += step<workload>();
  return report(began, count);
}

int stepping(int64_t size, int64_t count) {
  for (int64_t i = 0; i < size; i++) emit(FAR * (1 + uniform()), absorb, 0);
  const double began = processor_seconds();
  for (int64_t key = 0; key < count; key++) {
    absorb(events.top().argument);
    while (events.top().time <= double(key)) step<hold>();
    now = double(key);
    emit(exponential(), absorb, key);
  }
  return report(began, count);
}

}  // namespace

int main(int argc, char **argv) {
  if (argc != 4) return usage();
  const int64_t size = atoll(argv[2]), count = atoll(argv[3]);
#define CHOOSE(workload) \
  if (!strcmp(argv[1], #workload)) return run<workload>(size, count);
  WORKLOADS(CHOOSE)
  return strcmp(argv[1], "stepping") ? usage() : stepping(size, count);
}
