"""Writes the plain methods of the Python package, as a base class for each type."""

import re

from ..layout import WIDTH, paragraphs
from ..methods import Kind, Method, Value, camel_case
from .names import DURATIONS, ENUMERATED, ENUMS, TIMES, Vocabulary, finder
from .records import DTYPES, EVENT, docstring, number_type, output_type

# Each type that has generated methods, and the hand-written class that they rest on.
OWNERS = {
    "engine": "EngineBase",
    "plan": "Handle",
    "scenario": "ScenarioBase",
    "stream": "StreamBase",
    "study": "StudyBase",
}
# A scenario's times are from its epoch, but for those of these calls.
ABSOLUTE = {"cuesim_scenario_set_time_limit"}
# Constants for which a method takes None.
ABSENT = {"CUESIM_FOREVER", "CUESIM_SAME_DURATION", "CUESIM_UNBOUNDED"}
# Where the names that a method may use come from. Those of results are added.
STANDARD_IMPORTS = {"os": ["fsencode"], "typing": ["overload"]}
NUMPY_IMPORTS = {"numpy.typing": ["ArrayLike", "NDArray"]}
OWN_IMPORTS = {
    "..": ["_native"],
    ".._base": ["EngineBase", "Handle", "ScenarioBase", "StreamBase", "StudyBase"],
    ".._native": ["Event"],
    ".._values": ["Bytes", "Path", "Seconds", "Time", "array_bytes", "as_bytes", "in_seconds"],
    ".enums": sorted(ENUMS),
}


def spread(indent: int, head: str, items: list[str], tail: str) -> list[str]:
    """A list in parentheses: on one line if it fits, or else on one of its own, or on many."""
    margin, joined = " " * indent, ", ".join(items)
    if len(line := f"{margin}{head}{joined}{tail}") <= WIDTH:
        return [line]
    fits = indent + 4 + len(joined) <= WIDTH and not head.startswith("from ")
    inner = [joined] if fits else [f"{item}," for item in items]
    return [margin + head, *(f"{margin}    {item}" for item in inner), margin + tail]


def accept(value: Value, method: Method, vocabulary: Vocabulary) -> tuple[str, str]:
    """An input's declaration, and what is passed on for it."""
    name = actual = "data" if value.kind is Kind.BYTES else value.name
    if name == "path":
        declared, actual = "Path", "fsencode(path)"
    elif value.kind is Kind.ARRAY:
        declared, actual = "ArrayLike", f'array_bytes({name}, "{name}")'
    elif value.kind is Kind.BYTES:
        declared, actual = "Bytes", "as_bytes(data)"
    elif value.kind is Kind.FLAG:
        declared, actual = "bool", f"bool({name})"
    elif value.kind is Kind.TEXT:
        declared = "str"
    elif value.base == "double" and name in TIMES:
        relative = method.subject.owner == "scenario" and method.function not in ABSOLUTE
        declared, actual = "Time", f"self.{'_from_epoch' if relative else '_on_clock'}({name})"
    elif value.base == "double" and name in DURATIONS:
        declared, actual = "Seconds", f"in_seconds({name})"
    elif name in ("point", "baseline"):
        declared, actual = "int | str", f"self._point({name})"
    elif value.base == "int32_t" and name in ENUMERATED:
        declared = ENUMERATED[name]
    else:
        declared = "int | str" if finder(value, method) else number_type(value.base)

    if value.default in ABSENT:
        constant = vocabulary.api.constants[str(value.default)]
        return f"{name}: {declared} | None = None", f"{constant} if {name} is None else {actual}"
    default = vocabulary.translate(str(value.default)) or '""'
    return f"{name}: {declared}" + f" = {default}" * value.optional, actual


def convert(value: Value, given: str) -> str:
    """Makes an output of what the extension module gives."""
    match value.kind:
        case Kind.FLAG:
            return f"bool({given})"
        case Kind.STRUCT:
            return f"{camel_case(value.base)}(*{given})"
        case Kind.ARRAY if value.base in DTYPES:
            return f"np.frombuffer({given}, {DTYPES[value.base]})"
        case Kind.ARRAY if value.base != EVENT:
            return f"[{camel_case(value.base)}(*row) for row in {given}]"
    return given


