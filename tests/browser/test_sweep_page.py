"""The page of a sweep. On the classroom's machine, S KiB take 1 + S us, or 3 + S above 4 KiB."""

import itertools
import math

from selenium.webdriver.common.keys import Keys
from sweep_case import SweepCase

MESSAGE = "tryst sweep message.lua -m classroom.toml -n 2 -p late=0us"
SIZE = "input[name=size]"


class SweepPageTest(SweepCase):
    def show(self, command: str, program: str = "") -> str:
        errors = self.shell(f"{command} --html page.html {program}")
        self.browser.open(self.folder / "page.html")
        self.browser.settle()
        return errors

    def test_keys_move_sliders_and_menus_and_the_run_follows(self) -> None:
        self.show(f"{MESSAGE} --vary size=3KiB..6KiB:+1KiB --with network.latency=1us,1us,1us,2us "
                  "--vary mpi.eager_limit=4KiB,unlimited")
        self.assertEqual(self.verdict(), "4 us")
        self.assertIn("payload 3 KiB", self.chart())
        self.press(SIZE, Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(self.verdict(), "8 us")
        self.assertRegex(self.chart(), r"(?s)RTS.*CTS.*data 5 KiB")
        self.assertRegex(self.browser.text(".reasons"), r"(?s)rank 0: 7 us.*rank 1: 8 us")
        self.press("select[name='mpi.eager_limit']", Keys.DOWN)
        self.assertEqual(self.verdict(), "6 us")
        self.press(SIZE, Keys.END)
        self.assertEqual(self.verdict(), "8 us")
        self.assertIn("6KiB, network.latency = 2us", self.browser.text(".slider"))
        self.assertIn("all with -n 2 -p late=0us", self.browser.text("header"))

    def test_a_finger_redraws_before_it_lifts(self) -> None:
        self.be_a_phone()
        self.show(f"{MESSAGE} --vary size=1KiB,2KiB,8KiB")
        box = self.browser.run("const input = document.querySelector(arguments[0]);"
                               "input.scrollIntoView({ block: 'center' });"
                               "return input.getBoundingClientRect().toJSON()", SIZE)
        verdicts = []
        for kind, part in (("Start", 0.04), ("Move", 0.3), ("Move", 0.5), ("Move", 0.97)):
            self.browser.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {
                "type": f"touch{kind}", "touchPoints": [
                    {"x": box["x"] + part * box["width"], "y": box["y"] + box["height"] / 2}]})
            self.browser.settle()
            verdicts.append(self.verdict())
        self.browser.driver.execute_cdp_cmd("Input.dispatchTouchEvent",
                                            {"type": "touchEnd", "touchPoints": []})
        self.assertEqual(verdicts[:1] + verdicts[2:], ["2 us", "3 us", "11 us"])

    def test_a_program_that_deadlocks_has_its_chart_even_from_the_journal(self) -> None:
        self.shell("tryst-cc -g swap.c -o swap")
        sweep = "tryst sweep -m classroom.toml -n 2 --compute none --vary size=8KiB,4KiB " \
                "--seeds 2 --journal kept"
        for resumed in (False, True):
            errors = self.show(sweep, "-- ./swap {size}")
            self.assertEqual("4 of 4 runs came from kept" in errors, resumed)
            self.assertEqual(self.verdict(), "Deadlock")
            self.assertEqual(self.chart().count("stuck in send"), 2)
            self.assertIn("swap.c:", self.browser.text(".deadlock"))
            self.press(SIZE, Keys.RIGHT, Keys.TAB, Keys.RIGHT)
            self.assertEqual(self.verdict(), "5 us")
            self.assertEqual(self.browser.texts(".slider b"), ["4KiB", "1"])
            self.assertIn("payload 4 KiB", self.chart())

    def test_a_journal_is_not_run_again_for_charts_unless_they_are_asked_for(self) -> None:
        sweep = f"{MESSAGE} --vary size=1KiB,2KiB --journal kept"
        self.shell(sweep)
        self.assertIn("2 of 2 runs came", self.show(sweep))
        self.assertEqual((self.verdict(), self.chart()), ("2 us", ""))
        self.assertIn("--charts all", self.browser.text(".picture .note"))
        self.assertNotIn("runs came", self.show(f"{sweep} --charts all"))
        self.assertIn("2 of 2 runs came", self.show(sweep))
        self.assertIn("payload 1 KiB", self.chart())

    def test_a_chart_follows_the_button_for_the_theme(self) -> None:
        self.show(f"{MESSAGE} --vary size=1KiB,2KiB")
        ground = ("return getComputedStyle(document.querySelector('.sequence').shadowRoot"
                  ".querySelector('.ground')).fill")
        before = self.browser.run(ground)
        self.browser.click("header button")
        self.assertNotEqual(self.browser.run(ground), before)

    def test_a_fallback_is_marked_and_no_dot_hides_another(self) -> None:
        # 8 bytes cannot be cut into a piece for each of four ranks. At 8 KiB the curves cross.
        self.show("tryst sweep allreduce -m classroom.toml -n 4 --set mpi.eager_limit=unlimited "
                  "--vary size=8B,8KiB,64KiB --vary algorithm=ring,recursive_doubling")
        self.assertIn("fastest: size = 8B, algorithm = recursive_doubling\n",
                      self.browser.text("[data-view=summary]"))
        self.assertEqual(len(self.browser.texts(".point.marked")), 1)
        self.assertRegex(self.browser.hover(".point.marked circle"),
                         r"(?s)algorithm = ring.*fell back to recursive_doubling")
        for view in ("points", "run"):
            self.assertIn("fell back", self.browser.text(f"[data-view={view}]"))
        dots = self.browser.run("return [...document.querySelectorAll('.point circle')]"
                                ".map((dot) => dot.getBoundingClientRect()).map((r) => [r.x, r.y])")
        self.assertEqual(len(dots), 6)
        self.assertGreater(min(math.dist(*pair) for pair in itertools.combinations(dots, 2)), 8)
        self.browser.click(".series:last-of-type .point:last-of-type circle")
        self.assertEqual(self.verdict(), "130 us")

    def test_values_that_would_collide_are_spaced_evenly(self) -> None:
        self.be_a_phone()
        self.show("tryst sweep swap.lua -m classroom.toml -n 2 --vary size=8B,4097B,4KiB,1KiB")
        self.assertIn("size (not to scale)", self.browser.texts(".axis-title"))
        middles = dict(self.browser.run(
            "return [...document.querySelectorAll('.plot text')].map((text) => {"
            "const box = text.getBoundingClientRect();"
            "return [text.textContent, box.x + box.width / 2] })"))
        ticks = [middles[size] for size in ("8B", "1KiB", "4KiB", "4097B")]
        for left, right in itertools.pairwise(ticks):
            self.assertAlmostEqual(right - left, (ticks[3] - ticks[0]) / 3, delta=1)
        self.assertAlmostEqual(middles["✕"], middles["4097B"], delta=1)
        self.assertEqual(self.browser.text("[data-view=points]").count("deadlock"), 1)
        self.show(f"{MESSAGE} --vary size=1KiB,2KiB,5KiB")
        self.assertIn("size", self.browser.texts(".axis-title"))

    def test_the_fastest_point_says_what_ran(self) -> None:
        self.show("tryst sweep allreduce -m classroom.toml -n 4 -p algorithm=ring "
                  "--vary size=8,1KiB")
        self.assertIn("fastest: size = 8 (fell back to recursive_doubling)",
                      self.browser.text("[data-view=summary]"))

    def test_a_menu_of_the_plots_keeps_the_focus(self) -> None:
        self.show(f"{MESSAGE} --vary size=1KiB..8KiB --vary network.latency=1us,2us,3us "
                  "--vary mpi.eager_limit=1KiB,2KiB")
        self.press("[data-view=charts] select", Keys.DOWN, Keys.DOWN)
        self.browser.until(lambda: "mpi.eager_limit" in self.browser.texts(".axis-title"))
        self.press("[data-view=charts] select", Keys.TAB, Keys.DOWN, Keys.UP, Keys.DOWN)
        self.assertIn("network.latency = 3us", self.browser.text("[data-view=charts] .legend"))
