"""Writes cuesim_c.f90, the C API under iso_c_binding, from cuesim.h.

It reads the small part of C that the API allows itself, and refuses the rest by name.
A pointer to numbers or structs is an array if it is written `name[]`, has a plural name, or
points to constant numbers. Any other is a scalar passed by reference.
"""

import argparse
import re
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

NUMBERS = {
    "int32_t": "integer(c_int32_t)",
    "int64_t": "integer(c_int64_t)",
    "double": "real(c_double)",
}
KINDS = "c_char, c_double, c_funptr, c_int32_t, c_int64_t, c_null_funptr, c_null_ptr, c_ptr"
WIDTH = 100
LONGEST_NAME = 63
# Stands for a function pointer's type where the header gives it no name.
CALLBACK = "callback"

OPENING = """\
! Generated from cuesim.h by `make generate`. Do not edit: the header documents every name.
!
! `cuesim_c` mirrors the C API. Its constants and structs stand in `cuesim_types`, which it shares
! with the module `cuesim`, the one that most programs want.
"""


class HeaderError(Exception):
    """The header says something that Fortran cannot."""


@dataclass(frozen=True)
class Variable:
    """A parameter, a field, or a function's result."""

    name: str
    base: str
    stars: int
    const: bool
    extent: str | None


@dataclass(frozen=True)
class Function:
    """A function or a callback type. It bears the name of its result."""

    result: Variable
    parameters: list[Variable]


@dataclass
class Api:
    """All that the header declares, in its order."""

    constants: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, str] = field(default_factory=NUMBERS.copy)
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    callbacks: dict[str, Function] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)


def parse_variable(text: str) -> Variable:
    """Reads a declaration such as `const double *times`."""
    plain = re.sub(r"\b(const|struct)\b", "", text).strip()
    match = re.fullmatch(r"(\w+)([\s*]+)(\w+)(?:\[(\w*)\])?", plain)
    if not match:
        raise HeaderError(f"cannot read the declaration `{text.strip()}`")
    base, stars, name, extent = match.groups()
    return Variable(name, base, stars.count("*"), text.split()[0] == "const", extent)


def parse_variables(text: str, separator: str) -> list[Variable]:
    """Reads a list of parameters or fields."""
    text = re.sub(r"[\w\s*]+\(\*(\w+)\)\([^()]*\)", rf"{CALLBACK} \1", text)
    parts = (part.strip() for part in text.split(separator))
    return [parse_variable(part) for part in parts if part not in ("", "void")]


