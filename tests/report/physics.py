"""The report shows what takes time: sloping levels, measurements, capacities, slews and states."""

import math
import re

from browser import SHIFT, Browser
from page import (
    INK,
    PURPLE,
    WHITE,
    colour,
    find,
    follow,
    in_view,
    painted,
    point,
    shows,
    spot,
    text_of,
)

GREEN, VERMILION = [0, 133, 99], [184, 73, 0]
MINUS, TIMES = "\N{MINUS SIGN}", "\N{MULTIPLICATION SIGN}"


def on_plot(browser: Browser, row: str, time: float, value: float) -> tuple[float, float]:
    """The place in the window of a value at a time, in the last row of that name."""
    found = f"chart.rows.findLast((row) => row.name === '{row}')"
    x, y = browser.value(f"[view.x({time}), {found}.y(chart.topOf({found}))({value})]")
    canvas = browser.value("chart.canvas.getBoundingClientRect().toJSON()")
    return round(canvas["x"] + x), canvas["y"] + round(y)


def level_slopes_between_its_corners(browser: Browser) -> None:
    """In paint and on hover, and still when the corners are far out of view."""
    browser.mouse("Moved", *on_plot(browser, "battery", 400, 81))
    card = re.search(r"00:06:(\d\d) .* Executed (\S+) of 100", text_of(browser, "#tooltip"))
    assert card
    assert math.isclose(float(card[2]), 81 - 0.035 * (int(card[1]) - 40))
    browser.mouse("Moved", 5, 5)
    for zoom in (1, 1e6):
        browser.value(f"chart.zoom({zoom}, 401)")
        time = 401 + in_view(browser)[1] / 400
        above, below = (colour(browser, *on_plot(browser, "battery", time, it)) for it in (85, 76))
        assert above == WHITE, above
        assert below[2] > below[0] + 20, "the level is not filled"
    assert colour(browser, *on_plot(browser, "battery", 401, 40)) == VERMILION
    assert "floor 40, capacity 100" in painted(browser)


def measurements_are_points_and_their_effects_are_listed(browser: Browser) -> None:
    """They lie on their store's row, and have none of their own."""
    x, y = on_plot(browser, "battery", 1000, 65)
    assert min(sum(colour(browser, x + 2, y + down)) for down in (-1, 0)) < 400, "it has no ring"
    point(browser, (x + 3, y), "Planned 70 of 100 Executed 65 of 100 Measured 65 at 00:16:40")
    assert "Observations" not in painted(browser)
    shows(browser, "#legend", "Floor", "Measured")
    shows(browser, "#departures", "last", "battery was measured at 65: gauge")
    shows(
        browser,
        "#changes",
        "00:16:40 battery was measured at 65: gauge 00:33:20",
        "amended: charger",
    )


def span_out_of_range_is_marked_and_listed(browser: Browser) -> None:
    """From the measurement until the level climbs back over the floor."""
    span = "00:33:20 to 00:36:40 below its floor of 40, down to 30"
    assert colour(browser, *spot(browser, "battery", 2110, 165)) == VERMILION
    assert colour(browser, *spot(browser, "battery", 2230, 165)) == WHITE
    point(browser, spot(browser, "battery", 2100), "Measured 30 at", f"Out of range {span}")
    shows(browser, "header", "Out of range 1 store")
    shows(browser, "#excursions", f"battery {span}")
    follow(browser, "#excursions", "00:33:20 to 00:36:40")
    assert in_view(browser) == (1800, 600)


def load_is_drawn_under_its_varying_capacity(browser: Browser) -> None:
    """Use is a share of what there was at each time: 200 of 10,000."""
    point(browser, on_plot(browser, "crew", 1300, 1), "Executed 1 of 2")
    point(browser, on_plot(browser, "crew", 2500, 1), "Executed 0 of 4")
    x, y = on_plot(browser, "crew", 1730, 2)
    assert min(sum(colour(browser, x, y + down)) for down in (-1, 0)) < sum(INK) + 350
    point(browser, (60, spot(browser, "crew", 0)[1]), "Capacity 2 to 4", "about 2% of")


def slews_and_transitions_lead_up_to_their_tasks(browser: Browser) -> None:
    """Each has a look and a card of its own, for the keyboard too."""
    assert GREEN in [colour(browser, *spot(browser, "arm", 1030, depth)) for depth in range(3, 21)]
    assert PURPLE in [colour(browser, *spot(browser, "arm", 150, depth)) for depth in (11, 12)]
    slew = "Slew of arm From (3, 4), after first To (15, 20), for second Takes 3 min 40 s"
    point(browser, spot(browser, "arm", 1030), slew, "with 20 s to settle", "Done by 00:20:00")
    point(browser, spot(browser, "arm", 1150, 7), "Transition of arm From hot", "To warm")
    point(browser, spot(browser, "arm", 150), "From <i>cold, its initial state", "1 min 40 s")
    browser.mouse("Moved", *spot(browser, "arm", 900))
    assert not text_of(browser, "#tooltip")
    shows(browser, "#legend", "Slew", "Transition")
    find(browser, "first")
    browser.press("ArrowRight", modifiers=SHIFT)
    shows(browser, "#tooltip", slew)


def card_gives_a_tasks_physics(browser: Browser) -> None:
    """Its own, and that of the option that it runs under."""
    find(browser, "first")
    shows(
        browser,
        "#selection",
        "Due 00:08:20 loses 0.1/h if late",
        "Holds arm in hot Position arm from (0, 0) to (3, 4)",
        f"Flows battery {MINUS}1.5/min",
        "second starts 1 min to 15 min after this ends",
        "this starts at least 30 s before second starts",
    )
    follow(browser, "#selection", "second")
    shows(
        browser,
        "#selection",
        f"Priority 8 {TIMES} 0.5 for its option",
        "arm in warm Position arm at (15, 20)",
        "Slew 3 min 40 s for arm, from (3, 4) to (15, 20)",
        "Transition 1 min 40 s for arm, from hot to warm",
        f"Changes battery {MINUS}1",
    )


CHECKS = [
    ("physics", level_slopes_between_its_corners),
    ("physics", measurements_are_points_and_their_effects_are_listed),
    ("physics", span_out_of_range_is_marked_and_listed),
    ("physics", load_is_drawn_under_its_varying_capacity),
    ("physics", slews_and_transitions_lead_up_to_their_tasks),
    ("physics", card_gives_a_tasks_physics),
]
