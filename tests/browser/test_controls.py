"""The keyboard, the mouse and fingers on the pages."""

from page_test import FABRIC, LANES, LINKS, MATRIX, PAIRS, SWAP_ON_A_LINE, PageTest
from selenium.webdriver.common.keys import Keys

LATE = "run late.lua -m hand.toml -n 2"


class Controls(PageTest):
    def focused(self) -> str:
        return str(self.browser.run("return document.activeElement.innerText"))

    def test_keys_zoom_and_move_the_timeline(self) -> None:
        self.show(LATE)
        self.browser.press(LANES, "+", Keys.HOME)
        self.assertEqual(self.times_in_view(), [(0, 8.5)])
        self.browser.press(LANES, Keys.RIGHT)
        self.assertEqual(self.times_in_view(), [(1.7, 10.2)])
        self.browser.press(LANES, "0")
        self.assertEqual(self.times_in_view(), [(0, 17)])

    def test_keys_reach_the_tips_of_a_run(self) -> None:
        self.show(LATE)
        self.browser.press(LANES, "n")
        self.assertIn("RTS (request to send)", self.browser.tip())
        self.browser.press(LANES, "n")
        self.assertIn("send(to 1", self.browser.tip())
        self.browser.press(LANES, Keys.DOWN, Keys.DOWN, Keys.ENTER)
        self.assertIn("compute(5 us)", self.browser.tip())
        self.assertIn("rank 1: 1 pair", self.browser.text("[data-view=pairs]"))
        for canvas, text in ((".navigator", "Mean rank"), (MATRIX, "rank 0 → rank 1"),
                             ("[data-view=queues] canvas", "posted receives"), (FABRIC, "Carries")):
            self.browser.press(canvas, "n")
            self.assertIn(text, self.browser.tip())

    def test_keys_reach_the_tips_of_a_plot(self) -> None:
        self.show("sweep pingpong -m hand.toml -n 2 --vary size=8,64")
        self.browser.press(".plot svg", Keys.RIGHT)
        self.assertIn("size = 8", self.browser.tip())
        self.browser.press(".plot svg", Keys.END)
        self.assertIn("size = 64", self.browser.tip())
        self.browser.press(None, Keys.TAB)
        self.assertEqual(self.browser.tip(), "")

    def test_keys_lead_from_a_link_to_its_pairs_and_back(self) -> None:
        self.show(SWAP_ON_A_LINE)
        self.browser.press(LINKS, Keys.DOWN)
        link = self.browser.texts(LINKS)[1]
        self.assertEqual(self.focused(), link)
        self.browser.press(None, Keys.ENTER)
        pairs = self.browser.texts(PAIRS)
        self.assertEqual((len(pairs), self.focused()), (2, pairs[0]))

        self.browser.press(None, Keys.DOWN, Keys.ENTER)
        self.assertEqual(self.browser.texts(PAIRS), pairs)
        self.assertEqual(self.browser.texts("tr.chosen"), [link, pairs[1]])
        self.browser.press(None, Keys.ESCAPE)
        self.assertEqual(self.browser.texts("tr.chosen"), [link])
        self.browser.press(None, Keys.ESCAPE)
        self.assertEqual((self.browser.texts(PAIRS), self.focused()), ([], link))

        self.browser.click(LINKS)
        self.browser.press(None, Keys.TAB, Keys.TAB)
        self.assertEqual(self.focused(), self.browser.texts(PAIRS)[0])

    def test_the_wheel_and_a_finger_scroll_the_page(self) -> None:
        self.show(LATE)
        for canvas in (LANES, FABRIC):
            for source in ("mouse", "touch"):
                with self.subTest(canvas=canvas, source=source):
                    before = self.browser.pixels(canvas)
                    self.assertGreater(self.browser.scroll_over(canvas, source), 0)
                    self.assertEqual(self.browser.pixels(canvas), before)

    def test_two_fingers_zoom(self) -> None:
        self.show(LATE)
        self.browser.spread_fingers(LANES, 0.1, 0.2)
        (start, end), = self.times_in_view()
        self.assertAlmostEqual(end - start, 8.5, places=1)

    def test_a_click_that_slips_is_a_click(self) -> None:
        self.show(LATE)
        self.browser.drag(".navigator", 0.5, 0.502)
        self.assertEqual(self.times_in_view(), [(0, 17)])
        self.browser.drag(LANES, 0.2, 0.202, 0.1)
        self.assertIn("rank 0: 1 pair", self.browser.text("[data-view=pairs]"))

        self.browser.drag(".navigator", 0.5, 1)
        (start, end), = self.times_in_view()
        self.assertEqual((round(start), end), (8, 17))
        self.browser.drag(LANES, 0.2, 0.4, 0.8)
        self.assertIn("rank 0: 1 pair", self.browser.text("[data-view=pairs]"))
