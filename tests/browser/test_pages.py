"""Tryst's pages, used in a browser as a person would. TRYST names the program."""

import os
import re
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

LANES = "[data-view=timeline] .lanes canvas"
FABRIC = "[data-view=fabric] canvas"
MATRIX = "[data-view=matrix] canvas"
PAIRS = "[data-view=pairs] tbody tr"


class PageTest(unittest.TestCase):
    """Every test also checks that the page neither complains nor asks for anything."""

    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("hand.toml", MACHINE)
        self.write("late.lua", LATE_RECEIVE)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.complaints(), [])

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def make(self, command: str, *more: str, status: int = 0) -> Path:
        outcome = subprocess.run(
            [os.environ["TRYST"], *command.split(), *more, "--html", "page.html"],
            cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(outcome.returncode, status, outcome.stderr)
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

    def test_the_summary_says_how_far_to_trust_it(self) -> None:
        self.show("run late.lua -m hand.toml -n 2")
        self.assertIn("Trust: unchecked", self.browser.text("[data-view=summary]"))
        self.write("checked.toml", MACHINE + "[trust]\n"
                   'checks = [["pingpong", 9, 2, 1, "3%", "8%"]]\n'
                   f"unexplained = ['''ring: {HOSTILE}''']\n")
        for command in ("run late.lua -n 2", "sweep pingpong --vary ranks=2,8"):
            self.show(command + " -m checked.toml")
            self.assertIn("Trust: median error 3.0%, worst 8.0%",
                          self.browser.text("[data-view=summary]"))
            self.assert_only_text()

    def test_hovering_tells_of_calls_waits_and_packets(self) -> None:
        self.show("run late.lua -m hand.toml -n 2")
        self.assertRegex(self.browser.hover(LANES, 0.2, 0.1),
                         r"(?s)rank 0.*send\(to 1, .*late\.lua:1.*late receiver\s+5 us, from 0 s")
        tips = "".join(self.browser.hover(LANES, 0.66, y / 40) for y in range(15, 22))
        self.assertRegex(tips, r"(?s)data: rank 0 → rank 1.*Sent\s+6 us.*Arrives\s+17 us")
        self.assertRegex(self.browser.hover(MATRIX, 0.2, 0.35), r"(?s)rank 0 → rank 1.*9\.766 KiB")

    def test_two_runs_zoom_and_move_together(self) -> None:
        self.show("run late.lua -m hand.toml -n 2 --versus", "--set mpi.eager_limit=1MiB")
        self.assertRegex(self.browser.text("[data-view=summary]"), r"(?s)17 us.*11 us.*1\.55×")
        self.assertEqual(self.times_in_view(), [(0, 17), (0, 17)])
        before = self.browser.pixels(LANES)

        self.browser.zoom_in(LANES)
        self.browser.until(lambda: self.times_in_view()[0] != (0, 17))
        (start, end), second = self.times_in_view()
        self.assertEqual((start, end), second)
        self.assertAlmostEqual(end - start, 8.5, places=2)
        self.browser.until(lambda: self.browser.pixels(LANES) != before)

        self.browser.drag(LANES, 0.5, 0.4)
        moved_start, moved_end = self.times_in_view()[1]
        self.assertGreater(moved_start, start)
        self.assertAlmostEqual(moved_end - moved_start, 8.5, places=2)

    def test_a_hot_link_shows_its_pairs_and_their_routes(self) -> None:
        # On a line of four, both messages take the link from 1 to 2.
        self.write("shift.lua",
                   "if rank < 2 then send(rank + 2, 1024) else recv(rank - 2, 1024) end")
        self.show("run shift.lua -m hand.toml -n 4 --set topology.kind=torus "
                  "--set topology.dims=4 --set topology.unwrapped=0 --set network.model=flow")
        self.assertRegex(self.browser.texts("[data-view=hot-links] tbody tr")[0],
                         r"switch \(1\) → switch \(2\)\s+2 KiB")
        before = {view: self.browser.pixels(view) for view in (FABRIC, MATRIX)}

        self.browser.click("[data-view=hot-links] tbody tr")
        self.assertEqual(self.browser.texts(PAIRS),
                         ["0 → 2\t1 KiB\t(0) → (1) → (2)", "1 → 3\t1 KiB\t(1) → (2) → (3)"])
        for view, pixels in before.items():
            self.assertNotEqual(self.browser.pixels(view), pixels)

        self.browser.click(LANES, 0.01, 0.05)
        self.assertEqual(self.browser.texts(PAIRS), ["0 → 2\t1 KiB\t(0) → (1) → (2)"])
        self.assertIn("Rank 0.", self.browser.text("[data-view=queues]"))

    def test_a_link_can_be_chosen_in_the_picture(self) -> None:
        # The two nodes of a star are on its left and its right.
        self.show("run late.lua -m hand.toml -n 2")
        self.assertRegex(self.browser.hover(FABRIC, 0.08, 0.4), r"node 0 → switch")
        self.browser.click(FABRIC, 0.08, 0.4)
        self.assertRegex(self.browser.text(PAIRS), r"^0 → 1\t9\.766 KiB")

    def test_it_follows_the_theme_and_can_be_switched(self) -> None:
        def is_dark() -> bool:
            ground = self.browser.run("return getComputedStyle(document.body).backgroundColor")
            return int(re.findall(r"\d+", ground)[0]) < 128

        self.browser.prefer("dark")
        self.show("run halo -m dragonfly -n 16 -p iterations=1")
        self.assertTrue(is_dark())
        dark_lanes = self.browser.pixels(LANES)
        self.browser.click("header button")
        self.assertFalse(is_dark())
        self.assertNotEqual(self.browser.pixels(LANES), dark_lanes)

    def test_a_deadlock_shows_what_is_stuck(self) -> None:
        self.write("swap.lua", "send(1 - rank, 2048) recv(1 - rank, 2048)")
        self.show("run swap.lua -m hand.toml -n 2", status=3)
        self.assertIn("2 of 2 ranks cannot go on", self.browser.text("[data-view=summary]"))
        self.assertRegex(self.browser.hover(LANES, 0.9, 0.08), r"Stuck in\s+send\(to 1, 2 KiB\)")

    def test_a_dead_rank_is_marked(self) -> None:
        self.write("work.lua", "try(function() compute('9us') end)")
        self.write("fatal.toml", MACHINE + "failures.kill = ['rank 0 at 2us']")
        self.show("run work.lua -m fatal.toml -n 2")
        self.assertRegex(self.browser.hover(LANES, 0.9, 0.08), r"Died at\s+2 .s")

    def test_a_run_in_which_nothing_happens(self) -> None:
        self.write("idle.lua", "")
        self.show("run idle.lua -m torus -n 1")
        self.assertIn("No payload crossed the network", self.browser.text("main"))

    def test_a_large_run_is_aggregated_and_small_enough(self) -> None:
        page = self.make("run halo -m torus -n 4096")
        self.assertLess(page.stat().st_size, 10_000_000)
        self.browser.open(page)
        self.assertIn("the mean of 32 ranks", self.browser.text("[data-view=all-ranks]"))
        self.assertIn("sums 32 senders", self.browser.text("[data-view=matrix]"))
        self.assertRegex(self.browser.text("[data-view=timeline]"), r"ranks 0-\d+ of 4,096")
        self.assertIn("ranks 0–31", self.browser.hover("[data-view=all-ranks] canvas", 0.5, 0.003))

    def test_names_of_scripts_hosts_and_switches_stay_text(self) -> None:
        host = f"'''</script>{HOSTILE}'''"
        self.write(f"{HOSTILE}.lua", LATE_RECEIVE)
        self.write("named.toml", MACHINE + f"""[topology]
            kind = "graph"
            hosts = [{host}, "b"]
            switches = ["<b>s</b>"]
            links = [[{host}, "<b>s</b>"], ["b", "<b>s</b>"]]""")
        self.show("run -m named.toml -n 2", f"{HOSTILE}.lua")
        self.browser.click("[data-view=hot-links] tbody tr")
        self.assertIn(f"</script>{HOSTILE} → <b>s</b>", self.browser.text("[data-view=pairs]"))
        self.assertIn(f"</script>{HOSTILE}", self.browser.hover(LANES, 0.2, 0.1))
        self.assert_only_text()

    def test_the_name_of_a_trace_stays_text(self) -> None:
        self.write(f"{HOSTILE}.goal", "num_ranks 1\nrank 0 {\nl1: calc 100\n}\n")
        self.show("run -m hand.toml", f"{HOSTILE}.goal")
        self.assert_only_text()

    def test_a_sweep_has_curves_intervals_and_marked_failures(self) -> None:
        self.write(f"{HOSTILE}.lua", """
            local work = param("work", "1us")
            assert(param("kind", "good") == "good" or work < 3e-6, "</script><img src=x>")
            compute(work * (1 + math.random()))""")
        self.show("sweep -n 1 --vary work=1us,2us,4us --vary kind=good,bad --seeds 3",
                  f"{HOSTILE}.lua")
        self.assertEqual(len(self.browser.texts(".curve")), 2)
        self.assertEqual(len(self.browser.texts(".error-bar")), 5)
        self.assertRegex(self.browser.hover(".point circle"),
                         r"(?s)work = 1us.*Mean time\s+1\.\d+ us.*95% interval.*Seeds\s+3")
        self.assertIn("</script><img src=x>", self.browser.hover(".failure"))
        self.assert_only_text()

    def test_measured_stands_against_predicted_with_its_noise(self) -> None:
        # A payload of 1,000 bytes takes 2 us.
        self.write("measured.csv", "pattern,algorithm,ranks,ppn,size,time_s\n" + "".join(
            f"bcast,binomial,2,1,1000,{time}e-6\n" for time in (2.4, 2.5, 2.6)))
        self.write(f"{HOSTILE}.toml", MACHINE)
        self.show("validate --from measured.csv -m", f"{HOSTILE}.toml")
        self.assertRegex(self.browser.hover("[data-view=scatter] .case circle"),
                         r"(?s)Measured\s+2\.5 us.*Noise\s+2\.4\d* us to 2\.\d+ us.*"
                         r"Predicted\s+2 us.*−20\.0%")
        self.assertEqual(len(self.browser.texts(".case.lit")), 2)
        self.assert_only_text()

    def test_a_calibration_shows_its_cases_and_values(self) -> None:
        self.write("latency.txt", "# OSU MPI Latency Test v5.9\n# Size          Latency (us)\n"
                   + "".join(f"{4 ** n} {2 + 4 ** n / 1000:.2f}\n" for n in range(11)))
        self.show("calibrate --from latency.txt -m hand.toml -o fitted.toml")
        self.assertEqual(len(self.browser.texts("[data-view=errors] .case")), 11)
        self.assertIn("network.latency", self.browser.text("[data-view=values]"))

    def test_sites_are_listed_for_a_region(self) -> None:
        self.write("part.lua",
                   f"compute('1ms') region([[{HOSTILE}]], function()\n{LATE_RECEIVE} end)")
        self.show("run part.lua -m hand.toml -n 2 --region", HOSTILE)
        self.assertRegex(self.browser.text("[data-view=sites]"), r"MPI_Send\s+part\.lua:2\s+1\s")
        self.assertGreater(self.times_in_view()[0][0], 900)
        self.assert_only_text()

    def test_tolerance_marks_its_limits_on_the_curves(self) -> None:
        self.write(f"{HOSTILE}.lua", "compute('99us') sendrecv(1 - rank, 0, 1 - rank, 0)")
        self.show("tolerance -m hand.toml -n 2", f"{HOSTILE}.lua")
        self.assertIn("5% at 5 us", self.browser.text("[data-view=latency]"))
        self.assertEqual(len(self.browser.texts(".limit")), 3)
        self.assertIn("No such change", self.browser.text("[data-view=bandwidth]"))
        self.assert_only_text()
