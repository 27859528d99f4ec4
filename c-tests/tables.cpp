// A run's tables from C++.
#include "check.hpp"

static void a_table_is_written_from_a_handler_or_between_steps() {
  cuesim::Engine engine{cuesim::Plan(cuesim::Scenario::parse("task a duration 6"))};
  engine.on_task_start([&](const cuesim::Event& event) {
    engine.extend_task(event.task, 2, "slow");
    engine.export_table(CUESIM_TABLE_CHANGES, "changes.csv");
  });
  engine.run();
  engine.export_table(CUESIM_TABLE_TASKS, "tasks.csv");
  CHECK(contains(file_text("changes.csv"), "\n1,0,a,extended,extend,a,slow,,,0,6,0,8,"));
  CHECK(contains(file_text("tasks.csv"), "\na,finished,,,0,6,0,8,"));
  CHECK_THROWS(engine.export_table(CUESIM_TABLE_LOADS, "no/loads.csv"), CUESIM_ERROR_IO, "no/loads");
}

int main() { RUN(a_table_is_written_from_a_handler_or_between_steps); }
