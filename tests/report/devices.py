"""The report on paper, on a phone, in the dark, and without a mouse."""

import math
import re
import subprocess
from collections import Counter

from browser import SHIFT, Browser
from page import (
    BLUE,
    WHITE,
    colour,
    find,
    in_view,
    lies_in_window,
    painted,
    point,
    shows,
    spot,
    text_of,
    type_in,
)

DARK_PAPER, DARK_BLUE = [23, 28, 35], [86, 180, 233]


def poppler(pdf: bytes, *command: str) -> bytes:
    """What one of Poppler's tools makes of a PDF."""
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout


def printed_pages(browser: Browser) -> list[str]:
    """The text of each page of A4, in lines."""
    return poppler(browser.pdf(), "pdftotext", "-layout", "-", "-").decode().split("\f")[:-1]


def firsts(pattern: str, pages: list[str]) -> list[str]:
    """What matches at the beginning of a line."""
    return re.findall(rf"^ *({pattern})\b", "\n".join(pages), re.MULTILINE)


def print_has_every_row(browser: Browser) -> None:
    """Whatever is scrolled away, folded or not yet shown, under an axis, and with no controls."""
    find(browser, "track_01")
    browser.press("0")
    browser.drag(*spot(browser, "Tasks by resource, and its use", 0), 0)
    assert "antenna_01" not in painted(browser)
    pages = printed_pages(browser)
    assert firsts(r"antenna_\d+", pages) == [f"antenna_{n:02}" for n in range(1, 43)]
    assert firsts(r"rival_\d+", pages) == [f"rival_{n:03}" for n in range(1, 221)]
    assert len(firsts(r"2028\S+ \S+ +2028\S+ .* ran", pages)) == 43
    assert firsts("Schedule|Unplaced tasks", pages) == ["Schedule", "Unplaced tasks"]
    for page in pages:
        assert "a week" in page
        assert "Wed 2028-03-01" in page or not firsts(r"antenna_\d+", [page])
    for control in ("Find a task", "Whole run", "Show more", "Drag", "Asks for 20 h", "show only"):
        assert control not in " ".join(" ".join(pages).split())
    assert "rival_220" not in text_of(browser, "#unplaced"), "the screen is not as it was"


def print_of_a_part_says_so(browser: Browser) -> None:
    """The filter and the zoom choose the rows and the time."""
    find(browser, "burn")
    type_in(browser, "#filter", "antenna_02, antenna_20")
    pages = printed_pages(browser)
    assert firsts(r"antenna_\d+", pages) == ["antenna_02", "antenna_20"]
    assert re.findall(r"(\w+) +ran as planned", "".join(pages)) == ["track_20", "burn"]
    assert "to 2 of 43 rows" in pages[0]
    assert "show only 2028-02-28 18:00" in pages[0]


def dark_theme_follows_the_system_but_not_onto_paper(browser: Browser) -> None:
    """The chart changes with the rest, while the page is open."""
    bar, gap = spot(browser, "dish", 1600), spot(browser, "dish", 3900)
    browser.prefer("dark")
    assert [colour(browser, *place) for place in (bar, gap)] == [DARK_BLUE, DARK_PAPER]
    assert browser.value("getComputedStyle(document.body).color") == "rgb(228, 233, 240)"
    dots = poppler(browser.pdf(), "pdftoppm", "-r", "50", "-l", "1", "-").split(b"\n", 3)[3]
    colours: Counter[tuple[int, ...]] = Counter(zip(dots[::3], dots[1::3], dots[2::3], strict=True))
    assert colours[255, 255, 255] > 0.7 * colours.total()
    assert colours[tuple(BLUE)] > 100
    assert colours[tuple(DARK_BLUE)] + colours[tuple(DARK_PAPER)] < 10
    assert colour(browser, *gap) == DARK_PAPER
    browser.prefer("light")
    assert [colour(browser, *place) for place in (bar, gap)] == [BLUE, WHITE]


