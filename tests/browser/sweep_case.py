"""What the tests of the pages with sliders have in common. TRYST names the program."""

import os
import subprocess
from pathlib import Path

from page_test import BrowserTest

PROGRAMS = Path(os.environ["TRYST"]).resolve().parent
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


class SweepCase(BrowserTest):
    """Every test also checks that the page neither complains nor asks for anything."""

    def setUp(self) -> None:
        super().setUp()
        for name in ("classroom.toml", "message.lua", "swap.lua", "swap.c"):
            self.write(name, (EXAMPLES / "lessons" / name).read_text())

    def tearDown(self) -> None:
        self.assertEqual([text for text in self.browser.complaints()
                          if not text.startswith("request for data:")], [])

    def shell(self, line: str, status: int = 0) -> str:
        """Gives the standard error."""
        path = os.pathsep.join([str(PROGRAMS), os.environ["PATH"]])
        outcome = subprocess.run(["bash", "-ec", line], cwd=self.folder, stdin=subprocess.DEVNULL,
                                 env=os.environ | {"PATH": path}, capture_output=True, text=True,
                                 errors="replace", check=False)
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        return outcome.stderr

    def be_a_phone(self) -> None:
        command = self.browser.driver.execute_cdp_cmd
        command("Emulation.setDeviceMetricsOverride",
                {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": True})
        command("Emulation.setTouchEmulationEnabled", {"enabled": True})
        self.addCleanup(command, "Emulation.clearDeviceMetricsOverride", {})
        self.addCleanup(command, "Emulation.setTouchEmulationEnabled", {"enabled": False})

    def press(self, selector: str, *keys: str) -> None:
        """Only the first key is sent to the element; the rest go wherever the focus then is."""
        self.browser.run("document.querySelector(arguments[0]).focus()", selector)
        for key in keys:
            self.browser.driver.switch_to.active_element.send_keys(key)
            self.browser.settle()

    def verdict(self) -> str:
        return self.browser.text(".verdict b")

    def chart(self) -> str:
        return str(self.browser.run(
            "return [...document.querySelector('.sequence').shadowRoot.querySelectorAll('text')]"
            ".map((each) => each.textContent).join('\\n')"))
