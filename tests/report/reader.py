"""Uses the report as a reader does, and checks what it then shows.

Usage: reader.py PAGES_PROGRAM
"""

import math
import subprocess
import sys
import tempfile
from pathlib import Path

import devices
import facts
import physics
import studies
from browser import CONTROL, Browser, chromium
from page import (
    BLUE,
    HOUR,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    WHITE,
    colour,
    find,
    in_view,
    painted,
    point,
    shows,
    spot,
    text_of,
    type_in,
)


def chart_shows_the_plan_against_the_run(browser: Browser) -> None:
    """Bars, margins, windows, outages, loads, levels and series, in paint and on hover."""
    assert colour(browser, *spot(browser, "dish", 1600)) == BLUE
    assert colour(browser, *spot(browser, "dish", 750)) == SKY
    assert colour(browser, *spot(browser, "dish", 3140, 5)) == ORANGE
    assert colour(browser, *spot(browser, "dish", 3900)) == WHITE
    point(browser, spot(browser, "dish", 1600), "lock", "ran as planned", "setup 5 min")
    point(browser, spot(browser, "dish", 300), "Outside windows 00:00:00 to 00:10:00")
    point(browser, spot(browser, "dish", 4500), "Outage 01:10:00 to 01:20:00")
    relay = ("relay", "Planned 00:35:00 to 00:45:00", "Executed 00:43:00 to 00:53:00")
    point(browser, spot(browser, "dish", 3000), *relay)
    point(browser, spot(browser, "dish", 2300, 32), *relay)
    point(browser, spot(browser, "power", 500), "survey", "target Europa")
    point(browser, spot(browser, "power", 3300), "burn", "failed: valve stuck")
    point(browser, spot(browser, "power", 6500), "drift", "running")
    point(browser, spot(browser, "recorder", 3000), "Planned 4 of 64", "Executed 34 of 64")
    point(browser, spot(browser, "recorder", 500), "Planned 34 of 64", "Executed 34 of 64")
    point(browser, spot(browser, "recorder", 7000), "Planned 4 of 64", "Now planned 4 of 64")
    point(browser, spot(browser, "kelvin", 0, 52), "Value 280")
    point(browser, spot(browser, "mode", 4900), "Value 2")
    point(browser, spot(browser, "Warnings", 5100), "01:25:00 too cold")
    point(browser, spot(browser, "Changes", 600), "2 changes", "survey extended", "relay moved")
    browser.mouse("Moved", 5, 5)
    assert browser.value("document.getElementById('tooltip').hidden")


def tables_say_what_went_wrong_and_why(browser: Browser) -> None:
    """The headline figures and the tables."""
    shows(browser, "header", "night pass", "Tasks planned 7 of 8", "Left the plan 4")
    shows(browser, "#unplaced", "marathon infeasible", "dish is never available")
    shows(browser, "#departures", "trim dropped", "burn failed", "survey ran otherwise")
    shows(browser, "#warnings", "trim dropped: burn failed", "01:25:00 too cold 271")
    shows(browser, "#changes", "3 changes", "01:00:00 burn failed: valve stuck")
    shows(browser, "#series", "kelvin 101")


def zoom_keeps_the_time_under_the_pointer(browser: Browser) -> None:
    """By wheel, double click, keys and buttons."""
    whole = in_view(browser)
    x, y = spot(browser, "dish", 3000)
    browser.mouse("Wheel", x, y, deltaX=0, deltaY=-100, modifiers=CONTROL)
    _, wheeled = in_view(browser)
    assert wheeled < 0.8 * whole[1]
    browser.drag(x, y, 0, clicks=2)
    assert math.isclose(in_view(browser)[1], wheeled / 3)
    assert abs(spot(browser, "dish", 3000)[0] - x) < 5
    point(browser, (x + 120, y), "relay")
    browser.click("#zoom-all")
    assert in_view(browser) == whole
    browser.press("+")
    browser.click("#zoom-in")
    assert math.isclose(in_view(browser)[1], whole[1] / 4)
    for _ in range(4):
        browser.click("#zoom-out")
    assert in_view(browser) == (whole[0], 9000 * 1.01 - whole[0]), "it stops at the last window"


def pan_follows_the_pointer_and_stays_in_the_run(browser: Browser) -> None:
    """By dragging and by keys."""
    first, _ = in_view(browser)
    browser.press("+")
    x, y = spot(browser, "dish", 3000)
    browser.drag(x, y, 200)
    assert abs(spot(browser, "dish", 3000)[0] - (x + 200)) < 1
    point(browser, (x + 200, y), "relay")
    for _ in range(10):
        browser.press("ArrowLeft")
    assert in_view(browser)[0] == first


