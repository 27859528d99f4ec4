"""The report of a study."""

import json
import re

from browser import Browser, Json
from page import shows, text_of

MARKUP = "</td><script>alert(1)</script><img src=x>"


def each(browser: Browser, selector: str, expression: str) -> Json:
    """What an expression in `it` comes to, for each element that matches."""
    elements = f"document.querySelectorAll({json.dumps(selector)})"
    return browser.value(f"[...{elements}].map((it) => {expression})")


def boxes(browser: Browser, selector: str) -> Json:
    """Where those elements are."""
    return each(browser, selector, "it.getBoundingClientRect().toJSON()")


def paired_intervals_are_told_and_drawn(browser: Browser) -> None:
    """The second point is 2 lower than the first, and the third is like it."""
    shows(browser, "header", "3 design points", "Replications 600", "Succeeded 590", "Failed 10")
    table = "#result-1 .differences"
    shows(browser, table, "99% interval")
    row = text_of(browser, f"{table} tbody tr")
    found = re.fullmatch(r"shortest first 200 (\S+) (\S+) to (\S+) \S+ lower", row)
    assert found, row
    assert -2.6 < float(found[2]) < -2 < float(found[3]) < -1.4
    shows(browser, f"{table} tbody tr + tr", " 190 ", "not told apart")
    zero = boxes(browser, f"{table} .zero")[0]["x"]
    lower, alike = boxes(browser, f"{table} line:not(.zero)")
    assert lower["right"] < alike["left"] < zero < alike["right"]


def histograms_hold_every_value(browser: Browser) -> None:
    """A quarter of the blocks have a late job."""
    bars = "#result-2 .means tbody tr:first-child rect"
    assert each(browser, bars, "it.textContent") == ["0: 150 of 200", "1: 50 of 200"]
    none, one = boxes(browser, bars)
    assert abs(none["height"] / one["height"] - 3) < 0.2
    titles = each(browser, "#result-1 .means tbody tr:last-child rect", "it.textContent")
    assert sum(int(title.split()[-3]) for title in titles) == 190


def failures_are_listed_and_names_stay_text(browser: Browser) -> None:
    """The names of points and results, and the causes of failures."""
    shows(browser, "#failures", f"60 {MARKUP}", f"the lathe broke {MARKUP}")
    shows(browser, "#result-3", f"rare {MARKUP}", "none from one value", "Not recorded")
    assert each(browser, "script, img", "1") == []


def study_fits_a_phone(browser: Browser) -> None:
    """Nothing is wider than the screen, and the figures are still there."""
    browser.reopen(390, 800)
    assert browser.value("document.documentElement.scrollWidth") == 390
    assert all(box["right"] <= 390 for box in boxes(browser, "td"))
    assert all(box["width"] > 300 for box in boxes(browser, "svg"))


def unfinished_study_of_one_point_says_so(browser: Browser) -> None:
    """It has nothing to compare."""
    shows(browser, "header", "Pending 150")
    shows(browser, "#result-1", "flow time", "95% interval")
    assert each(browser, ".differences, #failures", "1") == []


def study_that_has_not_run_still_has_a_page(browser: Browser) -> None:
    """With no results."""
    shows(browser, "main", "No successful replication")


CHECKS = [
    ("study", paired_intervals_are_told_and_drawn),
    ("study", histograms_hold_every_value),
    ("study", failures_are_listed_and_names_stay_text),
    ("study", study_fits_a_phone),
    ("one_point", unfinished_study_of_one_point_says_so),
    ("unrun", study_that_has_not_run_still_has_a_page),
]
