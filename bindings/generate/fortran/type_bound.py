"""The lists that bind procedures to their types.

They also bind the hand-written procedures of facade/SUBJECT.inc: one named TYPE_METHOD whose first
argument is `self` is a method, and one named TYPE_METHOD_FORM is a specific of a generic method.
"""

import re
from collections import Counter, defaultdict
from pathlib import Path

from ..layout import wrapped
from ..table import Subject

# The endings that tell apart the hand-written specifics of a generic.
FORMS = "plain|object|default|other|bytes|values"


def hand_written_methods(path: Path, owner: str) -> list[tuple[str, str]]:
    """The method and the name of each procedure of this type in a hand-written file."""
    code = path.read_text(encoding="utf-8") if path.exists() else ""
    pattern = rf"^  [^!\n]*(?:function|subroutine) ({owner}_(\w+?)(?:_(?:{FORMS}))*)\(self\b"
    found = re.findall(pattern, code, re.MULTILINE)
    forms = Counter(stem for _, stem in found)
    return [(stem if forms[stem] > 1 else name[len(owner) + 1 :], name) for name, stem in found]


def bindings(subject: Subject, methods: list[tuple[str, str]]) -> list[str]:
    """The lines of a type's definition that bind these methods, in alphabetical order."""
    specifics = defaultdict(list)
    for method, name in methods:
        specifics[method].append(name)
    lines = [f"! {subject.title}."]
    for method, names in sorted(specifics.items()):
        listed = ", ".join(names)
        if len(names) == 1:
            lines.append(f"procedure :: {method} => {listed}")
        else:
            lines += [f"generic :: {method} => {listed}", f"procedure, private :: {listed}"]
    return [part for line in lines for part in wrapped(f"    {line}", " &")]
