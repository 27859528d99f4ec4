"""What cuesim.h cannot say about the methods of the bindings, for every language alike.

Each plain C function has one row, which names it without `cuesim_`. methods.py has the rules that
supply all that a row leaves out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

# A number, a flag, the name of a constant, "" for no text, or None for no object.
Default = float | bool | str | None


class Row:
    """One C function. Each further keyword gives a parameter a default.

    Parameters with defaults move to the end, in the order given here.
    """

    def __init__(
        self,
        function: str,
        method: str = "",
        /,
        *,
        doc: str = "",
        flags: Sequence[str] = (),
        rename: dict[str, str] | None = None,
        result: str = "",
        runs: bool = False,
        searches: bool = False,
        waits: bool = False,
        **defaults: Default,
    ) -> None:
        self.function = function
        # Rows of one type that share a method's name are overloads.
        self.method = method
        # In place of the first sentence of the header's comment.
        self.doc = doc
        # Each `int32_t` parameter that is true or false. A default of either shows that, too.
        self.flags = {*flags, *(name for name, value in defaults.items() if type(value) is bool)}
        # New names for parameters.
        self.rename = rename or {}
        # The name of a record of several outputs, where that is not the method's own.
        self.result = result
        # As in `Method`, for a function whose declaration does not show it.
        self.runs, self.searches, self.waits = runs, searches, waits
        self.defaults = defaults


@dataclass(frozen=True)
class Subject:
    """Methods of one type that belong together, and so share a file."""

    name: str
    owner: str
    title: str
    rows: list[Row] = field(default_factory=list)


# Outputs that a caller often has no use for.
OPTIONAL_OUTPUTS = {"first", "id", "outcome", "which"}
# Defaults that hold wherever a parameter has the name.
DEFAULTS: dict[str, Default] = {"cause": "", "timeout": "CUESIM_FOREVER"}

SUBJECTS = [
    Subject(
        "scenario",
        "scenario",
        "Making, saving and freeing a scenario",
        [
            Row("scenario_create", doc="Makes an empty scenario, for `add_*` and `set_*` to fill."),
            Row("scenario_load"),
            Row("scenario_warnings"),
            Row("scenario_parse"),
            Row("scenario_save"),
            Row("scenario_text"),
        ],
    ),
    Subject(
        "scenario_build",
        "scenario",
        "Building a scenario from the host's own data",
        [
            Row("scenario_set_name"),
            Row("scenario_set_epoch"),
            Row("scenario_set_epoch_date"),
            Row("scenario_set_time_step"),
            Row("scenario_set_horizon"),
            Row("scenario_set_time_limit"),
            Row("scenario_set_event_limit", rename={"events": "count"}),
            Row("scenario_set_objective"),
            Row("scenario_add_resource", doc="Adds a resource, always available at first."),
            Row("scenario_add_resource_window"),
            Row("scenario_add_outage"),
            Row("scenario_add_store", initial=0),
            Row("scenario_add_task", min_duration=0, doc="With `min_duration`, a task is elastic."),
            Row("scenario_set_priority"),
            Row("scenario_set_mandatory", mandatory=True),
            Row("scenario_set_attribute_number", "set_attribute"),
            Row("scenario_set_attribute_text", "set_attribute"),
            Row("scenario_add_option", duration="CUESIM_SAME_DURATION"),
            Row("scenario_add_task_window", option=0),
            Row("scenario_add_requirement", setup=0, teardown=0, option=0),
            Row("scenario_add_change"),
            Row("scenario_add_precedence", lag=0, max_lag="CUESIM_FOREVER"),
            Row("scenario_set_pin", end="CUESIM_FOREVER", option=0),
            Row("scenario_set_task_needs_option"),
            Row("scenario_set_task_needs_window"),
            Row("scenario_set_resource_needs_window"),
            Row("scenario_add_store_with_floor"),
            Row("scenario_set_clamp"),
            Row("scenario_add_flow", option=0),
            Row("scenario_add_store_flow"),
            Row("scenario_add_option_change"),
            Row("scenario_add_resource_capacity"),
            Row("scenario_add_requirement_in", setup=0, teardown=0, option=0),
            Row("scenario_set_initial_state"),
            Row("scenario_set_transition"),
            Row(
                "scenario_set_motion",
                acceleration="CUESIM_FOREVER",
                settle=0,
                metric="CUESIM_BY_DISTANCE",
            ),
            Row("scenario_add_position", time="CUESIM_FOREVER", option=0),
            Row("scenario_add_precedence_between", lag=0, max_lag="CUESIM_FOREVER"),
            Row("scenario_add_spacing", lag=0, max_lag="CUESIM_FOREVER"),
            Row("scenario_set_due", early=0),
            Row("scenario_set_option_priority"),
        ],
    ),
    Subject(
        "scenario_query",
        "scenario",
        "What a scenario holds",
        [
            Row("scenario_name"),
            Row("scenario_epoch"),
            Row("scenario_time_step"),
            Row("scenario_horizon"),
            Row("scenario_to_date"),
            Row("scenario_to_clock"),
            Row("scenario_task_count"),
            Row("scenario_find_task"),
            Row("scenario_task_name"),
            Row("scenario_resource_count"),
            Row("scenario_find_resource"),
            Row("scenario_resource_name"),
            Row("scenario_store_count"),
            Row("scenario_find_store"),
            Row("scenario_store_name"),
            Row("scenario_option_count"),
            Row("scenario_find_option"),
            Row("scenario_option_name"),
            Row("scenario_resource_capacity"),
            Row("scenario_store_capacity"),
            Row("scenario_store_floor"),
            Row("scenario_task_flow", option=0),
            Row("scenario_task_state", option=0),
            Row("scenario_task_position", option=0),
            Row("scenario_task_duration", option=0, result="Duration"),
            Row("scenario_task_priority"),
            Row("scenario_task_mandatory", flags=["out"]),
            Row("scenario_requirements", option=0),
            Row("scenario_attribute_number", "attribute", searches=True),
            Row("scenario_attribute_text"),
        ],
    ),
    Subject(
        "planner",
        "planner",
        "The settings of planning",
        [
            Row("planner_create"),
            Row("planner_set_effort"),
            Row("planner_set_seed"),
            Row("planner_set_threads"),
            Row("planner_set_seconds"),
            Row("planner_set_change_cost"),
            Row("planner_set_freeze"),
            Row("planner_set_start", plan=None, doc="Sets or clears the plan to start from."),
        ],
    ),
    Subject(
        "plan",
        "plan",
        "Making, saving and reading plans",
        [
            Row("plan_create", planner=None, runs=True),
            Row("plan_load"),
            Row("plan_mend", planner=None, runs=True),
            Row("plan_warnings"),
            Row("plan_save"),
            Row("plan_save_with_dates"),
            Row("plan_scenario", doc="The scenario that was planned."),
            Row("plan_summary"),
            Row("plan_summary_text"),
            Row("plan_out_of_range"),
            Row("plan_resource_use"),
            Row("plan_placement"),
            Row("plan_reason"),
            Row("plan_placements", doc="Every task's placement, as columns in the order of ids."),
        ],
    ),
    Subject(
        "engine",
        "engine",
        "Making and freeing an engine",
        [Row("engine_create", plan=None, seed=0)],
    ),
    Subject(
        "running",
        "engine",
        "The clock, its limits, and the ways to run",
        [
            Row("engine_to_date"),
            Row("engine_to_clock"),
            Row("engine_now"),
            Row("engine_counts"),
            Row("engine_set_time_limit"),
            Row("engine_set_event_limit"),
            Row("engine_set_stack_size"),
            Row("engine_run"),
            Row("engine_run_events"),
            Row("engine_run_process"),
            Row("engine_advance_to"),
            Row("engine_advance_by"),
            Row("engine_stop"),
        ],
    ),
    Subject(
        "components",
        "engine",
        "Components and handlers",
        [
            Row("component_set_polled", "set_polled", polled=True),
            Row("component_find"),
            Row("component_name"),
        ],
    ),
    Subject(
        "events",
        "engine",
        "Emitting, cancelling and looking at events",
        [Row("engine_pending", doc="The pending events in order of delivery, without payloads.")],
    ),
    Subject(
        "processes",
        "engine",
        "Spawning, interrupting and ending processes",
        [
            Row("process_current", "current_process"),
            Row("process_alive", "is_alive", flags=["out"], doc="Whether it has yet to end."),
            Row("process_interrupt", "interrupt", code=0),
            Row("process_cancel", "cancel_process"),
            Row("process_report"),
        ],
    ),
    Subject(
        "waits",
        "engine",
        "The waits of a process",
        [
            Row("sleep", waits=True),
            Row("yield", waits=True),
            Row("process_join", "join"),
            Row("wait_any", doc="Waits for the first condition met, and withdraws the others."),
            Row("wait_all", doc="Waits until each condition is met. Else units and items go back."),
            Row("wait_result"),
        ],
    ),
    Subject(
        "pools",
        "engine",
        "Pools of units and queues of items",
        [
            Row("pool_add"),
            Row("pool_find"),
            Row("pool_acquire", "acquire", units=1, priority=0, preempt=False),
            Row("pool_usage"),
            Row("queue_add", capacity="CUESIM_UNBOUNDED"),
            Row("queue_find"),
            Row("queue_take", "take", priority=0),
            Row("queue_usage"),
            Row("engine_reset_usage"),
        ],
    ),
    Subject(
        "tasks",
        "engine",
        "What a handler can ask about tasks, resources and stores",
        [
            Row("task_standing"),
            Row("task_find"),
            Row("task_name"),
            Row("task_option_name"),
            Row("task_attribute_number", "attribute", searches=True, doc="A numeric attribute."),
            Row("task_attribute_text", "attribute_text"),
            Row("task_requirements", "requirements", doc="What a task holds, under its option."),
            Row("engine_running"),
            Row("engine_dropped"),
            Row("resource_find"),
            Row("resource_name"),
            Row("resource_load"),
            Row("store_find"),
            Row("store_level"),
            Row("engine_scenario", doc="The scenario, with all that has been added or amended."),
            Row("engine_plan", doc="What has been executed, and what is now planned for the rest."),
        ],
    ),
    Subject(
        "disturbances",
        "engine",
        "Changing what happens, with a `cause` for the trace, and alarms",
        [
            Row("task_end_now", "end_task_now"),
            Row("task_fail", "fail_task"),
            Row("task_extend", "extend_task"),
            Row("task_drop", "drop_task"),
            Row("task_add", "add_tasks", doc="Adds the tasks of a text; gives the first one's id."),
            Row("resource_outage", "add_outage"),
            Row("engine_amend"),
            Row("store_set_level", "set_store_level"),
            Row("engine_replan", planner=None),
            Row("alarm_add", key=0),
            Row("alarm_remove", "remove_alarm"),
        ],
    ),
    Subject(
        "checkpoints",
        "engine",
        "Checkpoints and clones",
        [
            Row("checkpoint_save", "save_checkpoint"),
            Row("checkpoint_load", "load_checkpoint"),
            Row("checkpoint_pack", "pack"),
            Row("checkpoint_unpack", "unpack"),
            Row("engine_clone"),
            Row("engine_rewind", doc="Goes back to the state of a clone, and keeps its handlers."),
            Row("engine_digest"),
            Row("engine_schedule_digest"),
        ],
    ),
    Subject(
        "trace",
        "engine",
        "Making records, reading them back, and exporting them",
        [
            Row("trace_observe", "observe"),
            Row("trace_record", "record"),
            Row("trace_record_at", "record"),
            Row("trace_count", "record_count"),
            Row("trace_label", "record_label", doc="The text of a label from `read_trace`."),
            Row("trace_export", "export_trace"),
            Row("table_export", "export_table"),
            Row("report_write", "write_report", doc="Writes the run so far as one `.html` page."),
            Row("trace_set_recording", "set_recording", flags=["on"]),
            Row("trace_filter", "filter_trace", flags=["keep"]),
            Row("trace_stream", "stream_trace"),
            Row("trace_detach", "detach_trace"),
            Row("trace_flush", "flush_trace"),
            Row("trace_set_warm_up", "set_warm_up"),
            Row("trace_summary", "summary"),
            Row("trace_track", "track"),
            Row("trace_quantile", "quantile", weighting="CUESIM_WEIGHT_COUNT"),
            Row("trace_histogram", "histogram", weighting="CUESIM_WEIGHT_COUNT"),
            Row(
                "trace_batch_means",
                "batch_means",
                weighting="CUESIM_WEIGHT_COUNT",
                batches=20,
                confidence=0.95,
            ),
        ],
    ),
    Subject(
        "log",
        "engine",
        "The log, and the names of event types",
        [Row("log"), Row("type_set_name", "set_type_name"), Row("type_find"), Row("type_name")],
    ),
    Subject("random", "engine", "Streams of random numbers", [Row("engine_reseed")]),
    Subject(
        "stream",
        "stream",
        "Random draws",
        [
            Row("random_uniform"),
            Row("random_integer"),
            Row("random_bernoulli", flags=["values"], doc="True with this probability."),
            Row("random_exponential"),
            Row("random_normal"),
            Row("random_log_normal"),
            Row("random_gamma"),
            Row("random_weibull"),
            Row("random_triangular"),
            Row("random_poisson"),
            Row("random_beta"),
            Row("random_pert"),
            Row("random_pareto"),
            Row("random_binomial"),
            Row("random_geometric"),
            Row("random_empirical"),
            Row("random_choice", doc="An index into `weights`, as likely as its share of the sum."),
        ],
    ),
    Subject(
        "study",
        "study",
        "Replications of a model, and their results",
        [
            Row("study_create", plan=None, seed=0, rename={"size": "replications"}),
            Row("study_cancel"),
            Row("study_discard"),
            Row("study_record"),
            Row("study_counts"),
            Row("study_result_name"),
            Row("study_estimate", confidence=0.95),
            Row("study_column"),
            Row("study_failures"),
            Row("study_failure"),
            Row("study_export", "export_table"),
            Row("study_pack"),
            Row("study_merge"),
            Row("study_last_run_count"),
            Row("study_write_report", confidence=0.95),
            Row("study_add_point", plan=None),
            Row("study_point_count"),
            Row("study_point_name"),
            Row("study_point_of"),
            Row("study_block_of"),
            Row("study_estimate_at", confidence=0.95),
            Row("study_difference", confidence=0.95),
            Row("study_branch_from"),
        ],
    ),
]
