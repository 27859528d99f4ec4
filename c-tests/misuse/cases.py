"""Writes the table of cases for misuse.c: every function of the header, called rightly and then
with each argument wrong in each way, in every place from which a host can call.

Usage: cases.py HEADER OUTPUT
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from arguments import OK, OUTPUT, values_of
from generate.header import Function, parse

BUSY = "CUESIM_ERROR_BUSY"
STATE = "CUESIM_ERROR_STATE"
PLACES = "OUTSIDE", "IN_HANDLER", "IN_PROCESS", "IN_RELEASE", "IN_MODEL"
RUNS = re.compile(r"engine_(run|run_\w+|step|advance_\w+|limit_step|free)")
COPIES = re.compile(r"checkpoint_(save|pack)|engine_(clone|rewind)|study_branch_from")
WAITS = re.compile(r"sleep|yield|receive\w*|process_join|(signal_)?wait\w*|pool_(acquire|release)")
OF_A_PROCESS = re.compile(r"process_(set_result|fail)|pool_(acquire_all|preemption)")


def status_in(place: str, name: str, function: Function) -> str | None:
    """What a right call gives in this place, or None if the place means nothing to it."""
    takes = {parameter.base for parameter in function.parameters if parameter.stars == 1}
    if place == "IN_MODEL":
        return OK if "cuesim_study" in takes else None
    if "cuesim_engine" not in takes:
        if name == "study_record":
            return STATE
        return OK if place in ("OUTSIDE", "IN_HANDLER") else None
    if place == "IN_RELEASE":
        return BUSY
    if name == "wait_received" and place != "IN_PROCESS":
        return "CUESIM_ERROR_NOT_FOUND"
    if OF_A_PROCESS.fullmatch(name) and place != "IN_PROCESS":
        return STATE
    if RUNS.fullmatch(name) or COPIES.fullmatch(name):
        return OK if place == "OUTSIDE" else BUSY
    return STATE if WAITS.fullmatch(name) and place != "IN_PROCESS" else OK


def calls(name: str, function: Function) -> Iterator[tuple[str, str | None]]:
    """Each call and its status. The right one comes first, and its status depends on the place."""
    rules = [values_of(name, parameter) for parameter in function.parameters]
    right = [
        f"output({'LENGTH' if parameter.name == 'length' else i})"
        if rule.right == OUTPUT
        else rule.right
        for i, (rule, parameter) in enumerate(zip(rules, function.parameters, strict=True))
    ]
    yield f"{name}({', '.join(right)})", None
    for i, rule in enumerate(rules):
        for value, status in rule.others.items():
            yield f"{name}({', '.join([*right[:i], value, *right[i + 1 :]])})", status


def table(header: str) -> str:
    """The C source. Refused calls come first in each place, since they can share one world."""
    bodies: list[str] = []
    rows = []
    for name, function in parse(header).functions.items():
        if function.result.base != "cuesim_status":
            if function.parameters:
                sys.exit(f"{name} takes arguments, but gives no status")
            continue
        short = name.removeprefix("cuesim_")
        troubled = int(not COPIES.fullmatch(short) and not short.startswith("study_run"))
        for call, status in calls(name, function):
            body = f"call_{len(bodies)}"
            bodies.append(f"static cuesim_status {body}(void) {{ return {call}; }}")
            for place in PLACES:
                usual = status_in(place, short, function)
                if usual == OK or (usual and not status):
                    expected = status or usual
                    row = f"{{{json.dumps(call)}, {body}, {expected}, {place}, {troubled}}},"
                    rows.append((place, troubled, expected == OK, row))
    return "\n".join(
        [
            '#include "world.h"',
            *bodies,
            "const Case cases[] = {",
            *(row for *_, row in sorted(rows)),
            "{0}};\n",
        ]
    )


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(table(Path(sys.argv[1]).read_text("utf-8")), encoding="utf-8")