def phone_reaches_everything(browser: Browser) -> None:
    """At 390 px nothing sticks out to the side, and the axis still has its dates."""
    browser.reopen(390, 844)
    outside = """[...document.querySelectorAll("body *")].filter((it) => {
        const { left, right } = it.getBoundingClientRect();
        return left < 0 || right > 390;
    }).map((it) => it.outerHTML.slice(0, 80))"""
    assert browser.value(outside) == []
    assert browser.value("document.documentElement.scrollWidth") == 390
    if "UTC" in text_of(browser, "#subtitle"):
        assert {"March 2028", "Mon 28"} <= set(painted(browser))


def fingers_read_pan_and_zoom(browser: Browser) -> None:
    """A tap's card stays, and is all in sight. A pinch keeps the times under both fingers."""
    browser.reopen(390, 844)
    browser.touch([spot(browser, "recorder", 3000)])
    shows(browser, "#tooltip", "Executed 34 of 64")
    assert lies_in_window(browser, "#tooltip")
    browser.touch([spot(browser, "dish", 1400)])
    shows(browser, "#selection", "lock", "Windows any time")
    assert lies_in_window(browser, "#selection")
    _, whole = in_view(browser)
    (left, y), (right, _) = spot(browser, "dish", 3000), spot(browser, "dish", 4500)
    browser.touch(*([(left - by, y), (right + by, y)] for by in range(0, 51, 10)))
    assert math.isclose(whole / in_view(browser)[1], 1 + 100 / (right - left), rel_tol=0.01)
    assert abs(spot(browser, "dish", 3000)[0] - (left - 50)) < 2
    assert browser.value("visualViewport.scale") == 1
    browser.touch(*([(left + by, y)] for by in range(0, 61, 20)))
    assert abs(spot(browser, "dish", 3000)[0] - (left + 10)) < 2


def keys_go_to_the_chart_after_a_search(browser: Browser) -> None:
    """They zoom, step to a neighbour and visit the next match, and no old tooltip stays."""
    point(browser, spot(browser, "dish", 1600), "lock")
    browser.press("/", "r", "Enter")
    shows(browser, "#selection strong", "survey")
    assert not text_of(browser, "#tooltip")
    _, before = in_view(browser)
    browser.press("+")
    assert math.isclose(in_view(browser)[1], before / 2)
    assert browser.value("document.getElementById('search').value") == "r"
    browser.press("Enter")
    shows(browser, "#selection strong", "relay")
    browser.press("ArrowRight", modifiers=SHIFT)
    shows(browser, "#tooltip", "Outage 01:10:00 to 01:20:00")


def keys_do_all_that_the_mouse_does(browser: Browser) -> None:
    """Point at each kind of row, choose, follow a card's link, fold and filter."""
    browser.press("f", "Enter", "ArrowDown", "Home")
    shows(browser, "#tooltip", "survey extended to 00:28:00")
    browser.press("ArrowDown", "End")
    shows(browser, "#tooltip", "too cold")
    browser.press("ArrowDown", "Enter")
    assert "dish" not in painted(browser)
    browser.press("Enter", "ArrowDown")
    shows(browser, "#tooltip", "dish Capacity 1")
    browser.press("ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", modifiers=SHIFT)
    shows(browser, "#tooltip strong", "trim")
    browser.press("Enter", "Tab", "Tab", "Enter")
    shows(browser, "#selection strong", "burn")
    browser.press("Escape")
    assert not text_of(browser, "#selection")
    browser.press("0", *["ArrowDown"] * 4, "Home")
    shows(browser, "#tooltip", "recorder Time 00:00:00", "Executed 34 of 64")
    browser.press("ArrowDown", "ArrowDown", "Home")
    shows(browser, "#tooltip", "kelvin Time 00:00:00 Value 280")
    browser.press(*["ArrowDown"] * 5, "End")
    shows(browser, "#tooltip", "mode Time 01:20:00 Value 2")
    assert lies_in_window(browser, "#tooltip")
    browser.press("f", *"kel", "Enter")
    shows(browser, "#filtered", "1 of")


CHECKS = [
    ("week", print_has_every_row),
    ("week", print_of_a_part_says_so),
    ("disturbed", dark_theme_follows_the_system_but_not_onto_paper),
    *((page, phone_reaches_everything) for page in ("week", "disturbed", "long")),
    ("disturbed", fingers_read_pan_and_zoom),
    ("disturbed", keys_go_to_the_chart_after_a_search),
    ("disturbed", keys_do_all_that_the_mouse_does),
]
