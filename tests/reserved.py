"""The one change that a released struct may take: new fields carved from the front of `reserved`.

abidiff would report that as a break. So the struct is checked here, and is shown to abidiff with
its `reserved` whole again.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

STRUCT = re.compile(r"typedef struct (\w+) \{(.*?)\}", re.DOTALL)


@dataclass(frozen=True)
class Released:
    """How a struct ended in the last release."""

    last_field: str
    reserved: str
    """The declaration that followed it, such as `int64_t reserved[2]`."""


def released_structs(baseline: Path) -> dict[str, Released]:
    """The structs of abidw's record that end in `reserved`, by name."""
    corpus = ElementTree.parse(baseline)
    types = {node.attrib["id"]: node for node in corpus.iterfind(".//*[@id]")}
    structs = {}
    for struct in corpus.iterfind(".//class-decl"):
        fields = [field.attrib for field in struct.iterfind("data-member/var-decl")]
        if not fields or fields[-1]["name"] != "reserved":
            continue
        element, length = types[fields[-1]["type-id"]], ""
        if (subrange := element.find("subrange")) is not None:
            element, length = types[element.attrib["type-id"]], f"[{subrange.attrib['length']}]"
        declaration = f"{element.attrib['name']} reserved{length}"
        structs[struct.attrib["name"]] = Released(fields[-2]["name"], declaration)
    return structs


def restore(code: str, structs: dict[str, Released]) -> tuple[str, str]:
    """A header with each `reserved` as it was released, and what is wrong with their use, if any.

    `code` has no comments. The compiler compares the layouts.
    """
    checks: list[str] = []

    def restored(match: re.Match[str]) -> str:
        name, body = match.groups()
        released = structs.get(name)
        end = released and re.search(rf"\b{released.last_field}\b[^;]*;", body)
        if not released or not end:
            return match[0]
        checks.append(f"struct {name}_now {{{body}}};")
        conditions = {
            "its size": f"sizeof({name}) == sizeof(struct {name}_now)",
            "its alignment": f"_Alignof({name}) == _Alignof(struct {name}_now)",
        }
        # Older programs leave the padding before `reserved` unset, so no field may lie there.
        added = re.findall(r"(\w+)(?:\[\w+\]|\)\(.*\))?;", body[end.end() :])
        for field in added[:1]:
            start = f"offsetof({name}, reserved) == offsetof(struct {name}_now, {field})"
            conditions["where `reserved` began"] = start
        conditions["the place of `reserved`"] = str(int("reserved" not in added[:-1]))
        for subject, condition in conditions.items():
            checks.append(f'_Static_assert({condition}, "{name} changes {subject}");')
        return f"typedef struct {name} {{{body[: end.end()]}\n  {released.reserved};\n}}"

    code = STRUCT.sub(restored, code)
    source = "\n".join(["#include <stddef.h>", code, *checks])
    command = ["cc", "-fsyntax-only", "-x", "c", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    return code, done.stderr if done.returncode else ""
