"""Gathers the generated files: the procedures of each subject, and a list for each type."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..header import Api
from ..layout import paragraphs
from ..methods import PREFIX, Interface, Kind, Method
from ..table import SUBJECTS
from . import c_module
from .calls import wrap
from .draws import draws
from .inputs import with_other_logical
from .procedure import Procedure
from .special_cases import LANGUAGE
from .type_bound import bindings, hand_written_methods


def procedures(api: Api, methods: list[Method]) -> Iterator[Procedure]:
    """The procedures for the methods of one subject."""
    overloads = Counter(method.name for method in methods)
    for method in methods:
        if method.draws:
            yield from draws(api, method)
            continue
        name, owner = method.name, method.subject.owner
        # `call engine%get_plan(plan)` reads better than `call engine%plan(plan)`.
        if [(value.kind, value.base) for value in method.outputs] == [(Kind.OBJECT, PREFIX + name)]:
            name = f"get_{name}"
        own_name = method.function.removeprefix(PREFIX).removeprefix(f"{owner}_")
        specific = f"{owner}_{own_name if overloads[method.name] > 1 else name}"
        yield from with_other_logical(wrap(api, method, name, specific))


def generated_methods(interface: Interface) -> list[Method]:
    """Those that are not written by hand."""
    return [method for method in interface.methods if method.function not in LANGUAGE.by_hand]


def generate(root: Path, interface: Interface) -> dict[str, str]:
    """The path and text of each generated file."""
    methods = generated_methods(interface)
    parts = {}
    types = defaultdict(list)
    for subject in SUBJECTS:
        made = list(procedures(interface.api, [m for m in methods if m.subject is subject]))
        hand_written = root / LANGUAGE.folder / "facade" / f"{subject.name}.inc"
        bound = [(procedure.method, procedure.name) for procedure in made]
        bound += hand_written_methods(hand_written, subject.owner)
        types[f"{subject.owner}_type"].append(bindings(subject, bound))
        if made:
            # The hand-written part comes first in the module, and has a heading of its own.
            heading = [] if hand_written.exists() else [[f"  ! {subject.title}."]]
            parts[subject.name] = paragraphs([*heading, *(p.lines() for p in made)])
    parts |= {name: paragraphs(blocks) for name, blocks in types.items()}
    mirror = {f"{LANGUAGE.folder}/cuesim_c.f90": c_module.generate(interface.api)}
    return mirror | LANGUAGE.files(root, parts)
