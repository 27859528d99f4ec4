"""The procedure for a call, whose form follows from what C gives back."""

from ..header import Api, GenerationError
from ..methods import PREFIX, Kind, Method, Value
from .inputs import begin, declare_inputs, pass_input, scalar_type
from .procedure import STATUS, Procedure


def is_query(method: Method) -> bool:
    """Whether the one output is a function's result. Adding, waiting and running are no queries."""
    if len(method.outputs) != 1 or method.waits or method.runs or method.name.startswith("add_"):
        return False
    return not method.outputs[0].optional and method.outputs[0].kind is not Kind.OBJECT


def output_name(method: Method, value: Value) -> str:
    """A better name for what C calls `out`."""
    if value.name != "out":
        return value.name
    if method.constructs:
        return "self"
    if value.kind in (Kind.OBJECT, Kind.STRUCT):
        name = value.base.removeprefix(PREFIX)
        return "copy" if name == method.subject.owner else name.rpartition("_")[2]
    if method.name.startswith(("add_", "find_")):
        return "id"
    return "answer" if value.kind is Kind.FLAG else "number"


def declare_outputs(procedure: Procedure, method: Method, *, optional: bool) -> None:
    """Adds the dummies for the outputs that may be left out, or for those that may not."""
    for value in method.outputs:
        if value.optional != optional or is_query(method) or method.constructs:
            continue
        name = output_name(method, value)
        if value.kind is Kind.OBJECT:
            procedure.dummies[name] = f"{scalar_type(value)}, intent(inout)"
        elif value.kind is Kind.ARRAY:
            procedure.dummies[f"{name}(:)"] = f"{scalar_type(value)}, allocatable, intent(out)"
        elif value.kind in (Kind.NUMBER, Kind.STRUCT):
            procedure.dummies[name] = f"{scalar_type(value)}, intent(out){', optional' * optional}"
        else:
            raise GenerationError(f"{method.function}: `{name}` needs a hand-written Fortran form")


def receive_text(procedure: Procedure, call: str) -> None:
    """Asks until the buffer is large enough."""
    text = procedure.returns("text", "character(:), allocatable")
    reply = procedure.local("r", "type(text_reply)")
    procedure.body += [
        f"do while (incomplete({reply}))",
        f"  {reply}%status = {call}, {reply}%buffer, {reply}%capacity, {reply}%length)",
        "end do",
        f"call take_text({reply}, {text}, {STATUS})",
    ]


def receive_arrays(procedure: Procedure, method: Method, call: str) -> None:
    """Asks for the length of bytes or columns, and then for them."""
    names = [value.name for value in method.outputs]
    first = method.outputs[0]
    if is_query(method):
        names = [procedure.returns(first.name, f"{scalar_type(first)}, allocatable", "(:)")]
    reply = procedure.local("r", "type(list_reply)")
    procedure.body += [
        f"do while (short({reply}))",
        f"  if (allocated({names[0]})) deallocate ({', '.join(names)})",
        f"  allocate ({', '.join(f'{name}({reply}%capacity)' for name in names)})",
        f"  {reply}%status = {call}, {', '.join(names)}, {reply}%capacity, {reply}%length)",
        "end do",
        f"call check({reply}%status, {STATUS})",
    ]


def receive_bytes(procedure: Procedure, method: Method) -> None:
    """Leaves the asking to `read_bytes`, which takes a function with no inputs."""
    if method.inputs:
        raise GenerationError(f"{method.function}: bytes with inputs need hand-written Fortran")
    name = procedure.returns("bytes", "integer(int8), allocatable", "(:)")
    procedure.body.append(
        f"call check(read_bytes({method.function}, self%handle, {name}), {STATUS})"
    )


