"""Writes the plain calls of the extension module, with the conversions of native/values.h.

Each has the name and the order of inputs of its C function. Handles are integers, arrays of numbers
are bytes, and structs are tuples. A failure is raised. A wait gives its status, and no outputs.
"""

from ..header import Api
from ..layout import indented, paragraphs, wrapped
from ..methods import PREFIX, Kind, Method, Value
from .names import finder
from .records import EVENT, fields, number_type

# These may take long, so other threads run meanwhile.
WITHOUT_GIL = {
    "cuesim_engine_replan",
    "cuesim_plan_create",
    "cuesim_plan_load",
    "cuesim_plan_mend",
    "cuesim_report_write",
    "cuesim_scenario_load",
    "cuesim_scenario_parse",
    "cuesim_table_export",
    "cuesim_trace_export",
}
# As `Py_BuildValue` spells them.
FORMATS = {"int32_t": "i", "int64_t": "L", "double": "d"}


def objects(method: Method) -> list[Value]:
    """The objects that it takes or gives, other than its own."""
    return [value for value in method.inputs + method.outputs if value.kind is Kind.OBJECT]


def inputs(method: Method) -> list[Value]:
    """All that the call takes, its own object included."""
    if method.draws:
        stream = Value("stream", Kind.NUMBER, "int32_t")
        return [Value("self", Kind.OBJECT, "cuesim_engine"), stream, *method.inputs]
    own = Value("self", Kind.OBJECT, PREFIX + method.subject.owner)
    return method.inputs if method.constructs else [own, *method.inputs]


def short(base: str) -> str:
    """A type, as the names of conversions have it."""
    return base.removeprefix(PREFIX).removesuffix("_t")


def take(value: Value, method: Method, given: str) -> tuple[str, str, str]:
    """How an input is declared, converted, and passed on."""
    name = value.name
    rest = f'{given}, "{name}", &{name})'
    match value.kind:
        case Kind.OBJECT:
            return f"void *{name};", f"to_handle({given}, &{name})", name
        case Kind.TEXT:
            return f"const char *{name};", f"to_{'path' if name == 'path' else 'text'}({rest}", name
        case Kind.ARRAY | Kind.BYTES:
            size = f" / (int64_t)sizeof({value.base})" if value.kind is Kind.ARRAY else ""
            return f"Bytes {name};", f"to_bytes({rest}", f"{name}.data, {name}.size{size}"
    if find := finder(value, method):
        found = f"{find}(self, {'task, ' if name == 'option' else ''}name_given, &{name})"
        return f"int32_t {name};", f"TO_ID({given}, {name}, {found})", name
    return f"{value.base} {name};", f"to_{short(value.base)}({rest}", name


def status_of(method: Method, actuals: list[str]) -> str:
    """The call itself."""
    return f"{method.function}({', '.join(actuals)})"


def give_columns(method: Method, actuals: list[str]) -> list[str]:
    """Asks for outputs whose length is not known beforehand."""
    outputs = method.outputs
    sizes = ", ".join("1" if v.base == "void" else f"sizeof({v.base})" for v in outputs)
    call = status_of(method, [*actuals, f"COLUMNS_{len(outputs)}(columns)"])
    match outputs[0]:
        case Value(kind=Kind.TEXT | Kind.BYTES as kind):
            result = f"columns_{kind.name.lower()}(&columns)"
        case Value(base=base) if base not in FORMATS:
            result = f"columns_list(&columns, from_{short(base)})"
        case _:
            result = "columns_arrays(&columns)"
    return [
        f"Columns columns = {{.sizes = {{{sizes}}}}};",
        f"while (ask_again(&columns, {call})) {{}}",
        f"return {result};",
    ]


def give_draws(method: Method, actuals: list[str]) -> list[str]:
    """Gives one value, or an array if the last argument is its length."""
    (output,) = method.outputs
    return [
        f"{output.base} value;",
        "Draws draws;",
        "if (!begin_draws(args[nargs - 1], &value, sizeof value, &draws)) return NULL;",
        f"const cuesim_status status = {status_of(method, [*actuals, 'draws.count, draws.data'])};",
        f"return end_draws(&draws, status, from_{short(output.base)});",
    ]


