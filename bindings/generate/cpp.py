"""The back end for cuesim.hpp. It writes the methods of each subject, for a class to include.

A subject that has its type's name goes into that class. Any other goes into a class template in
`cuesim::detail` from which the type derives, as call.hpp explains.
"""

from pathlib import Path

from .header import GenerationError
from .language import Language
from .layout import WIDTH, comment, indented, paragraphs, spelled, wrapped
from .methods import Interface, Kind, Method, Value, camel_case
from .table import SUBJECTS

LANGUAGE = Language(
    name="C++",
    folder="bindings/cpp",
    generated="bindings/cpp/cuesim/generated",
    sources=("**/*.hpp",),
    comment="//",
    by_hand={
        "cuesim_log",  # It throws what the logger threw.
        "cuesim_plan_mend",  # It throws what the progress callback threw.
        "cuesim_planner_set_start",  # `Plan` is not yet complete in `Planner`.
        "cuesim_queue_items",  # It gives each item as an `Event`, whose payload can be read.
        "cuesim_scenario_requirements",  # This and the next give rows, and not columns.
        "cuesim_task_requirements",
        "cuesim_study_record",  # It is a method of `Replication`.
        "cuesim_wait_result",  # A `Wait` asks for it.
    },
    # C++ needs no stacks.
    left_out={"cuesim_process_spawn"},
)
# Further comments.
NOTES = {
    "cuesim_process_cancel": "A coroutine is destroyed where it waits, so destructors clean up.",
    "cuesim_plan_placements": "The task with id 1 is in row 0.",
    "cuesim_random_bernoulli": "In an array, true is 1 and false is 0.",
}
# Types whose setters return the object.
CHAINED = {"planner"}
# Structs that get no alias, since a hand-written type has the name.
UNALIASED = {"cuesim_event"}

NUMBERS = {"int32_t": "std::int32_t", "int64_t": "std::int64_t", "double": "double"}


def is_mixin(method: Method) -> bool:
    """Whether the method stands in a class template, and not in its type itself."""
    return method.subject.name != method.subject.owner


def element_type(value: Value) -> str:
    """The type that C reads or writes: of a number or a struct, or of each element of an array."""
    if value.base in UNALIASED:
        return value.base
    return NUMBERS.get(value.base) or camel_case(value.base)


def value_type(value: Value, method: Method) -> str:
    """The type that the user sees."""
    match value.kind:
        case Kind.FLAG:
            return "bool"
        case Kind.TEXT:
            return "std::string"
        case Kind.BYTES:
            return "Bytes"
        case Kind.ARRAY:
            return f"std::vector<{element_type(value)}>"
        case Kind.OBJECT if is_mixin(method) and value.base == f"cuesim_{method.subject.owner}":
            return "Self"
    return element_type(value)


def parameter(value: Value, method: Method, *, with_default: bool = True) -> str:
    """Declares an input."""
    if value.kind is Kind.TEXT:
        declared = f"{'const Path&' if value.name == 'path' else 'Text'} {value.name}"
    elif value.kind in (Kind.NUMBER, Kind.FLAG):
        declared = f"{value_type(value, method)} {value.name}"
    else:
        return f"const {value_type(value, method)}& {value.name}"
    if value.optional and with_default:
        return f"{declared} = {spelled(value.default)}"
    return declared


def actual(value: Value, scope: str) -> str:
    """The arguments that give C this input."""
    name = value.name
    match value.kind:
        case Kind.TEXT if name == "path":
            return "path.c_str()"
        case Kind.OBJECT:
            return f"{scope}held({name})" if value.optional else f"{name}.get()"
        case Kind.ARRAY | Kind.BYTES:
            return f"{name}.data(), {scope}length_of({name})"
    return name


def receive_several(method: Method, scope: str, actuals: list[str]) -> list[str]:
    """A body that fills the members of a struct."""
    members = [f"result.{value.name}" for value in method.outputs]
    if method.outputs[0].kind is Kind.ARRAY:
        call = f"{method.function}({', '.join(actuals)}, rest...)"
        statements = [
            f"const auto call = [&](auto... rest) {{ return {call}; }};",
            f"{scope}fill_columns(call, {', '.join(members)});",
        ]
    else:
        addresses = [f"&{member}" for member in members]
        statements = [f"check({method.function}({', '.join(actuals + addresses)}));"]
    return [f"{method.result} result{{}};", *statements, "return result;"]


def receive_one(method: Method, scope: str, actuals: list[str]) -> tuple[str, str]:
    """The type of the only output, and the expression that gives it."""
    output = method.outputs[0]
    result, element = value_type(output, method), element_type(output)
    call = ", ".join([method.function, *actuals])
    match output.kind:
        case Kind.TEXT:
            return result, f"{scope}ask_text({call})"
        case Kind.BYTES:
            return result, f"{scope}ask_list<std::byte>({call})"
        case Kind.ARRAY:
            return result, f"{scope}ask_list<{element}>({call})"
        case Kind.OBJECT:
            return result, f"{{adopt, {scope}ask<{output.base}*>({call})}}"
        case Kind.FLAG:
            return result, f"{scope}ask<{element}>({call}) != 0"
    if method.searches:
        return f"std::optional<{result}>", f"{scope}find<{element}>({call})"
    if method.runs:
        return result, f"deliver<{element}>({', '.join(['this', method.function, *actuals[1:]])})"
    return result, f"{scope}ask<{element}>({call})"