def search_rings_the_task_and_goes_to_the_task(browser: Browser) -> None:
    """In either case, and for a task that was never placed. Its neighbours stay as they were."""
    x, y = spot(browser, "dish", 1600, 2)
    type_in(browser, "#search", "loc")
    assert colour(browser, x, y) == PURPLE
    find(browser, "LOCK")
    shows(browser, "#selection", "lock", "00:15:00 to 00:30:00")
    assert colour(browser, *spot(browser, "dish", 1600)) == BLUE
    assert colour(browser, *spot(browser, "dish", 3140, 5)) == ORANGE
    find(browser, "mara")
    shows(browser, "#selection", "marathon", "infeasible")
    find(browser, "nothing")
    shows(browser, "#matches", "0 found")


def filter_keeps_some_rows_and_their_tasks(browser: Browser) -> None:
    """By parts of names or by a whole one. Going to a task that it hides ends it."""
    type_in(browser, "#filter", "ANTENNA_1, spare")
    shows(browser, "#filtered", "11 of 43 rows")
    names = [text for text in painted(browser) if text.startswith(("antenna", "spare"))]
    assert names == [f"antenna_{n}" for n in range(10, 20)] + ["spare"]
    point(browser, spot(browser, "antenna_12", 40 * HOUR), "track_12")
    shows(browser, "#schedule", "filtered to 10 of 43 tasks", "track_19")
    assert "track_20" not in text_of(browser, "#schedule")
    type_in(browser, "#filter", '"antenna_0", "antenna_02"')
    shows(browser, "#filtered", "1 of 43 rows")
    shows(browser, "#unplaced", "filtered to 2 of 224 tasks", "homeless", "clash")
    find(browser, "track_30")
    assert not text_of(browser, "#filtered")
    shows(browser, "#schedule h2", "Schedule 43 tasks")
    assert colour(browser, *spot(browser, "antenna_30", 105 * HOUR)) == BLUE


def names_stay_text(browser: Browser) -> None:
    """Markup, formulas and quotes read back whole, and make no elements."""
    shows(browser, "h1", "</title><img src=x onerror=alert(1)>")
    for place, name in enumerate(["=1+1", 'a,"b"', "</script>"]):
        point(browser, spot(browser, "<!--<script>", 10 * place + 5), name, "<!--<script>")
    shows(browser, "#unplaced", "<b>&amp;é</b>")
    shows(browser, "#warnings", "<script>alert(1)</script>")
    shows(browser, "#series", "</script> 2", "1.7976931348623157e+308")
    find(browser, "</script>")
    shows(browser, "#selection", "</script>")
    assert browser.value("document.querySelectorAll('img, b, script').length") == 2


def large_run_keeps_every_task_and_both_peaks(browser: Browser) -> None:
    """With 10^4 tasks and 10^6 observations."""
    shows(browser, "header", "10,000 of 10,000")
    shows(browser, "#series", "volts 1,000,000")
    assert browser.value("document.documentElement.outerHTML.length") < 10_000_000
    browser.value("scrollTo(0, document.body.scrollHeight)")
    point(browser, spot(browser, "volts", 12345.7, 10), "03:25:45.7", "Value 99")
    point(browser, spot(browser, "volts", 87654.3, 94), "1d 00:20:54.3", "Value \N{MINUS SIGN}77")
    under_toolbar = browser.value("document.getElementById('toolbar').offsetHeight") + 6
    x, _ = spot(browser, "volts", 87654.3)
    assert colour(browser, x, under_toolbar) == INK, "the axis has scrolled away"
    find(browser, "t9999")
    start, length = in_view(browser)
    assert length < 5000
    point(browser, spot(browser, "r49", start + length / 2), "t9999")


def empty_run_still_has_a_page(browser: Browser) -> None:
    """An engine with no plan and no records."""
    shows(browser, "header", "Run report", "Warnings 0")
    find(browser, "anything")


CHECKS = [
    ("disturbed", chart_shows_the_plan_against_the_run),
    ("disturbed", tables_say_what_went_wrong_and_why),
    ("disturbed", zoom_keeps_the_time_under_the_pointer),
    ("disturbed", pan_follows_the_pointer_and_stays_in_the_run),
    ("disturbed", search_rings_the_task_and_goes_to_the_task),
    ("week", filter_keeps_some_rows_and_their_tasks),
    ("names", names_stay_text),
    ("large", large_run_keeps_every_task_and_both_peaks),
    ("empty", empty_run_still_has_a_page),
    *facts.CHECKS,
    *physics.CHECKS,
    *devices.CHECKS,
    *studies.CHECKS,
]

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as tab:
        subprocess.run(sys.argv[1], cwd=folder, check=True)
        for page, check in CHECKS:
            print(check.__name__, flush=True)
            tab.open(Path(folder, f"{page}.html"))
            check(tab)
