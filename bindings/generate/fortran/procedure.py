"""A Fortran procedure as data, and its source."""

from dataclasses import dataclass, field
from itertools import groupby

from ..layout import WIDTH, comment, indented, wrapped

STATUS = "stat, errmsg"


@dataclass
class Procedure:
    """A type-bound procedure, while it is being put together."""

    method: str
    name: str
    doc: list[str]
    recursive: bool = False
    dummies: dict[str, str] = field(default_factory=dict)
    """Each name before `stat`, with `(:)` if it is an array, and its type and attributes."""
    result: tuple[str, str] | None = None
    """The same for a function's result."""
    variables: dict[str, str] = field(default_factory=dict)
    body: list[str] = field(default_factory=list)

    def unused(self, name: str) -> str:
        """A name for a variable, that no other has."""
        taken = [*self.dummies, *self.variables, *(self.result or ())]
        return self.unused(f"the_{name}") if name in map(bare, taken) else name

    def local(self, name: str, declaration: str) -> str:
        """Declares a variable, and gives its name."""
        name = self.unused(name)
        self.variables[name] = declaration
        return name

    def returns(self, name: str, declaration: str, shape: str = "") -> str:
        """Makes this a function, and gives the name of its result."""
        name = self.unused(name)
        self.result = name + shape, declaration
        return name

    def lines(self) -> list[str]:
        """Its source, as it stands in the module."""
        unit = "function" if self.result else "subroutine"
        head = f"{unit} {self.name}({', '.join(map(bare, self.dummies))}, {STATUS})"
        declared = [
            *self.dummies.items(),
            ("stat", "integer(int32), intent(out), optional"),
            ("errmsg", "character(*), intent(inout), optional"),
        ]
        ending = ""
        if self.result:
            ending = f" result({bare(self.result[0])})"
            if "allocatable" in self.result[1]:
                declared.append(self.result)
            else:
                head = f"{self.result[1]} {head}"
        opening = wrapped(f"  {'recursive ' * self.recursive}{head}", " &")
        if len(opening[-1] + ending) > WIDTH:
            opening[-1] += " &"
            opening.append("   ")
        opening[-1] += ending
        declarations = [
            f"{declaration} :: {', '.join(name for name, _ in alike)}"
            for group in (declared, self.variables.items())
            for declaration, alike in groupby(group, key=lambda item: item[1])
        ]
        return [
            *indented(comment("!>", *self.doc)),
            *opening,
            *(part for line in declarations + self.body for part in wrapped(f"    {line}", " &")),
            f"  end {unit} {self.name}",
        ]


def bare(name: str) -> str:
    """A declared name without its shape."""
    return name.partition("(")[0]
