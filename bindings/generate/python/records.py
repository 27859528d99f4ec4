"""Writes the enums of the Python package, and the classes of its results."""

import textwrap

from ..header import Api, Variable
from ..layout import WIDTH
from ..methods import Kind, Method, Value, camel_case
from .names import ENUMERATED, ENUMS, FLAGS, Vocabulary, members

DTYPES = {"int32_t": "np.int32", "int64_t": "np.int64", "double": "np.float64"}
# The extension module makes events itself.
EVENT = "cuesim_event"


def docstring(text: str, indent: int) -> list[str]:
    """Its first sentence stands apart, if all of it does not fit on a line."""
    margin = " " * indent
    if len(line := f'{margin}"""{text}"""') <= WIDTH:
        return [line] if text else []
    first, stop, rest = f'"""{text}'.partition(". ")
    blocks = (textwrap.wrap(part, WIDTH - indent) for part in (first + stop, rest) if part)
    lines = [margin + line if line else "" for block in blocks for line in ["", *block]]
    return [*lines[1:], f'{margin}"""']


def number_type(base: str) -> str:
    """Python's type for one of C's numbers."""
    return "float" if base == "double" else "int"


def output_type(value: Value) -> str:
    """The type that the user is given."""
    match value.kind:
        case Kind.STRUCT:
            return camel_case(value.base)
        case Kind.ARRAY if value.base in DTYPES:
            return f"NDArray[{DTYPES[value.base]}]"
        case Kind.ARRAY:
            return f"list[{camel_case(value.base)}]"
    named = {Kind.FLAG: "bool", Kind.TEXT: "str", Kind.BYTES: "bytes"}
    return named.get(value.kind) or number_type(value.base)


def fields(api: Api, struct: str) -> list[Variable]:
    """Those that mean something."""
    return [field for field in api.structs[struct] if field.name != "reserved"]


def enums(api: Api, vocabulary: Vocabulary) -> list[str]:
    """The module of enums."""
    lines = ['"""The constants of cuesim.h."""', "", "from enum import IntEnum"]
    for enum, (doc, _, _) in ENUMS.items():
        lines += ["", "", f"class {enum}(IntEnum):", *docstring(doc, 4), ""]
        for member, constant in members(enum, api.constants).items():
            lines += [f"    {member} = {api.constants[constant]}"]
            lines += docstring(vocabulary.translate(api.comments[constant]), 4)
    return lines


def struct_class(api: Api, struct: str, vocabulary: Vocabulary) -> list[str]:
    """A class with the fields of a struct, which it takes as C gives them."""
    lines = [*docstring(vocabulary.translate(api.comments.get(struct, "")), 4), ""]
    conversions = []
    for field in fields(api, struct):
        name, comment = field.name, api.comments.get(f"{struct}.{field.name}", "")
        special = "bool" if name in FLAGS else field.base == "int32_t" and ENUMERATED.get(name)
        if special:
            conversions.append(f"        self.{name} = {special}(self.{name})")
            comment = comment.replace("1 if", "Whether").replace(", else 0", "")
        lines += [f"    {name}: {special or number_type(field.base)}"]
        lines += docstring(vocabulary.translate(comment), 4)
    return lines + (
        ["", "    def __post_init__(self) -> None:", *conversions] if conversions else []
    )


def results(api: Api, methods: list[Method], vocabulary: Vocabulary) -> list[str]:
    """The module with a class for each struct that a method gives, and for each set of outputs."""
    given = {value.base for method in methods for value in method.outputs} - {EVENT}
    bodies = {camel_case(s): struct_class(api, s, vocabulary) for s in api.structs if s in given}
    for method in methods:
        if len(method.outputs) > 1:
            bodies[method.result] = [
                f'    """What `{method.name}` gives."""',
                "",
                *(f"    {value.name}: {output_type(value)}" for value in method.outputs),
            ]
    lines = [
        '"""What the methods give."""',
        "",
        "from dataclasses import dataclass",
        "",
        "import numpy as np",
        "from numpy.typing import NDArray",
        "",
        "from .enums import Phase, Status, Stop",
    ]
    for name, body in bodies.items():
        lines += ["", "", "@dataclass(slots=True)", f"class {name}:", *body]
    return lines
