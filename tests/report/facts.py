"""What the report says is true and exact: values, dates, changes, windows, pins and names."""

from browser import CONTROL, Browser
from page import (
    BLUE,
    DAY,
    HOUR,
    INK,
    MINT,
    WHITE,
    colour,
    follow,
    in_view,
    js,
    lies_in_window,
    painted,
    point,
    shows,
    spot,
    text_of,
)


def state_is_the_one_that_holds(browser: Browser) -> None:
    """Not the nearest, and none before the first."""
    point(browser, spot(browser, "valve", 7000), "Value 0", "Recorded 00:33:20")
    point(browser, spot(browser, "valve", 9000, 46), "Value 1")
    browser.mouse("Moved", *spot(browser, "valve", 1000))
    assert not text_of(browser, "#tooltip")


def values_are_exact(browser: Browser) -> None:
    """No digit is lost, and a large epoch adds none."""
    point(browser, spot(browser, "grid", 9000), "23 h 59 min 59 s", "2234568")
    point(browser, spot(browser, "grid", 40000.2, 32), "11:06:40.1 to 11:06:40.3 0.2 s")
    x, y = spot(browser, "Load of shared resources", 9000, 60)
    point(browser, (x, y), "Executed 2234568 of 3000000")
    point(browser, spot(browser, "pascals", 20000.1), "Time 05:33:20.1 Value 101325.01")
    shows(browser, "#series", "pascals 3 101324.99 101325.01 101325.001333", "101325.004")
    shows(browser, "header", "23 h 59 min 59.2 s")


def changes_are_the_engines_and_series_the_hosts(browser: Browser) -> None:
    """Eight replans are eight changes, and a host's state with one value is no change."""
    changes = text_of(browser, "#changes")
    assert changes.count("0 s replanned ") == 8, changes
    shows(
        browser, "#changes", "replanned 2", "replanned 0", "B ended early", "F dropped by the host"
    )
    shows(browser, "#changes", "G added", "C extended to 75 s", "D moved to run from 75 s to 125 s")
    shows(browser, "#changes", "B placed to run from 0 s to 5 s", "D fails at 90 s")
    shows(browser, "#changes", "s is out from 90 s to 100 s", "s is out from 200 s on")
    shows(browser, "#departures", "20 s to 75 s extended to 75 s")
    assert "heater" not in changes
    assert browser.value(
        "[...document.querySelectorAll('#series td.name')].map((it) => it.innerText)"
    ) == ["A heater", "replanned"]


def dated_run_speaks_in_dates(browser: Browser) -> None:
    """On the axis, whose ticks are round in UTC whatever the reader's zone, and in every text."""
    shows(browser, "#subtitle", "2028-02-26 10:30:00", "horizon is 2028-03-04 10:30:00", "UTC")
    assert {"Time (UTC)", "Tue 2028-02-29", "Wed 2028-03-01", "12:00"} <= set(painted(browser))
    x, y = spot(browser, "antenna_20", 13.5 * HOUR)
    assert colour(browser, round(x), y) != WHITE, "midnight has no line"
    point(
        browser, spot(browser, "antenna_01", 5 * HOUR), "2028-02-26 13:30:00 to 2028-02-27 09:30:00"
    )
    shows(
        browser, "#changes", "2028-02-26 20:30:00 track_03 extended to 2028-02-27 15:31:30.5: wind"
    )
    shows(browser, "#schedule", "2028-02-29 06:00:00.25 2028-02-29 12:00:00.25 6 h burn")
    shows(browser, "#unplaced", "held by track_01 in 2028-02-26 14:30:00 to 2028-02-26 16:30:00")
    browser.press("+", "+")
    assert "Wed 2028-03-01 · day 061" in painted(browser)
    browser.press(*"-----")
    assert "March 2028" in painted(browser)


