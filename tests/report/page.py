"""Reads the report in a browser, and acts on it.

The page's own scripts are asked only where a row lies and which stretch of time is in view, and
to draw.
"""

import json

from browser import Browser

HOUR, DAY = 3600, 86400
WHITE, INK = [255, 255, 255], [27, 36, 48]
BLUE, SKY, ORANGE = [0, 114, 178], [185, 220, 242], [230, 159, 0]
PURPLE, MINT = [168, 80, 138], [159, 214, 198]


def js(selector: str) -> str:
    """The script for an element."""
    return f"document.querySelector({json.dumps(selector)})"


def text_of(browser: Browser, selector: str) -> str:
    """What an element shows, with single spaces. A hidden one shows nothing."""
    element = js(selector)
    return " ".join(
        browser.value(f"{element}.checkVisibility() ? {element}.innerText : ''").split()
    )


def shows(browser: Browser, selector: str, *parts: str) -> None:
    """Fails unless an element is visible, and has each of these in its text."""
    text = text_of(browser, selector)
    for part in parts:
        assert part in text, f"{selector} shows {text!r}, without {part!r}"


def lies_in_window(browser: Browser, selector: str) -> bool:
    """Whether all of an element is in sight."""
    box = browser.value(f"{js(selector)}.getBoundingClientRect().toJSON()")
    width, height = browser.value("[visualViewport.width, visualViewport.height]")
    return bool(
        0 <= box["left"] < box["right"] <= width and 0 <= box["top"] < box["bottom"] <= height
    )


def painted(browser: Browser) -> list[str]:
    """The texts that one drawing of the chart writes on it."""
    script = """{
        const [pen, texts] = [chart.canvas.getContext("2d"), []];
        pen.fillText = (text) => texts.push(text);
        chart.draw();
        delete pen.fillText;
        chart.draw();
        texts;
    }"""
    return list(browser.value(script))


def spot(browser: Browser, row: str, time: float, depth: float = 12) -> tuple[float, float]:
    """The place in the window of a time, so far below the top of the first row of that name."""
    top = f"chart.topOf(chart.rows.find((row) => row.name === {json.dumps(row)}))"
    canvas = browser.value("chart.canvas.getBoundingClientRect().toJSON()")
    x, y = browser.value(f"[view.x({time}), {top}]")
    return canvas["x"] + x, canvas["y"] + y + depth


def colour(browser: Browser, x: float, y: float) -> list[int]:
    """What is painted at a place in the window."""
    canvas = browser.value("chart.canvas.getBoundingClientRect().toJSON()")
    pixel = f"getImageData({x - canvas['x']}, {y - canvas['y']}, 1, 1).data"
    return list(browser.value(f"[...chart.canvas.getContext('2d').{pixel}]")[:3])


def in_view(browser: Browser) -> tuple[float, float]:
    """The start and the length of the time in view."""
    start, length = browser.value("[view.start, view.end - view.start]")
    return start, length


def point(browser: Browser, place: tuple[float, float], *parts: str) -> None:
    """Moves the mouse there, and expects these in the tooltip."""
    browser.mouse("Moved", *place)
    shows(browser, "#tooltip", *parts)


def type_in(browser: Browser, selector: str, text: str) -> None:
    """Replaces what is in a box."""
    browser.click(selector)
    browser.value("document.activeElement.select()")
    browser.call("Input.insertText", text=text)


def find(browser: Browser, name: str) -> None:
    """Types a name into the search box, and visits the first match."""
    type_in(browser, "#search", name)
    browser.press("Enter")


def follow(browser: Browser, within: str, text: str) -> None:
    """Clicks the first link with this text in an element."""
    links = f"[...{js(within)}.querySelectorAll('a')]"
    browser.value(f"{links}.find((it) => it.text === {json.dumps(text)}).id = 'wanted'")
    browser.click("#wanted")
    browser.value("document.getElementById('wanted')?.removeAttribute('id')")
