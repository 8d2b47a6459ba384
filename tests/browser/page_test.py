"""What the tests of Tryst's pages share. TRYST names the program."""

import atexit
import functools
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from browser import Browser

# A byte takes 1 ns and a packet 1 us more. Up to 1,000 bytes go eagerly.
MACHINE = """format = 1
network = { latency = "1us", injection_bandwidth = "1GB/s", link_bandwidth = "1GB/s" }
mpi = { eager_limit = 1000, long_protocol = "put" }
"""
# The RTS lies unread until 5 us, the CTS is back at 6 us, and the data has arrived at 17 us.
LATE_RECEIVE = "if rank == 0 then send(1, 10000) else compute('5us') recv(0, 10000) end"
HOSTILE = "<img src=x onerror=alert(1)>'\"&amp;<!--<script>"

# On a line of four switches, ranks 0 and 1 swap with 2 and 3 over the link between 1 and 2.
SWAP_ON_A_LINE = ("run swap.lua -m hand.toml -n 4 --set topology.kind=torus --set topology.dims=4 "
                  "--set topology.unwrapped=0 --set network.model=flow")

LANES = "[data-view=timeline] .lanes canvas"
FABRIC = "[data-view=fabric] canvas"
MATRIX = "[data-view=matrix] canvas"
LINKS = "[data-view=hot-links] tbody tr"
PAIRS = "[data-view=pairs] tbody tr"


@functools.cache
def shared_browser() -> Browser:
    browser = Browser()
    atexit.register(browser.close)
    return browser


class BrowserTest(unittest.TestCase):
    """A test with the browser, and an empty folder of its own."""

    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = shared_browser()

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_bytes(text.encode())


class PageTest(BrowserTest):
    """Every test also checks that the page neither complains nor asks for anything."""

    def setUp(self) -> None:
        super().setUp()
        self.write("hand.toml", MACHINE)
        self.write("late.lua", LATE_RECEIVE)
        self.write("swap.lua", "local peer = (rank + 2) % 4 sendrecv(peer, 900, peer, 900)")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.complaints(), [])

    def tryst(self, command: str, *more: str, status: int = 0) -> str:
        outcome = subprocess.run(
            [os.environ["TRYST"], *command.split(), *more],
            cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        return outcome.stdout

    def make(self, command: str, *more: str, status: int = 0) -> Path:
        self.tryst(command, *more, "--html", "page.html", status=status)
        return self.folder / "page.html"

    def show(self, command: str, *more: str, status: int = 0) -> None:
        self.browser.open(self.make(command, *more, status=status))

    def times_in_view(self) -> list[tuple[float, float]]:
        """For each run, in microseconds."""
        scale = {"s": 1e6, "ms": 1e3, "us": 1.0, "ns": 1e-3, "ps": 1e-6}
        ranges = [text.split() for text in self.browser.texts("[data-view=timeline] output")]
        return [(float(a) * scale[unit_a], float(b) * scale[unit_b])
                for a, unit_a, _, b, unit_b in ranges]

    def assert_only_text(self) -> None:
        self.assertIn(HOSTILE, self.browser.text("header") + self.browser.text("main"))
        self.assertEqual(self.browser.texts("img"), [])
        self.assertEqual(len(self.browser.texts("script")), 3)
