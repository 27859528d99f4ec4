"""For each parameter of the C API: a value that is right, and what becomes of other values.

Values are C expressions over the names of world.h. A parameter that no rule here matches stops
the build, so a new function is misused like all the others.
"""

import re
from dataclasses import dataclass, field

from generate.header import Variable

OK = "CUESIM_OK"
ARGUMENT = "CUESIM_ERROR_ARGUMENT"
HANDLE = "CUESIM_ERROR_HANDLE"
HANDLES = "scenario", "planner", "plan", "engine", "study"
# Stands for memory that the call may write to.
OUTPUT = "output"


@dataclass(frozen=True)
class Values:
    """A right value, and the status that each other value must give."""

    right: str
    others: dict[str, str] = field(default_factory=dict)

    def but(self, status: str, *values: str) -> "Values":
        """The same, where these values give this status."""
        return Values(self.right, self.others | dict.fromkeys(values, status))


def refusing(right: str, *wrong: str) -> Values:
    """A parameter that gives an argument error for each wrong value."""
    return Values(right).but(ARGUMENT, *wrong)


def handle(kind: str) -> Values:
    """Null, freed, of each other kind, and not a handle at all."""
    others = [f"(void *)live.{other}" for other in HANDLES if other != kind]
    return Values(f"live.{kind}").but(HANDLE, "NULL", f"freed.{kind}", *others, "(void *)&live")


def text(right: str) -> Values:
    """Null, and not UTF-8."""
    return refusing(f'"{right}"', "NULL", r'"caf\xe9"')


def path(name: str) -> Values:
    """Null, and in a folder that does not exist."""
    return refusing(f'"{name}"', "NULL").but("CUESIM_ERROR_IO", rf'"caf\xe9/{name}"')


def amount(right: str) -> Values:
    """A finite number that is not negative."""
    return refusing(right, "NAN", "-NAN", "INFINITY", "-INFINITY", "-2")


def limit(right: str) -> Values:
    """An amount that may be infinite."""
    return amount(right).but(OK, "CUESIM_FOREVER", "1e308", "INFINITY")


def size(right: str) -> Values:
    """A count that is not negative."""
    return refusing(right, "-1", "INT64_MIN")


def choice(right: str) -> Values:
    """One of a few small numbers."""
    return refusing(right, "-2", "9999", "INT32_MIN", "INT32_MAX")


ID = choice("1").but(ARGUMENT, "0")
LONG_ID = size("1").but(ARGUMENT, "0", "INT64_MAX")
CAPACITY = size("ROOM").but("CUESIM_ERROR_BUFFER", "0")
MESSAGE = refusing("MESSAGE(.key = 1)", "NULL").but(
    ARGUMENT,
    *(f"MESSAGE(.{wrong})" for wrong in ["type = -1", "size = -1", "size = 8", "reserved = 1"]),
    "MESSAGE(.source = 9999)",
)
MORE_KINDS = "KEYED_ITEM", "FILTERED_ITEM", "SIGNAL", "PREDICATE", "AMOUNT", "PUT_AMOUNT"
WRONG_CONDITIONS = [
    ".kind = 0",
    ".kind = CUESIM_FOR_DELAY, .delay = NAN",
    ".kind = CUESIM_FOR_DELAY, .reserved = 1",
    ".kind = CUESIM_FOR_EVENT, .source = 9999",
    ".kind = CUESIM_FOR_UNITS, .id = 1, .units = -1",
    ".kind = CUESIM_FOR_AMOUNT, .id = 1, .delay = NAN",
    *(
        f".kind = CUESIM_FOR_{kind}, .units = 1, .id = {wrong}"
        for kind in ["PROCESS", "TASK_START", "TASK_END", "UNITS", "ITEM", *MORE_KINDS]
        for wrong in ["-1", "((int64_t)1 << 32) + 1"]
    ),
]

