"""Describes each plain C function as a method, in terms that any language can use.

The rules, which a row of table.py can add to:

    name      the function's, less its type's; `pool_add` is `add_pool`, and `_find` likewise
    type      that of the first parameter, or else that of the object made
    inputs    a number or flag, `const char *`, a handle, or a constant array and then its length
    outputs   they follow the inputs: a number, flag or struct each, or just one of
              `**out`                          a new object
              `char *, capacity, length`       text
              `void *, capacity, length`       bytes
              `arrays..., capacity, length`    columns of one length
              `count, values`                  random draws
    searches  a function with `find` in its name
    waits     one with a `timeout`
    runs      one with an `outcome`
"""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from .header import Api, Function, GenerationError, Variable
from .table import DEFAULTS, OPTIONAL_OUTPUTS, SUBJECTS, Default, Row, Subject

PREFIX = "cuesim_"


class Kind(Enum):
    """What crosses the boundary."""

    NUMBER = auto()
    FLAG = auto()
    STRUCT = auto()
    TEXT = auto()
    BYTES = auto()
    OBJECT = auto()
    ARRAY = auto()


@dataclass(frozen=True)
class Value:
    """An input or an output."""

    name: str
    kind: Kind
    base: str
    """The C type of the value, or of each of its elements."""
    optional: bool = False
    default: Default = None


@dataclass(frozen=True)
class Method:
    """A plain C function, as a method."""

    function: str
    subject: Subject
    name: str
    doc: str
    inputs: list[Value]
    """In the order of C."""
    arguments: list[Value]
    """The same in the method's order: those with defaults come last."""
    outputs: list[Value]
    result: str
    """The name for a record of the outputs, if there are several."""
    constructs: bool
    """It makes an object of its own type, and is called on none."""
    const: bool
    draws: bool
    """Its one output is a random value, of which C fills an array of any length."""
    runs: bool
    """It may call the user's code."""
    searches: bool
    """`CUESIM_ERROR_NOT_FOUND` is an answer, and no failure."""
    waits: bool
    """It may suspend a process, and may end in other ways than being met."""


@dataclass(frozen=True)
class Interface:
    """The API as the back ends see it."""

    api: Api
    methods: list[Method]
    """In the order of the header."""


class NotPlainError(Exception):
    """No rule fits a function. The message completes "it ..."."""


def camel_case(name: str) -> str:
    """`cuesim_study_totals` is `StudyTotals`."""
    return name.removeprefix(PREFIX).title().replace("_", "")


def method_name(function: str, subject: Subject) -> str:
    """The name by rule."""
    name = function.removeprefix("random_" if subject.owner == "stream" else f"{subject.owner}_")
    return re.sub(r"^(\w+)_(add|find)$", r"\2_\1", name)


def number(api: Api, parameter: Variable, row: Row) -> Value:
    """A number or, if the row says so, a flag."""
    kind = Kind.FLAG if parameter.name in row.flags else Kind.NUMBER
    return Value(parameter.name, kind, api.numbers[parameter.base])


def is_output(api: Api, parameter: Variable) -> bool:
    """Whether the function writes through this parameter."""
    return not parameter.const and parameter.stars > (parameter.base in api.handles)


def read_inputs(api: Api, parameters: list[Variable], row: Row) -> list[Value]:
    """Joins each array with its length."""
    inputs = []
    remaining = iter(parameters)
    for parameter in remaining:
        name, base = parameter.name, parameter.base
        if base in api.numbers and not parameter.stars:
            inputs.append(number(api, parameter, row))
        elif parameter.stars != 1:
            raise NotPlainError(f"takes `{name}` in a way that no rule covers")
        elif base == "char":
            inputs.append(Value(name, Kind.TEXT, base))
        elif base in api.handles:
            inputs.append(Value(name, Kind.OBJECT, base))
        elif not api.is_array(parameter):
            raise NotPlainError(f"takes the {base} `{name}`")
        elif (length := next(remaining, None)) and (length.base, length.stars) == ("int64_t", 0):
            kind = Kind.BYTES if base == "void" else Kind.ARRAY
            inputs.append(Value(name, kind, api.numbers.get(base, base)))
        else:
            raise NotPlainError(f"takes the array `{name}` with no length after it")
    return inputs


def read_buffers(api: Api, buffers: list[Variable]) -> list[Value]:
    """The outputs that stand before `capacity` and `length`."""
    match [buffer.base for buffer in buffers]:
        case ["char"]:
            return [Value("text", Kind.TEXT, "char")]
        case ["void"]:
            return [Value("bytes", Kind.BYTES, "void")]
    for buffer in buffers:
        if buffer.stars != 1 or not (buffer.base in api.numbers or buffer.base in api.structs):
            raise NotPlainError(f"has `{buffer.name}` among its columns")
    return [Value(b.name, Kind.ARRAY, api.numbers.get(b.base, b.base)) for b in buffers]


def read_outputs(api: Api, parameters: list[Variable], row: Row) -> list[Value]:
    """Reads the parameters from the first output on."""
    if [parameter.name for parameter in parameters[-2:]] == ["capacity", "length"]:
        return read_buffers(api, parameters[:-2])
    outputs = []
    for parameter in parameters:
        name, base = parameter.name, parameter.base
        if not is_output(api, parameter):
            raise NotPlainError(f"has the input `{name}` after an output")
        if base in api.handles and len(parameters) == 1:
            output = Value(name, Kind.OBJECT, base)
        elif api.is_array(parameter):
            raise NotPlainError(f"fills the array `{name}` with no `capacity` and `length`")
        elif base in api.structs:
            output = Value(name, Kind.STRUCT, base)
        elif base in api.numbers:
            output = number(api, parameter, row)
        else:
            raise NotPlainError(f"gives `{name}` in a way that no rule covers")
        outputs.append(replace(output, optional=name in OPTIONAL_OUTPUTS))
    return outputs