def pins_the_horizon_and_empty_windows_show(browser: Browser) -> None:
    """A pin that is not kept is marked too, and having no window is not having all the time."""
    pinned = 2 * DAY + 19.5 * HOUR
    x, y = spot(browser, "antenna_02", pinned)
    assert colour(browser, round(x), y) == INK
    point(browser, spot(browser, "Pins", pinned), "burn", "Pinned 2028-02-29 06:00:00.25 Asks")
    point(browser, spot(browser, "Pins", pinned + HOUR), "clash", "07:00:00 not kept")
    shows(browser, "#legend", "Pinned", "Past the horizon")
    x, y = spot(browser, "antenna_02", 7 * DAY)
    assert colour(browser, round(x), y) != WHITE
    assert colour(browser, round(x) - 3, y) == WHITE
    follow(browser, "#unplaced", "clash")
    start, length = in_view(browser)
    assert start < pinned + HOUR < start + length < start + DAY
    browser.press("0")
    browser.value("scrollTo(0, 600)")
    point(browser, spot(browser, "spare", DAY), "Outside windows 2028-02-26 10:30:00 on")
    browser.click("#unplaced .more")
    follow(browser, "#unplaced", "homeless")
    shows(browser, "#selection", "Windows none, so it can never run")


def unplaced_task_leads_to_its_windows_and_its_rivals(browser: Browser) -> None:
    """Even to a window that is long after the last event."""
    browser.click("#unplaced .more")
    follow(browser, "#unplaced", "held")
    shows(browser, "#selection", "Windows any time")
    follow(browser, "#selection", "late")
    shows(browser, "#selection", "Windows 2028-03-27 10:30:00 to 2028-03-28 10:30:00")
    start, length = in_view(browser)
    assert start < 30 * DAY < 31 * DAY < start + length < start + 2 * DAY
    red, green, _ = colour(browser, *spot(browser, "antenna_40", 30.4 * DAY))
    assert green > red + 10, "its window is not painted"
    follow(browser, "#unplaced", "rival_001")
    follow(browser, "#selection", "track_01")
    shows(browser, "#selection strong", "track_01")
    assert colour(browser, *spot(browser, "antenna_01", 20 * HOUR)) == BLUE


def long_names_wrap_or_lose_their_middle(browser: Browser) -> None:
    """The table keeps its other columns, and rows whose names differ at the end look different."""
    labels = [text for text in painted(browser) if "…" in text]
    assert [label[-2:] for label in labels] == ["x1", "x2"], labels
    shows(browser, "#unplaced", "x" * 200)
    assert lies_in_window(browser, "#unplaced td:last-child")
    assert browser.value(f"{js('#unplaced td:last-child')}.offsetWidth") > 500
    follow(browser, "#unplaced", "x" * 200)
    assert lies_in_window(browser, "#selection")


def thinned_stretch_is_a_band(browser: Browser) -> None:
    """Beside a spike of one value there is no ramp: all the stretch has its whole range."""
    browser.value("scrollTo(0, 1000)")
    for _ in range(20):
        x, y = spot(browser, "volts", 12345.7)
        browser.mouse("Wheel", x, y, deltaX=0, deltaY=-100, modifiers=CONTROL)
    assert in_view(browser)[1] < 60
    point(browser, spot(browser, "volts", 12345.7, 10), "Value 99", "Thinned", "to 99 in 03:25:4")
    browser.mouse("Moved", 5, 5)
    x, y = spot(browser, "volts", 12345.7, 0)
    for side in (-8, 8):
        assert [colour(browser, x + side, y + depth) for depth in (18, 30, 45)] == [MINT] * 3


CHECKS = [
    ("exact", state_is_the_one_that_holds),
    ("exact", values_are_exact),
    ("replanned", changes_are_the_engines_and_series_the_hosts),
    ("week", dated_run_speaks_in_dates),
    ("week", pins_the_horizon_and_empty_windows_show),
    ("week", unplaced_task_leads_to_its_windows_and_its_rivals),
    ("long", long_names_wrap_or_lose_their_middle),
    ("large", thinned_stretch_is_a_band),
]
