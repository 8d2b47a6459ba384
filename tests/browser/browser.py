"""Headless Chromium, for Tryst's pages. As a program, it prints how long a page takes to draw."""

import contextlib
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

Value = TypeVar("Value")

CONTROL_KEY = 2
QUIET_FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
               "--disable-background-networking", "--disable-component-update",
               "--disable-dev-shm-usage"]


class Browser:
    """One window. Positions within an element are fractions of its width and height."""

    def __init__(self) -> None:
        options: Any = Options()
        for flag in QUIET_FLAGS + ["--window-size=1400,1000"]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        service = Service(shutil.which("chromedriver") or "chromedriver")
        self.driver: Any = WebDriver(service=service, options=options)

    def close(self) -> None:
        self.driver.quit()

    def open(self, page: Path) -> float:
        """Gives the seconds from the start of loading until every view was drawn."""
        self.driver.get(page.resolve().as_uri())
        self.until(lambda: bool(self.run("return document.body.dataset.drawnMs")))
        return float(self.run("return document.body.dataset.drawnMs")) / 1000

    def run(self, script: str, *arguments: object) -> Any:
        return self.driver.execute_script(script, *arguments)

    def until(self, condition: Callable[[], Value]) -> Value:
        wait: Any = WebDriverWait(self.driver, timeout=60, poll_frequency=0.02)
        value: Value = wait.until(lambda _: condition())
        return value

    def settle(self) -> None:
        """Waits until what has changed is drawn."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def texts(self, selector: str) -> list[str]:
        return list(self.run("return [...document.querySelectorAll(arguments[0])]"
                             ".map((each) => each.innerText || each.textContent)", selector))

    def text(self, selector: str) -> str:
        return "\n".join(self.texts(selector))

    def pixels(self, selector: str) -> str:
        return str(self.run("return document.querySelector(arguments[0]).toDataURL()", selector))

    def prefer(self, scheme: str) -> None:
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def hover(self, selector: str, x: float = 0.5, y: float = 0.5) -> str:
        """Gives the tip that appears, if any."""
        self._mouse("mouseMoved", self._point(selector, x, y))
        return self.tip()

    def tip(self) -> str:
        return self.text(".tooltip:not([hidden])")

    def tip_titles(self, selector: str, left: float = 0.1, right: float = 0.9) -> set[str]:
        """Those of all tips in an upright band of a canvas."""
        return set(self.run("""
            const [selector, left, right] = arguments;
            const canvas = document.querySelector(selector);
            const { x, y, width, height } = canvas.getBoundingClientRect();
            const titles = [];
            for (let clientX = x + left * width; clientX <= x + right * width; clientX += 120) {
              for (let clientY = y; clientY < y + height; clientY += 6) {
                canvas.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY }));
                titles.push(document.querySelector(".tooltip:not([hidden]) b")?.textContent);
              }
            }
            return titles.filter(Boolean);""", selector, left, right))

    def press(self, selector: str | None, *keys: str) -> None:
        """On that element, or else wherever the focus is."""
        if selector:
            self.run("document.querySelector(arguments[0]).focus()", selector)
        actions: Any = ActionChains
        actions(self.driver).send_keys(*keys).perform()
        self.settle()

    def click(self, selector: str, x: float = 0.5, y: float = 0.5) -> None:
        self.drag(selector, x, x, y)

    def drag(self, selector: str, start: float, end: float, y: float = 0.5) -> None:
        first, last = self._point(selector, start, y), self._point(selector, end, y)
        self._mouse("mousePressed", first, button="left", clickCount=1)
        if last != first:
            self._mouse("mouseMoved", last, button="left", buttons=1)
        self._mouse("mouseReleased", last, button="left", clickCount=1)

    def zoom_in(self, selector: str, x: float = 0.5, y: float = 0.5) -> None:
        self._mouse("mouseWheel", self._point(selector, x, y), deltaX=0, deltaY=-100,
                    modifiers=CONTROL_KEY)

    def scroll_over(self, selector: str, source: str) -> float:
        """With the "mouse" wheel or by "touch". Gives how far the page has moved."""
        self.run("document.querySelector(arguments[0]).scrollIntoView({ block: 'end' })", selector)
        before = self.run("return scrollY")
        point = self._point(selector, 0.5, 0.5)
        if source == "mouse":
            self._mouse("mouseWheel", point, deltaX=0, deltaY=60)
        else:
            self._touch([[dict(point, y=point["y"] - up)] for up in (0, 30, 60)])
        self.until(lambda: bool(self.run("return scrollY") != before))
        return float(self.run("return scrollY") - before)

    def spread_fingers(self, selector: str, first: float, last: float) -> None:
        """From one distance beside the middle to another."""
        self._touch([[self._point(selector, 0.5 + side * apart, 0.5) for side in (-1, 1)]
                     for apart in (first, last)])

    @contextlib.contextmanager
    def at_width(self, pixels: int) -> Iterator[None]:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": pixels, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        try:
            yield
        finally:
            self.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def complaints(self) -> list[str]:
        """Console messages and requests for anything but a page, since the last call."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        requests = [event["params"] for event in events
                    if event["method"] == "Network.requestWillBeSent"]
        return ([entry["message"] for entry in self.driver.get_log("browser")]
                + [f"request for {request['request']['url']}" for request in requests
                   if request["documentURL"].startswith("file:")
                   and request["request"]["url"] not in (request["documentURL"], "data:,")])

    def _point(self, selector: str, x: float, y: float) -> dict[str, float]:
        box = self.run("const target = document.querySelector(arguments[0]);"
                       "target.scrollIntoView({ block: 'nearest' });"
                       "return target.getBoundingClientRect().toJSON()", selector)
        return {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}

    def _touch(self, moments: list[list[dict[str, float]]]) -> None:
        """Each moment has the point of each finger."""
        kinds = ["touchStart"] + ["touchMove"] * (len(moments) - 1) + ["touchEnd"]
        for kind, points in zip(kinds, moments + [[]]):
            self.driver.execute_cdp_cmd("Input.dispatchTouchEvent",
                                        {"type": kind, "touchPoints": points})
            self.settle()

    def _mouse(self, kind: str, point: dict[str, float], **details: object) -> None:
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", dict(details, type=kind, **point))
        self.settle()


if __name__ == "__main__":
    browser = Browser()
    try:
        print(browser.open(Path(sys.argv[1])))
    finally:
        browser.close()
