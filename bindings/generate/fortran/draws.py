"""The procedures for a random draw: one gives a value, and one fills an array."""

from ..header import Api
from ..methods import Kind, Method, Value
from .inputs import LOGICALS, begin, declare_inputs, pass_input, scalar_type
from .procedure import STATUS, Procedure
from .special_cases import INDICES


def begin_draw(api: Api, method: Method, name: str, specific: str) -> tuple[Procedure, str]:
    """A procedure that draws, and its call up to the count."""
    procedure = begin(method, name, specific)
    actuals = [pass_input(api, procedure, method, value) for value in method.inputs]
    return procedure, f"{method.function}({', '.join(['self%engine', 'self%id', *actuals])}"


def draw_one(api: Api, method: Method) -> Procedure:
    """The function that gives one value."""
    output = method.outputs[0]
    procedure, call = begin_draw(api, method, method.name, f"stream_{method.name}")
    declare_inputs(procedure, method, optional=True)
    value = procedure.returns("value", scalar_type(output))
    procedure.variables["values(1)"] = scalar_type(Value("", Kind.NUMBER, output.base))
    before, after = "0", " /= 0" if output.kind is Kind.FLAG else ""
    if method.function in INDICES:
        procedure.doc.append("It counts from 1.")
        before, after = "-1", " + 1"  # A failed draw then gives 0, as any other does.
    procedure.body += [
        f"values = {before}",
        f"call check({call}, 1_int64, values), {STATUS})",
        f"{value} = values(1){after}",
    ]
    return procedure


def draw_many(api: Api, method: Method, form: str = "") -> Procedure:
    """The subroutine that fills an array. `form` names a kind of logical, for an array of flags."""
    name = f"fill_{method.name}"
    procedure, call = begin_draw(api, method, name, f"stream_{name}{form and '_'}{form}")
    procedure.doc = []
    element = LOGICALS[form] if form else scalar_type(method.outputs[0])
    procedure.dummies["values(:)"] = f"{element}, intent(inout)"
    declare_inputs(procedure, method, optional=True)
    status = procedure.local("status", "integer(int32)")
    count = "size(values, kind=int64)"
    if form:
        procedure.variables["flags(:)"] = "integer(int32), allocatable"
        procedure.body.append(f"allocate (flags({count}))")
    procedure.body.append(f"{status} = {call}, {count}, {'flags' if form else 'values'})")
    if form or method.function in INDICES:
        converted = "flags /= 0" if form else "values + 1"
        procedure.body.append(f"if ({status} == CUESIM_OK) values = {converted}")
    procedure.body.append(f"call check({status}, {STATUS})")
    return procedure


def draws(api: Api, method: Method) -> list[Procedure]:
    """All the procedures for one distribution."""
    forms = list(LOGICALS) if method.outputs[0].kind is Kind.FLAG else [""]
    return [draw_one(api, method), *(draw_many(api, method, form) for form in forms)]
