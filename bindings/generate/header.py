"""Parses cuesim.h: the small part of C that the API allows itself. It refuses the rest."""

import re
from dataclasses import dataclass, field

NUMBERS = "int32_t", "int64_t", "double"
# Stands for a function pointer's type where the header gives it no name.
CALLBACK = "callback"


class GenerationError(Exception):
    """The header, the table and the hand-written code do not make a whole binding."""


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
    comment: str = ""


@dataclass
class Api:
    """All that the header declares, in its order."""

    constants: dict[str, str] = field(default_factory=dict)
    numbers: dict[str, str] = field(default_factory=lambda: {name: name for name in NUMBERS})
    """Each name for a type of number, and which of `NUMBERS` it stands for."""
    handles: list[str] = field(default_factory=list)
    structs: dict[str, list[Variable]] = field(default_factory=dict)
    callbacks: dict[str, Function] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    """Of each constant, struct and `struct.field` that has one."""

    def is_callback(self, variable: Variable) -> bool:
        """Whether this is a pointer to a function."""
        return variable.base == CALLBACK or variable.base in self.callbacks

    def is_array(self, pointer: Variable) -> bool:
        """Whether a pointer to numbers or structs leads to many of them, and not to one.

        It does if it is written `name[]`, has a plural name, or points to constant numbers.
        """
        plural = pointer.name.endswith("s") and not pointer.name.endswith(("ss", "us"))
        constant_numbers = pointer.const and pointer.base in self.numbers
        return pointer.extent is not None or plural or constant_numbers

    def constant_type(self, name: str) -> str:
        """One of `NUMBERS`, or `char` for text."""
        value = self.constants[name]
        if re.fullmatch(r'"[^"\\]*"', value):
            return "char"
        if re.fullmatch(r"\d+e\d+", value):
            return "double"
        if re.fullmatch(r"-?\d+", value):
            return "int32_t" if abs(int(value)) < 2**31 else "int64_t"
        raise GenerationError(f"{name} is `{value}`, which is neither a plain number nor text")


def parse_variable(text: str) -> Variable:
    """Reads a declaration such as `const double *times`."""
    plain = re.sub(r"\b(const|struct)\b", "", text).strip()
    match = re.fullmatch(r"(\w+)([\s*]+)(\w+)(?:\[(\w*)\])?", plain)
    if not match:
        raise GenerationError(f"cannot read the declaration `{text.strip()}`")
    base, stars, name, extent = match.groups()
    return Variable(name, base, stars.count("*"), text.split()[0] == "const", extent)


def parse_variables(text: str, separator: str) -> list[Variable]:
    """Reads a list of parameters or fields."""
    text = re.sub(r"[\w\s*]+\(\*(\w+)\)\([^()]*\)", rf"{CALLBACK} \1", text)
    parts = (part.strip() for part in text.split(separator))
    return [parse_variable(part) for part in parts if part not in ("", "void")]


def comments_above(declaration: str, code: str) -> dict[str, str]:
    """The comment above each match of a pattern, as one line, by the name that it captures."""
    found = re.findall(r"/\*\*((?:(?!\*/).)*)\*/\s*" + declaration, code, re.DOTALL)
    return {name: " ".join(re.sub(r"\n *\*", " ", text).split()) for text, name in found}


def data_comments(header: str) -> dict[str, str]:
    """The comments of constants, structs and fields."""
    comments = comments_above(r"(?:#define|typedef struct) (\w+)", header)
    for struct, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.DOTALL):
        fields = comments_above(r"[\w *]*?(\w+);", body)
        comments |= {f"{struct}.{name}": text for name, text in fields.items()}
    return comments


def parse(header: str) -> Api:
    """Reads the header."""
    comments, of_data = comments_above(r"[\w *]*?(\w+)\(", header), data_comments(header)
    header = re.sub(r"/\*.*?\*/|//[^\n]*", "", header, flags=re.DOTALL)
    header = re.sub(r"#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    defines = re.findall(r"^#define (CUESIM_\w+) +(\S.*?) *$", header, re.MULTILINE)
    api = Api({name: value.strip("()") for name, value in defines}, comments=of_data)
    header = " ".join(re.sub(r"^#.*", "", header, flags=re.MULTILINE).split())
    for statement in map(str.strip, re.findall(r"((?:[^;{]|\{[^}]*\})+);", header)):
        if match := re.fullmatch(r"typedef struct \w* ?\{(.*)\} (\w+)", statement):
            api.structs[match[2]] = parse_variables(match[1], ";")
        elif match := re.fullmatch(r"typedef struct \w+ (\w+)", statement):
            api.handles.append(match[1])
        elif match := re.fullmatch(r"typedef ([^(]+)\(\*(\w+)\)\((.*)\)", statement):
            result = parse_variable(match[1] + match[2])
            api.callbacks[result.name] = Function(result, parse_variables(match[3], ","))
        elif (match := re.fullmatch(r"typedef (\w+) (\w+)", statement)) and match[1] in api.numbers:
            api.numbers[match[2]] = api.numbers[match[1]]
        elif match := re.fullmatch(r"([^(]+)\((.*)\)", statement):
            result = parse_variable(match[1])
            comment = comments.get(result.name, "")
            api.functions[result.name] = Function(result, parse_variables(match[2], ","), comment)
        else:
            raise GenerationError(f"cannot read `{statement}`")
    return api