def fits(api: Api, value: Value, default: Default) -> bool:
    """Whether the default is one for this input."""
    match value.kind, default:
        case (Kind.FLAG, bool()) | (Kind.TEXT, "") | (Kind.OBJECT, None):
            return True
        case Kind.NUMBER, str():
            return default in api.constants
        case Kind.NUMBER, _:
            return type(default) is int or (type(default) is float and value.base == "double")
    return False


def apply_row(api: Api, inputs: list[Value], row: Row) -> tuple[list[Value], list[Value]]:
    """The inputs with their names and defaults: in the order of C, and in that of the method."""
    by_name = {value.name: value for value in inputs}
    for name in (row.defaults.keys() | row.rename.keys()) - by_name.keys():
        raise GenerationError(f"table.py: {PREFIX}{row.function} has no input `{name}`")
    common = by_name.keys() & DEFAULTS.keys() - row.defaults.keys()
    defaults = row.defaults | {name: DEFAULTS[name] for name in by_name if name in common}
    for name, default in defaults.items():
        if not fits(api, by_name[name], default):
            raise GenerationError(f"table.py: {default!r} cannot be `{name}` in {row.function}")
        by_name[name] = replace(by_name[name], optional=True, default=default)
    for name, new_name in row.rename.items():
        by_name[name] = replace(by_name[name], name=new_name)
    order = [name for name in by_name if name not in defaults] + list(defaults)
    return list(by_name.values()), [by_name[name] for name in order]


def summary(comment: str) -> str:
    """A comment's first sentence, and a second that names the constants to choose from.

    The 1 and 0 that stand for true and false in C are left out.
    """
    first, *rest = re.split(r"(?<=\.) (?=[A-Z`])", re.sub(r" \([01]\)", "", comment))
    return " ".join([first, *(sentence for sentence in rest if "_*`" in sentence)])


def describe(api: Api, function: Function, subject: Subject, row: Row) -> Method:
    """Applies the rules."""
    parameters = function.parameters
    if function.result.base != "cuesim_status":
        raise NotPlainError("gives no status")
    if row.function.endswith("_free"):
        raise NotPlainError("frees an object")
    if any(map(api.is_callback, parameters)):
        raise NotPlainError("takes a callback")

    own_type = PREFIX + subject.owner
    names = [parameter.name for parameter in parameters]
    draws = subject.owner == "stream"
    is_member = draws or [(p.base, p.stars) for p in parameters[:1]] == [(own_type, 1)]
    if draws:
        if names[:2] + names[-2:] != ["engine", "stream", "count", "values"]:
            raise NotPlainError("is not of the form (engine, stream, ..., count, values)")
        inputs = read_inputs(api, parameters[2:-2], row)
        outputs = [number(api, parameters[-1], row)]
    else:
        rest = parameters[1:] if is_member else parameters
        split = next((i for i, p in enumerate(rest) if is_output(api, p)), len(rest))
        inputs = read_inputs(api, rest[:split], row)
        outputs = read_outputs(api, rest[split:], row)
    if not is_member and [output.base for output in outputs] != [own_type]:
        raise NotPlainError(f"neither takes a {own_type} first nor makes one")

    flags = {v.name for v in inputs + outputs if (v.kind, v.base) == (Kind.FLAG, "int32_t")}
    for name in sorted(row.flags - flags):
        raise GenerationError(f"table.py: {PREFIX}{row.function} has no `int32_t {name}`")

    searches = row.searches or "find" in row.function.split("_")
    if searches and [output.kind for output in outputs] != [Kind.NUMBER]:
        raise NotPlainError("searches for something other than one number")
    name = row.method or method_name(row.function, subject)
    inputs, arguments = apply_row(api, inputs, row)
    return Method(
        function.result.name,
        subject,
        name,
        row.doc or summary(function.comment),
        inputs,
        arguments,
        outputs,
        result=row.result or camel_case(name),
        constructs=not is_member,
        const=is_member and parameters[0].const,
        draws=draws,
        runs=row.runs or "outcome" in names,
        searches=searches,
        waits=row.waits or "timeout" in names,
    )


def table_rows(api: Api) -> dict[str, tuple[Subject, Row]]:
    """Where each function stands in the table."""
    rows = {}
    for subject in SUBJECTS:
        for row in subject.rows:
            name = PREFIX + row.function
            if name not in api.functions:
                raise GenerationError(f"table.py has a row for {name}, which the header lacks")
            if name in rows:
                raise GenerationError(f"table.py has two rows for {name}")
            rows[name] = subject, row
    return rows


def derive(api: Api) -> Interface:
    """A method for each row. A row for a function that is not plain is an error."""
    rows = table_rows(api)
    methods = []
    for name in filter(rows.__contains__, api.functions):
        try:
            methods.append(describe(api, api.functions[name], *rows[name]))
        except NotPlainError as reason:
            message = f"table.py has a row for {name}, which is not plain: it {reason}"
            raise GenerationError(message) from None

    # Comments speak of methods where the header speaks of functions.
    names = {method.function: method.name for method in methods}
    docs = (re.sub(r"\w+", lambda word: names.get(word[0], word[0]), m.doc) for m in methods)
    return Interface(api, [replace(m, doc=doc) for m, doc in zip(methods, docs, strict=True)])