def plain(method: Method, parameters: list[str], actuals: list[str], doc: str) -> list[str]:
    """A method that is not a draw."""
    call, actuals = f"_native.{method.function}(", ["self._handle", *actuals]
    if method.runs:
        call, actuals = "self._running(", [f"_native.{method.function}", *actuals[1:]]
    match method.outputs:
        case []:
            result, body = "None", spread(8, call, actuals, ")")
        case [only] if convert(only, "given") == "given":
            result, body = output_type(only), spread(8, f"return {call}", actuals, ")")
        case [only]:
            result, made = output_type(only), convert(only, "given")
            body = [*spread(8, f"given = {call}", actuals, ")"), f"        return {made}"]
        case several:
            result = method.result
            parts = [convert(value, f"given[{place}]") for place, value in enumerate(several)]
            body = spread(8, f"given = {call}", actuals, ")")
            body += spread(8, f"return {result}(", parts, ")")
    if method.searches:
        result, doc = f"{result} | None", f"{doc} None, if there is none."
    head = spread(4, f"def {method.name}(", ["self", *parameters], f") -> {result}:")
    return head + docstring(doc, 8) + body


def draw(method: Method, parameters: list[str], actuals: list[str], doc: str) -> list[str]:
    """A method that gives one random value, or an array of them."""
    (output,) = method.outputs
    one, dtype = output_type(output), DTYPES[output.base]
    many, array = f"NDArray[{dtype}]", f"np.frombuffer(given, {dtype})"
    if output.kind is Kind.FLAG:
        many, array = "NDArray[np.bool_]", f"{array}.astype(np.bool_)"

    def head(size: str, tail: str) -> list[str]:
        return spread(4, f"def {method.name}(", ["self", *parameters, size], f") -> {tail}")

    actuals = ["self._engine._handle", "self._id", *actuals, "size"]
    return [
        "    @overload",
        *head("size: None = None", f"{one}: ..."),
        "    @overload",
        *head("size: int", f"{many}: ..."),
        *head("size: int | None = None", f"{one} | {many}:"),
        *docstring(f"{doc} With a `size`, this gives an array of so many.", 8),
        *spread(8, f"given = _native.{method.function}(", actuals, ")"),
        f"        return {one}(given) if size is None else {array}",
    ]


def imports(methods: list[Method], body: list[str]) -> list[str]:
    """The lines that import what the code uses."""
    words = set(re.findall(r"\w+", re.sub(r'""".*?"""', "", "\n".join(body), flags=re.DOTALL)))
    structs = {camel_case(v.base) for m in methods for v in m.outputs if v.base.startswith("cue")}
    results = structs - {"Event"} | {m.result for m in methods if len(m.outputs) > 1}

    def section(sources: dict[str, list[str]]) -> list[str]:
        used = {source: [n for n in names if n in words] for source, names in sources.items()}
        lines = (spread(0, f"from {s} import (", names, ")") for s, names in used.items() if names)
        return [re.sub(r"import \((.*)\)", r"import \1", line) for part in lines for line in part]

    numpy = ["import numpy as np"] * ("np" in words) + section(NUMPY_IMPORTS)
    own = section(OWN_IMPORTS | {".results": sorted(results)})
    return paragraphs(filter(None, [section(STANDARD_IMPORTS), numpy, own]))


def module(owner: str, methods: list[Method], vocabulary: Vocabulary) -> list[str]:
    """The module of one type's generated methods."""
    body = [f"class {camel_case(owner)}Calls({OWNERS[owner]}):"]
    body += [f'    """The methods of `{camel_case(owner)}` that only forward to the library."""']
    for method in methods:
        parameters = [accept(value, method, vocabulary)[0] for value in method.arguments]
        actuals = [accept(value, method, vocabulary)[1] for value in method.inputs]
        write = draw if method.draws else plain
        body += ["", *write(method, parameters, actuals, vocabulary.doc(method))]
    return [*imports(methods, body), "", "", *body]