def parse(header: str) -> Api:
    """Reads the header."""
    header = re.sub(r"/\*.*?\*/|//[^\n]*", "", header, flags=re.DOTALL)
    header = re.sub(r"#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    api = Api(dict(re.findall(r"^#define (CUESIM_\w+) +(\S.*?) *$", header, re.MULTILINE)))
    header = " ".join(re.sub(r"^#.*", "", header, flags=re.MULTILINE).split())
    for statement in map(str.strip, re.findall(r"((?:[^;{]|\{[^}]*\})+);", header)):
        if match := re.fullmatch(r"typedef struct \w* ?\{(.*)\} (\w+)", statement):
            api.structs[match[2]] = parse_variables(match[1], ";")
        elif match := re.fullmatch(r"typedef ([^(]+)\(\*(\w+)\)\((.*)\)", statement):
            result = parse_variable(match[1] + match[2])
            api.callbacks[result.name] = Function(result, parse_variables(match[3], ","))
        elif (match := re.fullmatch(r"typedef (\w+) (\w+)", statement)) and match[1] in api.numbers:
            api.numbers[match[2]] = api.numbers[match[1]]
        elif match := re.fullmatch(r"([^(]+)\((.*)\)", statement):
            result = parse_variable(match[1])
            api.functions[result.name] = Function(result, parse_variables(match[2], ","))
        elif not re.fullmatch(r"typedef struct \w+ \w+", statement):
            raise HeaderError(f"cannot read `{statement}`")
    return api


def check_names(api: Api) -> None:
    """Refuses names that C tells apart and Fortran does not."""
    seen: dict[str, str] = {}
    for name in [*api.constants, *api.structs, *api.callbacks, *api.functions]:
        if len(name) > LONGEST_NAME:
            raise HeaderError(f"{name} is longer than Fortran's {LONGEST_NAME} characters")
        if (other := seen.setdefault(name.lower(), name)) != name:
            raise HeaderError(f"{name} and {other} are one name to Fortran, which ignores case")


def constant(name: str, value: str) -> str:
    """Declares a named constant."""
    value = value.strip("()")
    if re.fullmatch(r'"[^"\\]*"', value):
        return f"character(*), parameter :: {name} = {value}"
    if re.fullmatch(r"\d+e\d+", value):
        return f"real(c_double), parameter :: {name} = {value}_c_double"
    if not re.fullmatch(r"-?\d+", value):
        raise HeaderError(f"{name} is `{value}`, which is neither a plain number nor text")
    kind = "c_int32_t" if abs(int(value)) < 2**31 else "c_int64_t"
    return f"integer({kind}), parameter :: {name} = {value}_{kind}"


def value_type(api: Api, variable: Variable) -> str:
    """The Fortran type with the same bits as the variable."""
    if variable.stars:
        return "type(c_ptr)"
    if variable.base == CALLBACK or variable.base in api.callbacks:
        return "type(c_funptr)"
    if variable.base in api.structs:
        return f"type({variable.base})"
    if variable.base in api.numbers:
        return api.numbers[variable.base]
    raise HeaderError(f"{variable.name} has the type {variable.base}, which Fortran lacks")


def dummy(api: Api, parameter: Variable) -> str:
    """Declares a dummy argument. Outputs are `inout`, as a failed call leaves them alone."""
    name, base = parameter.name, parameter.base
    stars = parameter.stars + (parameter.extent is not None)
    intent = "intent(in)" if parameter.const else "intent(inout)"
    is_handle = base == "void" or base.startswith("cuesim_")
    is_handle &= base not in api.structs and base not in api.numbers
    if stars == 0 or (stars == 1 and is_handle):
        return f"{value_type(api, parameter)}, value :: {name}"
    if stars == 1 and base == "char":
        return f"character(kind=c_char), {intent} :: {name}(*)"
    is_array = (
        parameter.extent is not None
        or (name.endswith("s") and not name.endswith(("ss", "us")))
        or (parameter.const and base in api.numbers)
    )
    pointee = value_type(api, Variable(name, base, stars - 1, parameter.const, None))
    intent = intent if stars == 1 else "intent(inout)"
    return f"{pointee}, {intent} :: {name}{'(*)' if is_array else ''}"


def derived_type(api: Api, name: str, members: list[Variable]) -> list[str]:
    """Defines a struct, with every component zero by default."""
    lines = [f"type, bind(c) :: {name}"]
    for member in members:
        kind = value_type(api, member)
        zeros = {"type(c_ptr)": " = c_null_ptr", "type(c_funptr)": " = c_null_funptr"}
        zero = zeros.get(kind, "" if member.base in api.structs else " = 0")
        extent = f"({member.extent})" if member.extent else ""
        lines.append(f"  {kind} :: {member.name}{extent}{zero}")
    return [*lines, f"end type {name}", ""]


def interface(api: Api, function: Function) -> list[str]:
    """Declares a function, or a subroutine where C returns nothing."""
    result = function.result
    returns = result.base != "void" or result.stars > 0
    unit = "function" if returns else "subroutine"
    body = [dummy(api, parameter) for parameter in function.parameters]
    if returns:
        body.append(f"{value_type(api, result)} :: {result.name}")
    names = ", ".join(parameter.name for parameter in function.parameters)
    return [
        f"  {unit} {result.name}({names}) bind(c)",
        *(f"    {line}" for line in ["import", "implicit none", *body]),
        f"  end {unit} {result.name}",
        "",
    ]


def module(name: str, uses: list[str], body: list[str]) -> str:
    """Lays out a module, continuing lines that are too long."""
    lines = [f"module {name}"]
    for line in [*uses, "implicit none", "public", "", *body]:
        indent = " " * (len(line) - len(line.lstrip()) + 6)
        parts = textwrap.wrap(f"  {line}", WIDTH - 2, subsequent_indent=indent)
        lines.append(" &\n".join(parts))
    return "\n".join([*lines, f"end module {name}", ""])


def generate(api: Api) -> str:
    """The text of cuesim_c.f90."""
    check_names(api)
    constants = [constant(name, value) for name, value in api.constants.items()]
    structs = [line for struct in api.structs.items() for line in derived_type(api, *struct)]
    types = [f"private :: {KINDS}", "", *constants, "", *structs]
    calls = []
    for block, functions in ("abstract interface", api.callbacks), ("interface", api.functions):
        bodies = [line for function in functions.values() for line in interface(api, function)]
        calls += [block, *bodies[:-1], "end interface", ""]
    kinds = f"use, intrinsic :: iso_c_binding, only: {KINDS}"
    return "\n".join(
        [
            OPENING,
            module("cuesim_types", [kinds], types[:-1]),
            module("cuesim_c", [kinds, "use cuesim_types"], calls[:-1]),
        ]
    )


def main() -> None:
    """Writes the module, or compares it with what would be written."""
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("header", type=Path)
    arguments.add_argument("output", type=Path)
    arguments.add_argument("--check", action="store_true", help="fail if the output is stale")
    options = arguments.parse_args()
    try:
        text = generate(parse(options.header.read_text(encoding="utf-8")))
    except HeaderError as error:
        sys.exit(f"{options.header}: {error}")
    if not options.check:
        options.output.write_text(text, encoding="utf-8")
    elif options.output.read_text(encoding="utf-8") != text:
        sys.exit(f"{options.output} differs from {options.header}: run `make generate`")


if __name__ == "__main__":
    main()