def receive_object(procedure: Procedure, method: Method, call: str) -> None:
    """Puts a new handle into a variable that holds none."""
    output = method.outputs[0]
    name = output_name(method, output)
    procedure.body.insert(0, f"if (.not. vacant({name}, {STATUS})) return")
    separator = "" if call.endswith("(") else ", "
    procedure.body.append(f"call check({call}{separator}{name}%handle), {STATUS})")
    if output.base == "cuesim_engine":
        procedure.body.append(f"call add_callbacks({name})")
    if not method.constructs:
        procedure.doc.append("The caller frees it.")


def receive_found(procedure: Procedure, method: Method, call: str) -> None:
    """A search gives the id 0 for nothing. Any real may be an answer, so there it has `default`."""
    output = method.outputs[0]
    name = procedure.returns(output_name(method, output), scalar_type(output))
    if output.base != "double":
        procedure.doc.append("It is 0 if there is none.")
        procedure.body += [f"{name} = 0", f"call check_found({call}, {name}), {STATUS})"]
        return
    procedure.doc.append("With `default`, it is no error that there is none.")
    procedure.dummies["default"] = "real(real64), intent(in), optional"
    status = procedure.local("status", "integer(int32)")
    procedure.body += [
        f"{name} = given(default, 0.0_real64)",
        f"{status} = {call}, {name})",
        f"if (present(default) .and. {status} == CUESIM_ERROR_NOT_FOUND) {status} = CUESIM_OK",
        f"call check({status}, {STATUS})",
    ]


def receive_scalars(procedure: Procedure, method: Method, call: str) -> None:
    """Makes a call with any number of scalar outputs. Each is zero if the call fails."""
    before, after = [], []
    for value in method.outputs:
        actual = name = output_name(method, value)
        if is_query(method):
            actual = name = procedure.returns(name, scalar_type(value))
        if value.kind is Kind.FLAG:
            actual = procedure.local("flag", "integer(int32)")
            after.append(f"{name} = {actual} /= 0")
        elif value.optional:
            actual = procedure.local(f"c_{name}", scalar_type(value))
            after.append(f"if (present({name})) {name} = {actual}")
        # A struct's components are zero by default, which a dummy or a variable gets unasked.
        if value.kind is not Kind.STRUCT:
            before.append(f"{actual} = 0")
        elif is_query(method):
            before.append(f"{actual} = {value.base}()")
        call += f", {actual}"
    if method.waits:
        statement = f"{procedure.returns('done', 'logical')} = met({call}), {STATUS})"
    else:
        statement = f"call check({call}), {STATUS})"
    # These come before any early return.
    procedure.body[:0] = before
    procedure.body += [statement, *after]


def wrap(api: Api, method: Method, name: str, specific: str) -> Procedure:
    """The procedure for anything but a draw.

    Its arguments are the inputs and the outputs that must be given, then those that need not be,
    and last of all any `timeout`.
    """
    procedure = begin(method, name, specific)
    declare_outputs(procedure, method, optional=False)
    declare_inputs(procedure, method, optional=True)
    declare_outputs(procedure, method, optional=True)
    if "timeout" in procedure.dummies:
        procedure.dummies["timeout"] = procedure.dummies.pop("timeout")

    actuals = [] if method.constructs else ["self%handle"]
    actuals += [pass_input(api, procedure, method, value) for value in method.inputs]
    # The call still lacks its outputs and its closing parenthesis.
    call = f"{method.function}({', '.join(actuals)}"
    match method.outputs[0].kind if method.outputs else None:
        case Kind.TEXT:
            receive_text(procedure, call)
        case Kind.BYTES:
            receive_bytes(procedure, method)
        case Kind.ARRAY:
            receive_arrays(procedure, method, call)
        case Kind.OBJECT:
            receive_object(procedure, method, call)
        case _ if method.searches:
            receive_found(procedure, method, call)
        case _:
            receive_scalars(procedure, method, call)
    if procedure.result and any(line.endswith(" return") for line in procedure.body):
        raise GenerationError(f"{method.function}: an optional object needs hand-written Fortran")
    return procedure
