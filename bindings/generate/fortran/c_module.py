"""Writes cuesim_c.f90: the C API under iso_c_binding, name for name."""

import textwrap

from ..header import Api, Function, GenerationError, Variable
from ..layout import WIDTH

NUMBERS = {
    "int32_t": "integer(c_int32_t)",
    "int64_t": "integer(c_int64_t)",
    "double": "real(c_double)",
}
KINDS = "c_char, c_double, c_funptr, c_int32_t, c_int64_t, c_null_funptr, c_null_ptr, c_ptr"
LONGEST_NAME = 63

OPENING = """\
! Generated from cuesim.h by `make generate`. Do not edit: the header documents every name.
!
! `cuesim_c` mirrors the C API. Its constants and structs stand in `cuesim_types`, which it shares
! with the module `cuesim`, the one that most programs want.
"""


def check_names(api: Api) -> None:
    """Refuses names that C tells apart and Fortran does not."""
    seen: dict[str, str] = {}
    for name in [*api.constants, *api.structs, *api.callbacks, *api.functions]:
        if len(name) > LONGEST_NAME:
            raise GenerationError(f"{name} is longer than Fortran's {LONGEST_NAME} characters")
        if (other := seen.setdefault(name.lower(), name)) != name:
            raise GenerationError(f"{name} and {other} are one name to Fortran, which ignores case")


def constant(api: Api, name: str) -> str:
    """Declares a named constant."""
    base, value = api.constant_type(name), api.constants[name]
    if base == "char":
        return f"character(*), parameter :: {name} = {value}"
    return f"{NUMBERS[base]}, parameter :: {name} = {value}_c_{base}"


def value_type(api: Api, variable: Variable) -> str:
    """The Fortran type with the same bits as the variable."""
    if variable.stars:
        return "type(c_ptr)"
    if api.is_callback(variable):
        return "type(c_funptr)"
    if variable.base in api.structs:
        return f"type({variable.base})"
    if variable.base in api.numbers:
        return NUMBERS[api.numbers[variable.base]]
    raise GenerationError(f"{variable.name} has the type {variable.base}, which Fortran lacks")


def dummy(api: Api, parameter: Variable) -> str:
    """Declares a dummy argument. Outputs are `inout`, as a failed call leaves them alone."""
    name, base = parameter.name, parameter.base
    stars = parameter.stars + (parameter.extent is not None)
    intent = "intent(in)" if parameter.const else "intent(inout)"
    is_handle = base == "void" or base in api.handles
    if stars == 0 or (stars == 1 and is_handle):
        return f"{value_type(api, parameter)}, value :: {name}"
    if stars == 1 and base == "char":
        return f"character(kind=c_char), {intent} :: {name}(*)"
    pointee = value_type(api, Variable(name, base, stars - 1, parameter.const, None))
    intent = intent if stars == 1 else "intent(inout)"
    return f"{pointee}, {intent} :: {name}{'(*)' if api.is_array(parameter) else ''}"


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
    constants = [constant(api, name) for name in api.constants]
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
