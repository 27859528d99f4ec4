"""Lists what a C++ program may rely on, a line for each declaration, from the headers' source.

A class is listed with all that it inherits, so a method may move between the bases in `detail`.
Parameters lose their names, which no caller can use. Fields are numbered, since braces and
structured bindings go by their order.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

# A parenthesis, a brace, the end of a statement, or an access label.
TOKEN = re.compile(r"[(){};]|\b(?:public|protected|private):")
# The rest of a definition, a friend, a class declared ahead, or a method defined outside its class.
NOTHING_NEW = re.compile(r",|catch |friend |[^(]*\bclass \w+$|[^(]*\b[A-Z]\w*::~?\w+\(")


@dataclass
class Scope:
    """A namespace or a class."""

    name: str
    is_class: bool = False
    hidden: bool = False
    """It is private, or within `detail`."""
    in_public_part: bool = True
    bases: list[str] = field(default_factory=list)
    declarations: list[str] = field(default_factory=list)


def pieces(source: str) -> Iterator[tuple[str, str]]:
    """Each brace, semicolon and label outside parentheses, after the text that leads up to it."""
    code = re.sub(
        r'//.*|^#.*|\[\[\w+\]\]|"(?:\\.|[^"\\\n])+"|\'.\'', "", source, flags=re.MULTILINE
    )
    start = depth = 0
    for token in TOKEN.finditer(code):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 0 and token[0] != ")":
            yield " ".join(code[start : token.start()].split()), token[0]
            start = token.end()


def plain(declaration: str) -> str:
    """A declaration without initialisers of members, names of parameters, and `std::`."""
    declaration = re.sub(r"(\)(?: noexcept)?) : .*", r"\1", declaration)
    head, parenthesis, rest = re.sub(r"\b(inline |std::|detail::)", "", declaration).partition("(")
    return head + parenthesis + re.sub(r"(?<=[\w>&*.]) \w+(?=[,)]| = )", "", rest)


def scopes(source: str) -> Iterator[Scope]:
    """Every namespace and class, with its public declarations. Bodies are skipped."""
    stack = [Scope("")]
    body_depth = 0
    for text, token in pieces(source):
        outer = stack[-1]
        hidden = outer.hidden or not outer.in_public_part
        if body_depth:
            body_depth += {"{": 1, "}": -1}.get(token, 0)
        elif token == "}":
            yield stack.pop()
        elif token.endswith(":"):
            outer.in_public_part = token == "public:"
        elif token == "{" and (match := re.fullmatch(r"namespace (\S+)", text)):
            stack.append(Scope(match[1], hidden=hidden or match[1].endswith("detail")))
        elif token == "{" and (match := re.search(r"(class|struct) (\w+)(<.*>)?( : .*)?$", text)):
            bases = re.findall(r"public (?:\w+::)*(\w+)", match[4] or "")
            stack.append(Scope(match[2], True, hidden, match[1] == "struct", bases))
        else:
            body_depth = int(token == "{")
            if text and outer.in_public_part and not NOTHING_NEW.match(text):
                outer.declarations.append(plain(text))


def public_api(source: str) -> Iterator[str]:
    """The declarations of all the headers, which have their included files in place."""
    found = list(scopes(source))
    classes = {scope.name: scope for scope in found if scope.is_class}

    def with_inherited(scope: Scope) -> Iterator[str]:
        yield from scope.declarations
        for base in filter(classes.__contains__, scope.bases):
            yield from with_inherited(classes[base])

    for scope in filter(lambda scope: not scope.hidden, found):
        yield scope.name
        yield from (f"{scope.name}: base {base}" for base in scope.bases if base not in classes)
        fields = 0
        for declaration in with_inherited(scope):
            if scope.is_class and not re.search(r"\(|^(using|static) ", declaration):
                fields += 1
                declaration = f"field {fields}, {declaration}"
            yield f"{scope.name}: " + re.sub(r"\bSelf\b", scope.name, declaration)
