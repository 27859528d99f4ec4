"""Lists what a Fortran program may rely on, a line for each thing, from the modules' source.

It shares nothing with bindings/generate, so that it can catch the generator's mistakes.
"""

import re
from collections.abc import Iterator

PROCEDURE = re.compile(
    r"^ *(?!end )(?P<prefix>.*?)(?P<unit>function|subroutine) (?P<name>\w+)\((?P<dummies>.*?)\)"
    r"(?: result\((?P<result>\w+)\))?.*\n(?P<body>(?s:.*?))^ *end (?P=unit) (?P=name)$",
    re.MULTILINE,
)
TYPE = re.compile(r"^  (type\b[^(\n].*? (\w+))\n((?s:.*?))^  end type", re.MULTILINE)
# The last two arguments of nearly every method, which a line gives by their names alone.
STATUS = "stat: integer(int32) out optional, errmsg: character(*) inout optional"


def statements(source: str) -> str:
    """The source without comments, and with each statement on one line."""
    return re.sub(r" *&\n *", " ", re.sub(r" *!.*", "", source))


def declarations(code: str) -> dict[str, str]:
    """The type, attributes and shape of each name that the code declares."""
    found = {}
    for attributes, names in re.findall(r"^ *(.*) :: (.*)", code, re.MULTILINE):
        attributes = re.sub(r"intent\((\w+)\)", r"\1", attributes).replace(", ", " ")
        for name, shape in re.findall(r"(\w+)(\([^)]*\))?(?: =.*)?", names):
            found[name] = f"{attributes} {shape}".strip()
    return found


class Module:
    """The procedures and named constants of the module `cuesim`."""

    def __init__(self, code: str) -> None:
        self.procedures = {match["name"]: match for match in PROCEDURE.finditer(code)}
        self.constants = dict(re.findall(r"parameter :: (\w+) = (\w+)$", code, re.MULTILINE))

    def default(self, procedure: str, dummy: str) -> str:
        """What stands for an absent argument, here or in a procedure that is passed it.

        It is empty for zero, false and nothing, which the source has many ways to spell.
        """
        body = self.procedures[procedure]["body"]
        if given := re.search(rf"given\({dummy}, (?:real\(|int\()?([-\w.]+)[,)]", body):
            value = re.sub(r"(\.0)?_(int|real)\d+$", "", self.constants.get(given[1]) or given[1])
            return "" if value in ("0", ".false.") else value
        callees = re.findall(rf"(\w+)\((?=[^()]*\b{dummy}\b)", body)
        inherited = (self.default(name, dummy) for name in callees if name in self.procedures)
        return next(filter(None, inherited), "")

    def signature(self, name: str) -> str:
        """A procedure's keywords in order, with their types and defaults, and its result."""
        procedure = self.procedures[name]
        declared = declarations(procedure["body"])
        dummies = []
        for dummy in re.findall(r"\w+", procedure["dummies"]):
            default = " in optional" in declared[dummy] and self.default(name, dummy)
            dummies.append(f"{dummy}: {declared[dummy]}" + (f" = {default}" if default else ""))
        text = f"({', '.join(dummies)})".replace(STATUS, "stat, errmsg")
        if procedure["unit"] == "function":
            in_prefix = re.sub(r"\b(pure|recursive) ", "", procedure["prefix"]).strip()
            text += f" -> {in_prefix or declared[procedure['result'] or name]}"
        return text + " pure" * ("pure " in procedure["prefix"])


def members(module: Module, name: str, body: str) -> Iterator[str]:
    """The public components of a type, and each form of each of its methods."""
    components, _, methods = body.partition("  contains\n")
    if not re.search(r"^ *private$", components, re.MULTILINE):
        for component, declared in declarations(components).items():
            if "private" not in declared:
                yield f"{name}%{component}: {declared}"
    bound = re.findall(r"(?:procedure|generic) :: (\w+)(?: => (.*))?", methods)
    deferred = re.findall(r"procedure\((\w+)\), deferred :: (\w+)", methods)
    for method, specifics in bound + [(method, interface) for interface, method in deferred]:
        for specific in (specifics or method).split(", "):
            yield f"{name}%{method}{module.signature(specific)}"


def facade(source: str) -> Iterator[str]:
    """The module `cuesim`, from a cuesim.f90 that has its included files in place."""
    code = statements(source)
    module = Module(code)
    public = ", ".join(re.findall(r"^  public :: (.*)", code, re.MULTILINE)).split(", ")
    generics = dict(re.findall(r"interface (\w+)\n *module procedure (.*)", code))
    for name in public:
        yield name
        for specific in generics.get(name, name).split(", "):
            if specific in module.procedures:
                yield name + module.signature(specific)
    types = {name: (head, body) for head, name, body in TYPE.findall(code)}
    for name in types.keys() & public:
        head, body = types[name]
        yield from members(module, name, body)
        for parent in re.findall(r"extends\((\w+)\)", head):
            yield from members(module, name, types[parent][1])


def c_module(source: str) -> Iterator[str]:
    """The keywords of cuesim_c.f90. They are the names in C, which the ABI does not hold still."""
    code = statements(source)
    for procedure in PROCEDURE.finditer(code):
        yield f"{procedure['name']}({procedure['dummies']})"
    for _, name, body in TYPE.findall(code):
        yield from (f"{name}%{field}" for field in declarations(body) if field != "reserved")
