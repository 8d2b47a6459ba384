"""What holds for every page."""

import re

from page_test import HOSTILE, LANES, LATE_RECEIVE, MACHINE, PageTest

BROKEN_WORDS = r"""
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const broken = [];
    while (texts.nextNode()) {
      if (!texts.currentNode.parentElement.closest("header, main")) continue;
      for (const word of texts.currentNode.data.matchAll(/\w+/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
      }
    }
    return broken;"""
CUT_LABELS = """
    const labels = [...document.querySelectorAll(".plot text")];
    const boxes = labels.map((label) => label.getBoundingClientRect());
    return labels.filter((label, i) => {
      const [own, plot] = [boxes[i], label.closest("svg").getBoundingClientRect()];
      const covers = (other) => other !== own && own.left < other.right && other.left < own.right
        && Math.abs(own.top - other.top) < 8;
      return label.textContent.includes("…") || own.left < plot.left || own.right > plot.right
        || boxes.some(covers);
    }).map((label) => label.textContent);"""


class EveryPage(PageTest):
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

    def test_a_tip_fits_a_phone(self) -> None:
        self.enterContext(self.browser.at_width(390))
        self.show("run late.lua -m hand.toml -n 2")
        self.assertIn("Waiting for packets to travel", self.browser.hover(LANES, 0.85, 0.08))
        box = self.browser.run("return document.querySelector('.tooltip').getBoundingClientRect()")
        self.assertGreaterEqual(box["left"], 0)
        self.assertLessEqual(box["right"], 390)
        self.assertLess(box["height"], 250)

    def test_every_page_fits_a_phone(self) -> None:
        self.write("measured.csv", "pattern,algorithm,ranks,ppn,size,time_s\n" + "".join(
            f"allreduce,recursive_doubling,2,1,{size},1e-5\n" for size in (100000, 1000000)))
        self.enterContext(self.browser.at_width(390))
        for command in ("run late.lua -n 2 --versus=--seed=1", "tolerance late.lua -n 2",
                        "sweep pingpong -n 2 --vary size=8,64 --vary iterations=1,2",
                        "validate --from measured.csv"):
            with self.subTest(command):
                self.show(command + " -m hand.toml")
                self.assertEqual(self.browser.run(BROKEN_WORDS), [])
                self.assertEqual(self.browser.run(CUT_LABELS), [])
                self.assertLessEqual(self.browser.run("return document.body.scrollWidth"), 390)
        names = " ".join(self.browser.texts(".case .name"))
        self.assertIn("size=100000 ", names)
        self.assertIn("size=1000000 ", names)