def definition(head: str, body: list[str]) -> list[str]:
    """A member function, on one line if it fits."""
    if len(body) == 1 and len(line := f"  {head} {{ {body[0]} }}") <= WIDTH:
        return [line]
    lines = [f"  {head} {{", *(f"    {statement}" for statement in body), "  }"]
    return [part for line in lines for part in wrapped(line)]


def member(method: Method, absent: list[Value]) -> list[str]:
    """The member function that takes all arguments but these objects."""
    scope, handle = ("", "handle(this)") if is_mixin(method) else ("detail::", "get()")
    kinds = [value.kind for value in method.outputs]
    if method.runs and not (is_mixin(method) and kinds in ([Kind.NUMBER], [Kind.STRUCT])):
        raise GenerationError(f"{method.function} needs hand-written C++ to pass on exceptions")
    actuals = [] if method.constructs else [handle]
    actuals += ["nullptr" if value in absent else actual(value, scope) for value in method.inputs]
    if len(method.outputs) > 1:
        result, body = method.result, receive_several(method, scope, actuals)
    elif method.outputs:
        result, expression = receive_one(method, scope, actuals)
        body = [f"return {expression};"]
    else:
        result, body = "void", [f"check({method.function}({', '.join(actuals)}));"]
        if method.subject.owner in CHAINED and not is_mixin(method):
            result = f"{camel_case(method.subject.owner)}&"
            body.append("return *this;")

    # C++ allows no default before a parameter that has none, as an object does not.
    given = [value for value in method.arguments if value not in absent]
    parameters = ", ".join(
        parameter(value, method, with_default=all(v.kind is not Kind.OBJECT for v in given[place:]))
        for place, value in enumerate(given)
    )
    head = f"{'static ' * method.constructs}{result} {method.name}({parameters})"
    return definition(head + " const" * method.const, body)


def draws(method: Method) -> list[str]:
    """The member function for one value, and the one that fills an array."""
    output = method.outputs[0]
    element = element_type(output)
    actuals = ", ".join(["engine_", "id_", *(actual(value, "detail::") for value in method.inputs)])
    one = f"detail::ask<{element}>({method.function}, {actuals}, 1)"
    if output.kind is Kind.FLAG:
        one += " != 0"
    for_one = ", ".join(parameter(value, method) for value in method.arguments)
    for_many = [parameter(value, method, with_default=False) for value in method.arguments]
    for_many += [f"{element}* values", "std::int64_t count"]
    return definition(
        f"{value_type(output, method)} {method.name}({for_one})", [f"return {one};"]
    ) + definition(
        f"void {method.name}({', '.join(for_many)})",
        [f"check({method.function}({actuals}, count, values));"],
    )


def members(method: Method) -> list[str]:
    """A method's comment and its overloads. Optional objects are left out from the last on."""
    nothing = "Nothing, if there is none." if method.searches else ""
    lines = indented(comment("///", method.doc, NOTES.get(method.function, ""), nothing))
    if method.draws:
        return lines + draws(method)
    objects = [value for value in method.arguments if value.kind is Kind.OBJECT and value.optional]
    for count in range(len(objects) + 1):
        lines += member(method, absent=objects[count:])
    return lines


def result_types(interface: Interface, methods: list[Method]) -> list[str]:
    """An alias for each C struct that a method uses, and a struct for each set of outputs."""
    used = {value.base for method in methods for value in method.inputs + method.outputs}
    structs = [name for name in interface.api.structs if name in used - UNALIASED]
    blocks = {"": [f"using {camel_case(name)} = {name};" for name in structs]}
    for method in methods:
        if len(method.outputs) > 1:
            # C writes each member itself, so a flag stays an integer.
            fields = [
                f"  {value_type(v, method) if v.kind is Kind.ARRAY else element_type(v)} {v.name};"
                for v in method.outputs
            ]
            name = f"{camel_case(method.subject.owner)}::{method.name}"
            struct = [f"/// What `{name}` gives.", f"struct {method.result} {{", *fields, "};"]
            if blocks.setdefault(method.result, struct)[1:] != struct[1:]:
                raise GenerationError(f"table.py: {method.function} needs a `result` of its own")
    return paragraphs(blocks.values())


def generated_methods(interface: Interface) -> list[Method]:
    """Those that are not written by hand, as constructors and the awaitables for waits all are."""
    return [
        method
        for method in interface.methods
        if method.function not in LANGUAGE.by_hand and method.name != "create" and not method.waits
    ]


def generate(root: Path, interface: Interface) -> dict[str, str]:
    """The path and text of each generated file."""
    methods = generated_methods(interface)
    parts = {"results": result_types(interface, methods)}
    for subject in SUBJECTS:
        if blocks := [members(method) for method in methods if method.subject is subject]:
            parts[subject.name] = paragraphs(blocks)
    return LANGUAGE.files(root, parts)
