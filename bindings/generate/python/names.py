"""What the header's constants, parameters and comments are in Python."""

import re

from ..methods import Interface, Method, Value

# Each enum: its docstring, what its members' names drop, and a pattern for the rest.
ENUMS = {
    "Cancel": ("Which of a component's pending events to cancel.", "CANCEL_", r"\w+"),
    "Clamp": ("At which limit a store's level stops.", "CLAMP_", r"\w+"),
    "Edge": ("One end of a task.", "AT_", r"\w+"),
    "EventType": (
        "The types of the library's own events. A model's are 0 or more.",
        "",
        r"(TASK|SETUP|TEARDOWN)_\w+|PROCESS_WAKE|ALARM",
    ),
    "LogLevel": ("The levels of the log. Each includes those before it.", "LOG_", r"\w+"),
    "Metric": ("How a resource's motion is measured.", "BY_", r"\w+"),
    "Objective": ("What a plan tries to get the most of.", "OBJECTIVE_", r"\w+"),
    "Order": ("The order of a trace's records.", "ORDER_", r"\w+"),
    "Per": ("The unit of time of a rate.", "PER_", r"\w+"),
    "Phase": ("Where a task stands in a run.", "PHASE_", r"\w+"),
    "RecordKind": ("The kinds of record in a trace.", "RECORD_", r"\w+"),
    "Status": ("What a plan has made of a task.", "", "PLACED|DEFERRED|INFEASIBLE"),
    "Stop": ("Why a running call has returned.", "STOP_", r"\w+"),
    "Table": ("The tables of a run.", "TABLE_", r"\w+"),
    "Weighting": ("How much each of a label's values counts.", "WEIGHT_", r"\w+"),
    # The package keeps these two to itself.
    "Code": ("What a call of the library gives.", "", r"OK|ERROR_\w+|TIMED_OUT|INTERRUPTED|"
             "PREEMPTED|CANCELLED|SUSPENDED|PROCESS_FAILED"),
    "For": ("The kinds of condition.", "FOR_", r"\w+"),
}  # fmt: skip
# The `int32_t` parameters and fields that take an enum's values.
ENUMERATED = {
    "at": "Edge",
    "clamp": "Clamp",
    "from_edge": "Edge",
    "kind": "RecordKind",
    "level": "LogLevel",
    "metric": "Metric",
    "objective": "Objective",
    "per": "Per",
    "phase": "Phase",
    "reason": "Stop",
    "status": "Status",
    "table": "Table",
    "to_edge": "Edge",
    "weighting": "Weighting",
}
# The fields that are 1 or 0.
FLAGS = {"cancelled", "correlated", "optimal", "pinned", "rounded"}
# The `double` parameters that are a time on the clock, and those that are a length of time.
TIMES = {"anchor", "end", "start", "time"}
DURATIONS = {"delay", "duration", "lag", "max_lag", "min_duration", "period", "seconds", "settle"}
DURATIONS |= {"setup", "step", "teardown"}
# For each type, the parameters that take a name as well as an id, and the C function that finds it.
SCENARIO_FINDERS = {name: f"cuesim_scenario_find_{name}" for name in ("task", "resource", "store")}
ENGINE_NAMES = "component", "container", "pool", "queue", "resource", "signal", "store", "task"
FINDERS = {
    "scenario": SCENARIO_FINDERS | dict.fromkeys(("before", "after"), SCENARIO_FINDERS["task"]),
    "plan": {name: f"find_planned_{name}" for name in ("task", "resource")},
    "engine": {name: f"cuesim_{name}_find" for name in ENGINE_NAMES},
}
# A sentence that has one of these is only for C.
ONLY_FOR_C = (
    "NULL|have room|has room|must lead|bytes at|`out`|bytes long|calls? below|payload lasts"
)
# What C says in one way, and Python in another.
PHRASES = {
    r" \([01]\)": "",
    r"With `preempt` 0": "Without `preempt`",
    r"With 1,": "With it,",
    r"Each repairs": "Every disturbance repairs",
    r"The last error": "Its message",
    r" of `count` rising": " of the rising",
    r"gives (`\w+Error`)": r"raises \1",
    r"`cuesim_(engine_|trace_)?": "`",
}


def finder(value: Value, method: Method) -> str | None:
    """The C function that gives this input from a name, if it may be one."""
    if value.base != "int32_t":
        return None
    if (method.subject.owner, value.name) == ("scenario", "option"):
        return "cuesim_scenario_find_option"
    return FINDERS.get(method.subject.owner, {}).get(value.name)


def members(enum: str, constants: dict[str, str]) -> dict[str, str]:
    """The constant that each member of an enum stands for."""
    _, dropped, rest = ENUMS[enum]
    matches = (re.fullmatch(f"CUESIM_{dropped}({rest})", name) for name in constants)
    return {match[1]: match[0] for match in matches if match}


class Vocabulary:
    """Puts the header's words into Python's."""

    def __init__(self, interface: Interface) -> None:
        self.api = interface.api
        self.words = {method.function: method.name for method in interface.methods}
        self.words |= {"CUESIM_FOREVER": "inf", "CUESIM_SAME_DURATION": "None"}
        self.words["INT64_MAX"] = "2**63 - 1"
        for enum, (_, dropped, _) in ENUMS.items():
            self.words |= {f"CUESIM_{dropped}*": enum, f"CUESIM_{dropped}": enum}
            for member, constant in members(enum, self.api.constants).items():
                self.words[constant] = f"{enum}.{member}"
                if member.startswith("ERROR_"):
                    name = {"ERROR_IO": "File"}.get(member) or member[len("ERROR_") :].title()
                    self.words[constant] = f"{name.replace('_', '')}Error"

    def translate(self, text: str) -> str:
        """The same text, with Python's names for constants and functions."""
        text = re.sub(r"\w+\*?", lambda word: self.words.get(word[0], word[0]), text)
        for pattern, replacement in PHRASES.items():
            text = re.sub(pattern, replacement, text)
        return text

    def doc(self, method: Method) -> str:
        """A method's summary, and the rest of its comment but for what is only for C."""
        _, *rest = re.split(r"(?<=\.) (?=[A-Z`])", self.api.functions[method.function].comment)
        more = (
            self.translate(sentence) for sentence in rest if not re.search(ONLY_FOR_C, sentence)
        )
        summary = self.translate(method.doc)
        return " ".join([summary, *(sentence for sentence in more if sentence not in summary)])
