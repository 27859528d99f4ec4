"""Drives headless Chromium through its DevTools pipe, with a real mouse, keyboard and fingers."""

import base64
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

Json: TypeAlias = Any

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
CONTROL, SHIFT = 2, 8
# The browser acts on these itself only if it is told their codes.
KEY_CODES = {"Tab": 9, "Enter": 13}
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Browser:
    """One tab. An error in its page, or a request for anything but the page, fails the test."""

    def __init__(self, commands: IO[bytes], answers: IO[bytes]) -> None:
        self.commands, self.answers = commands, answers
        self.unread = b""
        self.session: dict[str, str] = {}
        self.url = ""
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Runtime", "Page", "Network", "Log"):
            self.call(f"{domain}.enable")
        # Far from UTC, so that a date in the reader's own zone would show.
        self.call("Emulation.setTimezoneOverride", timezoneId="Pacific/Chatham")

    def receive(self) -> Json:
        """The next message from the browser."""
        while b"\0" not in self.unread:
            self.unread += self.answers.read(1 << 20) or sys.exit("Chromium has gone")
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method, details = message.get("method"), message.get("params")
        if method in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening") or (
            method == "Log.entryAdded" and details["entry"]["level"] == "error"
        ):
            sys.exit(f"the page went wrong: {details}")
        if method == "Network.requestWillBeSent" and details["request"]["url"] != self.url:
            sys.exit(f"the page asked for {details['request']['url']}")
        return message

    def call(self, method: str, **parameters: object) -> Json:
        """Sends a command of the DevTools protocol, and waits for its result."""
        command = {"id": 1, "method": method, "params": parameters, **self.session}
        self.commands.write(json.dumps(command).encode() + b"\0")
        while "id" not in (message := self.receive()):
            pass
        return message["result"] if "result" in message else sys.exit(f"{method}: {message}")

    def open(self, page: Path) -> None:
        """Loads a page on a desktop."""
        self.url = page.resolve().as_uri()
        self.reopen(1400, 900)

    def reopen(self, width: int, height: int, scale: float = 1) -> None:
        """Loads it afresh, in a light window of this size. One under 500 px wide is a phone's."""
        is_phone = width < 500
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": is_phone}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.call("Emulation.setTouchEmulationEnabled", enabled=is_phone, maxTouchPoints=2)
        self.prefer("light")
        self.call("Page.navigate", url="about:blank")
        self.call("Page.navigate", url=self.url)
        self.value("document.readyState === 'complete' || new Promise((done) => (onload = done))")

    def prefer(self, scheme: str) -> None:
        """Sets the system's theme: light or dark."""
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.call("Emulation.setEmulatedMedia", features=[feature])

    def value(self, script: str) -> Json:
        """What a script comes to, once the page has drawn what it has to."""
        for expression in (TWO_FRAMES, script):
            result = self.call(
                "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True
            )
            if "exceptionDetails" in result:
                sys.exit(f"{script}: {result['result']}")
        return result["result"].get("value")

    def mouse(self, action: str, x: float, y: float, **details: object) -> None:
        """`action` is Moved, Pressed, Released or Wheel."""
        self.call("Input.dispatchMouseEvent", type=f"mouse{action}", x=x, y=y, **details)

    def drag(self, x: float, y: float, distance: float, clicks: int = 1) -> None:
        """Presses the button, moves sideways and lets go. With no distance, that is a click."""
        self.mouse("Pressed", x, y, button="left", clickCount=clicks)
        self.mouse("Moved", x + distance, y, button="left")
        self.mouse("Released", x + distance, y, button="left", clickCount=clicks)

    def click(self, selector: str) -> None:
        """Scrolls to an element and clicks it."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.value(f"{element}.scrollIntoView({{ block: 'nearest' }})")
        box = self.value(f"{element}.getClientRects()[0].toJSON()")
        self.drag(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, 0)

    def press(self, *keys: str, modifiers: int = 0) -> None:
        """Presses each key and lets go."""
        for key in keys:
            details = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = {"text": key} if len(key) == 1 else {}
            send = "Input.dispatchKeyEvent"
            self.call(send, type="keyDown", modifiers=modifiers, **details, **text)
            self.call(send, type="keyUp", modifiers=modifiers, **details)

    def touch(self, *frames: list[tuple[float, float]]) -> None:
        """Puts fingers down at the first places, moves them through the others, and lifts them."""
        actions = ["Start"] + ["Move"] * (len(frames) - 1) + ["End"]
        for action, places in zip(actions, [*frames, []], strict=True):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
            self.call("Input.dispatchTouchEvent", type=f"touch{action}", touchPoints=points)

    def pdf(self) -> bytes:
        """The page, printed on A4 with the browser's other settings left alone."""
        self.value("0")
        paper = {"paperWidth": 8.27, "paperHeight": 11.69}
        return base64.b64decode(self.call("Page.printToPDF", **paper)["data"])

    def picture(self) -> bytes:
        """The window, as PNG."""
        self.value("0")
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])


@contextmanager
def chromium() -> Iterator[Browser]:
    """A browser with a new profile."""
    program = shutil.which("chromium") or sys.exit("chromium is not on the PATH")
    # The sandbox refuses to start as root.
    flags = FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Chromium reads commands from descriptor 3, and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        command = [*shell, program, *flags, f"--user-data-dir={profile}"]
        pipe = subprocess.PIPE
        # It ends when the pipes close.
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as process:
            assert process.stdin
            assert process.stdout
            yield Browser(process.stdin, process.stdout)