def give(method: Method, actuals: list[str]) -> list[str]:
    """Makes the call, and gives its outputs."""
    outputs = method.outputs
    if method.draws:
        return give_draws(method, actuals)
    if method.waits:
        return [f"return from_wait({status_of(method, actuals + ['NULL'] * len(outputs))});"]
    if outputs and outputs[0].kind in (Kind.TEXT, Kind.BYTES, Kind.ARRAY):
        return give_columns(method, actuals)

    lines, made = [], []
    for place, value in enumerate(outputs):
        if value.kind is Kind.OBJECT:
            lines.append(f"{value.base} *out{place};")
            made.append(f"PyLong_FromVoidPtr(out{place})")
        else:
            lines.append(f"{value.base} out{place} = {{0}};")
            made.append(f"from_{short(value.base)}(&out{place})")
    call = status_of(method, [*actuals, *(f"&out{place}" for place in range(len(outputs)))])
    if method.function in WITHOUT_GIL:
        lines += ["cuesim_status status;", f"WITHOUT_GIL(status = {call});"]
    else:
        lines += [f"const cuesim_status status = {call};"]
    if method.searches:
        lines += ["if (status == CUESIM_ERROR_NOT_FOUND) return none();"]
    if len(made) > 1:
        made = [f'Py_BuildValue("{"N" * len(made)}", {", ".join(made)})']
    return [*lines, f"return succeeded(status) ? {made[0] if made else 'none()'} : NULL;"]


def function(method: Method) -> list[str]:
    """One call's C function."""
    taken = [take(value, method, f"args[{place}]") for place, value in enumerate(inputs(method))]
    body = [f"TAKES({len(taken) + method.draws});"]
    for declared, converted, _ in taken:
        body += [declared, f"if (!{converted}) return NULL;"]
    body += give(method, [actual for _, _, actual in taken])
    lines = [part for line in indented(body) for part in wrapped(line)]
    return [f"static CALL({method.function}) {{", *lines, "}"]


def from_struct(api: Api, struct: str) -> list[str]:
    """The function that makes a tuple of a struct."""
    members = fields(api, struct)
    formats = "".join(FORMATS[api.numbers[field.base]] for field in members)
    values = ", ".join(f"it->{field.name}" for field in members)
    return [
        f"static PyObject *from_{short(struct)}(const void *address) {{",
        f"  const {struct} *it = address;",
        *wrapped(f'  return Py_BuildValue("({formats})", {values});'),
        "}",
    ]


def source(api: Api, calls: list[Method]) -> list[str]:
    """All the calls, and their table."""
    given = {value.base for method in calls for value in method.outputs} - {EVENT}
    blocks = [from_struct(api, struct) for struct in api.structs if struct in given]
    blocks += map(function, calls)
    entries = [f"  ENTRY({method.function})," for method in calls]
    return paragraphs([*blocks, ["PyMethodDef plain_calls[] = {", *entries, "  {0},", "};"]])


def input_type(value: Value, method: Method) -> str:
    """What the call accepts."""
    if value.name == "path" or value.kind in (Kind.ARRAY, Kind.BYTES):
        return "bytes"
    if value.kind is Kind.TEXT:
        return "str"
    return "int | str" if finder(value, method) else number_type(value.base)


def result_type(value: Value) -> str:
    """What the call gives for one output."""
    struct = "Event" if value.base == EVENT else "tuple[Any, ...]"
    if value.kind is Kind.ARRAY:
        return "bytearray" if value.base in FORMATS else f"list[{struct}]"
    named = {Kind.STRUCT: struct, Kind.TEXT: "str", Kind.BYTES: "bytes"}
    return named.get(value.kind) or number_type(value.base)


def stubs(calls: list[Method]) -> list[str]:
    """The types of the calls."""
    lines = ["from typing import Any", "", "from .._native import Event", ""]
    for method in calls:
        parameters = [f"{value.name}_: {input_type(value, method)}" for value in inputs(method)]
        results = [result_type(value) for value in method.outputs]
        if method.draws:
            parameters, results = [*parameters, "size: int | None"], ["Any"]
        elif method.waits:
            results = ["int"]
        result = f"tuple[{', '.join(results)}]" if len(results) > 1 else "".join(results) or "None"
        result += " | None" * method.searches
        lines += wrapped(f"def {method.function}({', '.join(parameters)}) -> {result}: ...")
    return lines
