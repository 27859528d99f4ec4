"""The back end for the Python package, which has two layers.

native.py    writes the plain calls of the extension module `_native`, in C, and their stubs
classes.py   writes the typed methods over those calls, as a base class for each type
records.py   writes the enums and the classes of results
names.py     says what each constant and parameter is in Python
"""

from pathlib import Path

from ..language import BANNER, Language
from ..methods import Interface, Method, describe
from ..table import SUBJECTS, Row
from . import classes, native, records
from .names import Vocabulary

PACKAGE = "bindings/python/cuesim"
LANGUAGE = Language(
    name="Python",
    folder="bindings/python",
    generated="bindings/python/native/generated",
    sources=("cuesim/*.py", "native/*.c"),
    comment="#",
    # Waits, and calls that take or give an object, are also written by hand.
    by_hand={
        # These take or give a `datetime`.
        "cuesim_engine_to_clock",
        "cuesim_engine_to_date",
        "cuesim_scenario_set_epoch",
        "cuesim_scenario_set_epoch_date",
        "cuesim_scenario_to_clock",
        "cuesim_scenario_to_date",
        # Each pair is one method.
        "cuesim_scenario_set_attribute_number",
        "cuesim_scenario_set_attribute_text",
        "cuesim_trace_record",
        "cuesim_trace_record_at",
        # These belong to `Process`, `Replication` and `Trace`.
        "cuesim_engine_run_process",
        "cuesim_process_cancel",
        "cuesim_process_current",
        "cuesim_process_fail",
        "cuesim_process_interrupt",
        "cuesim_process_set_name",
        "cuesim_study_record",
        "cuesim_trace_label",
        # These become warnings of Python's.
        "cuesim_plan_warnings",
        "cuesim_scenario_warnings",
        # It lets Ctrl-C be heard.
        "cuesim_component_set_polled",
        # It raises what the logger raised.
        "cuesim_log",
        # A wait asks for it.
        "cuesim_wait_result",
    },
    left_out={
        # A coroutine needs no stack.
        "cuesim_engine_set_stack_size",
        "cuesim_process_spawn",
        # A `Process` keeps its own name and state, and a result or an exception of any type.
        "cuesim_engine_set_results_kept",
        "cuesim_process_alive",
        "cuesim_process_failure",
        "cuesim_process_name",
        "cuesim_process_result",
        "cuesim_process_set_result",
        # Each of these is `cuesim_wait_any_with` or `cuesim_wait_all_with`, or a case of one.
        "cuesim_queue_take_if",
        "cuesim_receive",
        "cuesim_receive_keyed",
        "cuesim_wait_all",
        "cuesim_wait_any",
        "cuesim_wait_until",
        # It cannot see the replications that other processes run.
        "cuesim_study_last_run_count",
        # It is `cuesim_engine_run_events`, with a look for Ctrl-C between the calls.
        "cuesim_engine_run",
        # It is `cuesim_study_run_range`, for all.
        "cuesim_study_run",
    },
)
# Calls on an engine that other languages wrap by hand, and whose lower layer is plain here.
NATIVE_ROWS = [
    Row("cancel"),
    Row("checkpoint_data"),
    Row("checkpoint_set_data"),
    Row("engine_limit_step"),
    Row("engine_peek"),
    Row("engine_step"),
    Row("pool_release", waits=True),
    Row("queue_peek"),
    Row("random_stream"),
    Row("wait_received"),
]


def generated_methods(interface: Interface) -> list[Method]:
    """The methods of the upper layer that are not written by hand."""
    return [
        method
        for method in interface.methods
        if method.function not in LANGUAGE.by_hand | LANGUAGE.left_out
        and method.subject.owner in classes.OWNERS
        and not (method.waits or native.objects(method))
    ]


def generate(_root: Path, interface: Interface) -> dict[str, str]:
    """The path and text of each generated file."""
    api = interface.api
    (engine,) = (subject for subject in SUBJECTS if subject.name == "engine")
    calls = [method for method in interface.methods if method.function not in LANGUAGE.left_out]
    calls += [describe(api, api.functions[f"cuesim_{r.function}"], engine, r) for r in NATIVE_ROWS]
    methods = generated_methods(interface)
    vocabulary = Vocabulary(interface)
    modules = {
        "enums.py": records.enums(api, vocabulary),
        "results.py": records.results(api, methods, vocabulary),
        "calls.pyi": native.stubs(calls),
    }
    for owner in classes.OWNERS:
        own = [method for method in methods if method.subject.owner == owner]
        modules[f"{owner}.py"] = classes.module(owner, own, vocabulary)
    files = {f"{PACKAGE}/_generated/{n}": [f"# {BANNER}", *lines] for n, lines in modules.items()}
    files[f"{LANGUAGE.generated}/calls.inc"] = [f"// {BANNER}", *native.source(api, calls)]
    return {path: "\n".join([*lines, ""]) for path, lines in files.items()}