# Patterns for "function type name", without `cuesim_` or `const`. The first that matches counts.
RULES: dict[str, Values] = {
    **{rf"{kind}_free {kind}\* \w+": handle(kind).but(OK, "NULL") for kind in HANDLES},
    r"(plan_create|plan_mend|engine_replan) planner\* \w+": handle("planner").but(OK, "NULL"),
    r"(\w+_create|planner_set_start|study_add_point) plan\* \w+": handle("plan").but(OK, "NULL"),
    r"study_(add_point|branch_from) study\* study": Values("unrun_study", handle("study").others),
    r"\w+ engine\* snapshot": Values("snapshot", handle("engine").others),
    **{rf"\w+ {kind}\* \w+": handle(kind) for kind in HANDLES},
    # Text.
    r"scenario_(load|save) char\* path": path("world.scn"),
    r"plan_\w+ char\* path": path("plan.csv"),
    r"checkpoint_\w+ char\* path": path("world.checkpoint"),
    r"(report_write|study_write_report) char\* path": path("report.html"),
    r"\w+ char\* path": path("table.csv"),
    r"(scenario_parse|task_add|engine_amend) char\* text": text("task new duration 1"),
    r"\w+ char\* date": text("2027-03-01T06:00").but(ARGUMENT, '"03/01/2027 06:00"', '""'),
    r"\w+ char\* cause": text("why").but(OK, "NULL"),
    r"(\w+_add\w*|type_set_name) char\* name": text("new"),
    r"\w+ char\* (name|label|pattern|text|\w*state)": text("x"),
    # Other inputs by pointer.
    r"\w+ message\* message": MESSAGE.but(ARGUMENT, "&(cuesim_message){.target = 9999}"),
    r"\w+ message\* item": MESSAGE,
    r"\w+ condition\* conditions": refusing(
        "CONDITION(.kind = CUESIM_FOR_DELAY)",
        "NULL",
        *(f"CONDITION({c})" for c in WRONG_CONDITIONS),
    ),
    r"pool_acquire_all int32_t\* pools": refusing("&(int32_t){1}", "NULL", "&(int32_t){9999}"),
    r"pool_acquire_all int64_t\* units": refusing("&(int64_t){1}", "NULL", "&(int64_t){0}"),
    r"\w+_wait_histogram double\* edges": refusing("&(double){1}", "NULL", "&(double){NAN}"),
    r"trace_observe_array double\* values": refusing("&(double){1}", "NULL", "&(double){NAN}"),
    r"\w+ double\* weights": refusing(
        "&(double){1}", "NULL", *(f"&(double){{{x}}}" for x in ["NAN", "INFINITY", "-1", "0"])
    ),
    r"\w+ double\* (edges|observations)": refusing(
        "&(double){1}", "NULL", "&(double){NAN}", "&(double){INFINITY}"
    ),
    r"scenario_add_position double\* coordinates": refusing(
        "(double[]){1, 2, 3, 4}", "NULL", "&(double){NAN}", "&(double){1e200}"
    ),
    r"study_merge void\* bytes": refusing("packed_study.bytes", "NULL"),
    r"study_merge int64_t size": size("packed_study.size").but("CUESIM_ERROR_FORMAT", "0", "9"),
    r"checkpoint_(unpack|set_data) void\* bytes": refusing("packed_engine.bytes", "NULL"),
    r"checkpoint_unpack int64_t size": size("packed_engine.size").but(
        "CUESIM_ERROR_FORMAT", "0", "9"
    ),
    r"\w+ void\* user": Values("NULL"),
    r"\w+ callback release": Values("NULL"),
    r"\w+ (predicate|test|process_fn|model) \w+": refusing("idle_{type}", "NULL"),
    r"\w+ (handler|logger|\w*progress_fn) \w+": Values("idle_{type}").but(OK, "NULL"),
    # Outputs.
    r"(trace_read|plan_placements|study_column) \w+\* \w+s": Values(OUTPUT).but(OK, "NULL"),
    r"\w+ \w+\* (id|first|cancelled|which|outcome|event|item|shortest|longest|held|share)": Values(
        OUTPUT
    ).but(OK, "NULL"),
    r"\w+_(name|text|label|reason|report|failure|date|state|warnings) int64_t\* length": Values(
        OUTPUT
    ).but(OK, "NULL"),
    r"signal_wait int64_t\* value": Values(OUTPUT).but(OK, "NULL"),
    r"\w+ \w+\*+ (out|buffer|bytes|length|end|\w+s)": refusing(OUTPUT, "NULL"),
    # Integers.
    r"(pool|queue)_add int64_t capacity": size("1"),
    r"pool_set_capacity int64_t capacity": size("1").but(OK, "0", "INT64_MAX"),
    r"pool_(holders|waiters) int64_t capacity": size("ROOM"),
    r"pool_acquire_all int64_t unit_count": size("1").but(OK, "0").but(ARGUMENT, "2"),
    r"(pool_acquire_all|engine_set_results_kept) int64_t count": size("1").but(ARGUMENT, "0"),
    r"plan_out_of_range int64_t capacity": size("ROOM").but(OK, "0"),
    r"\w+ int64_t capacity": CAPACITY,
    r"(cancel|reschedule\w*) int64_t id": Values("pending_event").but(
        "CUESIM_ERROR_NOT_PENDING", "0", "-1", "INT64_MIN", "INT64_MAX"
    ),
    r"receive_keyed int64_t key": Values("0"),
    r"queue_take_keyed int64_t key": Values("1"),
    r"signal_\w+ int64_t value": Values("0").but(OK, "INT64_MIN"),
    r"\w+ int32_t (signal|container)": ID,
    r"\w+ int64_t (seed|key|code)": Values("0").but(OK, "INT64_MIN"),
    r"\w+ int64_t low": refusing("1", "INT64_MAX").but(OK, "INT64_MIN"),
    r"\w+ int64_t high": refusing("2", "INT64_MIN").but(OK, "INT64_MAX"),
    r"\w+ int64_t (replication|first|last)": Values("RUNNING_REPLICATION", LONG_ID.others),
    r"\w+ int64_t dimensions": size("1").but(ARGUMENT, "0", "4", "INT64_MAX"),
    r"study_create int64_t size": LONG_ID,
    r"process_result int64_t process": Values("2", LONG_ID.others).but("CUESIM_ERROR_STATE", "1"),
    r"\w+ int64_t (process|units|bytes)": LONG_ID,
    r"trace_read int64_t (skip|count)": size("1").but(ARGUMENT, "INT64_MAX"),
    r"\w+ int64_t (count|events|rounds|options|size)": size("1"),
    r"\w+ int64_t trials": size("1").but(OK, "0", "INT64_MAX"),
    r"\w+ int32_t (point|baseline)": ID,
    r"\w+ int32_t weighting": choice("CUESIM_WEIGHT_TIME"),
    r"\w+ int32_t batches": choice("2").but(ARGUMENT, "1"),
    r"(task_drop|plan_reason) int32_t task": Values("2", ID.others),
    r"\w+ int32_t after": Values("2", ID.others),
    r"\w+ int32_t (task|resource|store|component|pool|queue|before|label|id|level)": ID,
    r"scenario_(add_option_change|set_option_priority) int32_t option": ID,
    r"\w+ int32_t (option|source|at|objective|order|cancel|table)": choice("1"),
    r"\w+ int32_t (clamp|from_edge|to_edge)": choice("1"),
    r"\w+ int32_t metric": choice("CUESIM_BY_DISTANCE"),
    r"\w+ int32_t per": choice("CUESIM_PER_HOUR").but(ARGUMENT, "0", "2"),
    r"\w+ int32_t (on|keep|polled|mandatory|preempt)": Values("0").but(OK, "-1", "INT32_MAX"),
    r"\w+ int32_t place": Values("1").but("CUESIM_ERROR_NOT_FOUND", *ID.others),
    r"\w+ int32_t stream": choice("0"),
    r"\w+ int32_t kind": choice("CUESIM_RECORD_STATE"),
    r"\w+ int32_t priority": Values("0").but(OK, "INT32_MIN", "INT32_MAX"),
    r"\w+ int32_t threads": refusing("1", "0", "-1"),
    r"type_name int32_t type": Values("0").but(OK, "INT32_MIN", "INT32_MAX"),
    r"\w+ int32_t type": refusing("0", "-2", "INT32_MIN"),
    # Real numbers.
    r"process_set_result double result": Values("1").but(OK, "NAN", "-INFINITY"),
    r"container_add double capacity": limit("9").but(ARGUMENT, "0"),
    r"container_\w+ double (initial|amount)": amount("1").but(ARGUMENT, "10"),
    r"\w+ double (value|number|amount|mu|low)|random_normal double mean": amount("1").but(OK, "-2"),
    r"scenario_(set_priority|add_\w*flow) double (priority|rate)": amount("2").but(OK, "-2"),
    r"scenario_(set_due|task_position) double time": amount("2").but(OK, "-2"),
    r"scenario_add_position double time": limit("2").but(OK, "-2"),
    r"scenario_add_store_flow double end": amount("90").but(ARGUMENT, "CUESIM_FOREVER"),
    r"store_set_level double level": amount("2").but(OK, "-2", "99"),
    r"\w+ double floor": amount("1").but(OK, "-2").but(ARGUMENT, "3"),
    r"\w+ double lag": amount("2").but(OK, "-2", "-CUESIM_FOREVER", "-INFINITY"),
    r"\w+ double speed": amount("2").but(ARGUMENT, "0"),
    r"\w+ double acceleration": limit("2").but(ARGUMENT, "0"),
    r"\w+_to_date double time": amount("2").but(OK, "-2").but(ARGUMENT, "1e15"),
    r"\w+ double step": amount("1").but(ARGUMENT, "0", "3"),
    r"\w+ double (timeout|until|max_lag|end)|\w+_(time_limit|horizon) double time": limit("90"),
    r"\w+ double (probability|confidence)": amount("0.5").but(ARGUMENT, "1.5"),
    r"\w+ double \w+": amount("2"),
}


def values_of(function: str, parameter: Variable) -> Values:
    """The first rule that matches."""
    base = parameter.base.removeprefix("cuesim_")
    subject = f"{function.removeprefix('cuesim_')} {base}{'*' * parameter.stars} {parameter.name}"
    for pattern, values in RULES.items():
        if re.fullmatch(pattern, subject):
            return Values(values.right.replace("{type}", base), values.others)
    raise SystemExit(f"{__file__} has no rule for `{subject}`")
