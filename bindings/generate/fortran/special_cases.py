"""Where the Fortran module departs from the table, function by function."""

from ..language import Language

LANGUAGE = Language(
    name="Fortran",
    folder="bindings/fortran",
    generated="bindings/fortran/generated",
    sources=("cuesim.f90", "facade/*.inc"),
    comment="!",
    by_hand={
        "cuesim_planner_create",  # It also makes room for the progress callback.
        "cuesim_study_record",  # It is a method of `cuesim_replication`.
        "cuesim_trace_record",  # This and the next are one method, whose `time` is optional.
        "cuesim_trace_record_at",
        "cuesim_type_find",  # 0 is a type, so it cannot mean that there is none.
    },
    # Fortran has no coroutines, and fails through `errmsg`.
    left_out={"cuesim_process_spawn_stackless", "cuesim_set_last_error"},
)
# Draws that are indices, which Fortran counts from 1.
INDICES = {"cuesim_random_choice"}
# Further comments.
NOTES = {
    "cuesim_scenario_parse": 'Its lines end in `new_line("a")`.',
    "cuesim_engine_create": "Without a plan, the engine has no timeline.",
    "cuesim_study_create": "Without a plan, the engines have no timeline.",
    "cuesim_process_cancel": "Its waits become false, so that it cleans up and returns.",
    "cuesim_wait_any": "`which` is its place, or 0.",
    "cuesim_pool_acquire": "With `preempt`, the request may take the units of lower priorities.",
    "cuesim_queue_take": (
        "The item's time is when it was put. Its payload lasts until the taker's next wait or take."
    ),
}
