"""Lays out code and comments, in any language."""

import re
import textwrap
from collections.abc import Iterable

from .table import Default

WIDTH = 100
# Parentheses stay on one line if they hold no more characters than this,
SHORT_GROUP = 32
# or stand within this many others.
DEEP_GROUP = 2


def spelled(default: Default) -> str:
    """A default as C++ or a comment writes it."""
    return str(default).lower() if isinstance(default, bool) else str(default) or '""'


def indented(lines: Iterable[str]) -> list[str]:
    """One level further in."""
    return [f"  {line}" if line else "" for line in lines]


def paragraphs(blocks: Iterable[list[str]]) -> list[str]:
    """The blocks, with an empty line between each and the next."""
    return [line for block in blocks for line in ["", *block]][1:]


def comment(marker: str, *sentences: str) -> list[str]:
    """A comment that still fits when it is indented once. Quoted code is not broken."""
    text = " ".join(filter(None, sentences))
    text = re.sub("`[^`]*`", lambda code: code[0].replace(" ", "\0"), text)
    lines = textwrap.wrap(text, WIDTH - len(f"  {marker} "), break_on_hyphens=False)
    return [f"{marker} {line}".replace("\0", " ") for line in lines]


def breakable_pieces(line: str) -> list[str]:
    """Splits a line after each comma that may end a line. `stat, errmsg` stay together."""
    opened: list[int] = []
    commas: list[int] = []
    for place, character in enumerate(line):
        if character == "(":
            opened.append(place)
        elif character == ")":
            start = opened.pop()
            if place - start <= SHORT_GROUP or len(opened) >= DEEP_GROUP:
                commas = [comma for comma in commas if comma < start]
        elif character == "," and not line.startswith(", errmsg", place):
            commas.append(place)
    ends = [comma + 1 for comma in commas]
    return [line[start:end] for start, end in zip([0, *ends], [*ends, None], strict=True)]


def wrapped(line: str, continuation: str = "") -> list[str]:
    """Breaks a long line of code, and aligns each part with the parenthesis that encloses it."""
    if len(line) <= WIDTH:
        return [line]
    lines = [""]
    columns = [len(line) - len(line.lstrip()) + 4]
    pieces = breakable_pieces(line)
    for count, piece in enumerate(pieces, 1):
        room = WIDTH if count == len(pieces) else WIDTH - len(continuation)
        if lines[-1] and len(lines[-1] + piece) > room:
            lines[-1] += continuation
            lines.append(" " * columns[-1])
            piece = piece.lstrip()
        for character in piece:
            lines[-1] += character
            if character == "(":
                columns.append(len(lines[-1]))
            elif character == ")":
                columns.pop()
    return lines
