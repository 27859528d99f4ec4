"""How a procedure declares its inputs, and passes them on to C."""

from ..header import Api, GenerationError
from ..layout import spelled
from ..methods import PREFIX, Kind, Method, Value
from .procedure import STATUS, Procedure, bare
from .special_cases import NOTES

KINDS = {"int32_t": "int32", "int64_t": "int64", "double": "real64"}
# The two kinds of logical that a host may have. cuesim.f90 explains them.
LOGICALS = {"default": "logical", "other": "logical(other_logical)"}


def scalar_type(value: Value) -> str:
    """The type of a value, or of each of its elements."""
    if value.kind is Kind.FLAG:
        return "logical"
    if value.base in KINDS:
        return f"{'real' if value.base == 'double' else 'integer'}({KINDS[value.base]})"
    others = {"char": "character(*)", "void": "integer(int8)"}
    return others.get(value.base, f"type({value.base})")


def default_of(api: Api, value: Value) -> str:
    """The default of a number or a flag, in the argument's own kind."""
    default, kind = value.default, KINDS[value.base]
    if value.kind is Kind.FLAG:
        return ".true." if default else ".false."
    if not isinstance(default, str):
        return f"{float(default or 0) if value.base == 'double' else default}_{kind}"
    if api.constant_type(default) == value.base:
        return default
    return f"{'real' if value.base == 'double' else 'int'}({default}, {kind})"


def is_optional(method: Method, value: Value) -> bool:
    """Whether an input may be left out. A setter's flag is always spelled out."""
    return value.optional and not (value.kind is Kind.FLAG and method.name.startswith("set_"))


def declare_inputs(procedure: Procedure, method: Method, *, optional: bool) -> None:
    """Adds the dummies for the inputs that may be left out, or for those that may not."""
    for value in method.arguments:
        if is_optional(method, value) != optional:
            continue
        declaration = f"{scalar_type(value)}, intent(in){', optional' * optional}"
        if value.kind is Kind.BYTES:
            declaration += ", contiguous, target"
        shape = "(:)" if value.kind in (Kind.ARRAY, Kind.BYTES) else ""
        procedure.dummies[value.name + shape] = declaration


def pass_input(api: Api, procedure: Procedure, method: Method, value: Value) -> str:
    """The actual arguments that give C this input. It adds any statement that must come first."""
    name, optional = value.name, is_optional(method, value)
    match value.kind:
        case Kind.TEXT if optional:
            terminated = procedure.local(f"c_{name}", "character(:, c_char), allocatable")
            procedure.body.append(f"call optional_text({name}, {terminated})")
            return terminated
        case Kind.TEXT:
            return f"c_text({name})"
        case Kind.OBJECT if optional:
            procedure.body.append(f'if (.not. usable({name}, "{name}", {STATUS})) return')
            return f"handle_or_null({name})"
        case Kind.OBJECT:
            return f"{name}%handle"
        case Kind.BYTES:
            return f"address_of({name}), size({name}, kind=int64)"
        case Kind.ARRAY:
            return f"{name}, size({name}, kind=int64)"
    actual = f"given({name}, {default_of(api, value)})" if optional else name
    return f"c_flag({actual})" if value.kind is Kind.FLAG else actual


def defaults_sentence(method: Method) -> str:
    """Says what the defaults are, since Fortran's declarations do not show them."""
    clauses = [
        f"`{value.name}` is {spelled(value.default)}"
        for value in method.arguments
        if is_optional(method, value) and value.kind in (Kind.NUMBER, Kind.FLAG)
    ]
    listed = " and ".join(filter(None, [", ".join(clauses[:-1]), *clauses[-1:]]))
    return listed and f"Unless given, {listed}."


def begin(method: Method, name: str, specific: str) -> Procedure:
    """A procedure with its comment, `self`, and the inputs that must be given."""
    doc = [method.doc, NOTES.get(method.function, ""), defaults_sentence(method)]
    procedure = Procedure(name, specific, doc, recursive=method.runs or method.waits)
    intent = "inout" if method.constructs else "in"
    procedure.dummies["self"] = f"class({PREFIX}{method.subject.owner}), intent({intent})"
    declare_inputs(procedure, method, optional=False)
    return procedure


def with_other_logical(procedure: Procedure) -> list[Procedure]:
    """The procedure alone or, if it takes a logical, the pair for the two kinds."""
    flags = [name for name, kind in procedure.dummies.items() if kind.startswith("logical")]
    if not flags:
        return [procedure]
    if len(flags) > 1 and any("optional" in procedure.dummies[flag] for flag in flags):
        raise GenerationError(f"{procedure.name}: several flags with defaults need writing by hand")
    other = Procedure(procedure.method, f"{procedure.name}_other", [], procedure.recursive)
    other.dummies = procedure.dummies | dict.fromkeys(flags, f"{LOGICALS['other']}, intent(in)")
    other.result = procedure.result
    procedure.name += "_default"
    actuals = (f"logical({name})" if name in flags else bare(name) for name in other.dummies)
    call = f"{procedure.name}({', '.join(actuals)}, {STATUS})"
    other.body = [f"{bare(other.result[0])} = {call}" if other.result else f"call {call}"]
    return [procedure, other]
