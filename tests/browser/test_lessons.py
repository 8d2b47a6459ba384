"""The lessons' pages as the build has made them, and `tryst lessons` on a lecturer's own text."""

import random
import re
import shutil
import subprocess
import unittest

from sweep_case import EXAMPLES, PROGRAMS, SweepCase

BUILT = PROGRAMS.parent / "share/tryst/lessons"
SOURCES = EXAMPLES.parent / "docs/lessons"

SLIDERS = """## Try it

```sh sliders size=2KiB
tryst sweep message.lua -m classroom.toml -n 2 -p late=0us --vary size=1KiB,2KiB --html a.html
```
"""
FOLLOW_LINKS = """return [...document.querySelectorAll("a[href^='#sliders']")].map((link) => {
  link.click();
  return [link.textContent, document.querySelector(".verdict b").textContent];
})"""
CUT_CHARTS = """return [...document.querySelectorAll("a[href^='#sliders']")].filter((link) => {
  link.click();
  const chart = document.querySelector(".sequence");
  return chart.scrollWidth > chart.clientWidth;
}).map((link) => link.title)"""
FONT_SIZES = """return [...document.querySelectorAll("article > p, article > p > a")]
  .map((each) => getComputedStyle(each).fontSize)"""


@unittest.skipUnless(BUILT.is_dir(), "this build has no lessons")
class LessonsTest(SweepCase):
    def test_each_lesson_fits_a_phone_and_shows_the_times_that_its_text_works_out(self) -> None:
        self.be_a_phone()
        self.browser.open(BUILT / "index.html")
        pages = self.browser.run(
            "return [...document.querySelectorAll('td a')].map((a) => a.getAttribute('href'))")
        self.assertEqual(pages, sorted(f"{page.stem}.html" for page in SOURCES.glob("[0-9]*.md")))
        for page in pages:
            with self.subTest(page):
                self.browser.open(BUILT / page)
                self.assertIn("MPI_Init", self.browser.text(".listing[data-file$='.c']"))
                self.assertIn("rank 1", self.chart())
                self.assertEqual(self.browser.run(CUT_CHARTS), [])
                self.assertEqual(len(set(self.browser.run(FONT_SIZES))), 1)
                links = self.browser.run(FOLLOW_LINKS)
                self.assertGreater(len(links), 1)
                for text, verdict in links:
                    if text.endswith("µs"):
                        self.assertEqual(verdict, text.replace("µ", "u"))
                    else:
                        self.assertEqual(verdict == "Deadlock", "hang" in text, text)
                self.browser.run("for (const each of document.querySelectorAll('details')) "
                                 "each.open = true")
                self.browser.settle()
                self.assertEqual(self.browser.run("return document.documentElement.scrollWidth"),
                                 390)

    def test_a_deadlock_marks_its_line_and_a_link_has_a_way_back(self) -> None:
        self.browser.open(BUILT / "9-homework.html")
        self.assertEqual(self.browser.texts(".line.stuck"), [])
        self.browser.click("a[title='count=1024']")
        self.assertRegex(self.browser.text(".line.stuck"), r"^\s*MPI_Send\(mine, [^\n]*$")
        self.assertIn("Ranks 0, 1, 2 are stuck", self.browser.text(".stuck-at"))
        self.browser.click(".back")
        self.assertEqual(self.browser.run("return document.activeElement.title"), "count=1024")

    def test_without_scripts_there_are_the_text_and_a_picture(self) -> None:
        command = self.browser.driver.execute_cdp_cmd
        command("Emulation.setScriptExecutionDisabled", {"value": True})
        self.addCleanup(command, "Emulation.setScriptExecutionDisabled", {"value": False})
        self.browser.driver.get((BUILT / "2-deadlock.html").as_uri())
        self.assertRegex(self.browser.text("article"), r"(?s)^2\. The deadlock.*MPI_Sendrecv")
        self.assertGreater(self.browser.run("return document.querySelector('img').naturalWidth"), 0)

    def test_a_lecturer_s_folder_gives_pages_and_an_index_and_text_stays_text(self) -> None:
        hostile = "<img src=x onerror=alert(1)></script>"
        self.write("odd one.c", f"/* {hostile} */\r\nint x;\r\n")
        shutil.copy(SOURCES / "swap.svg", self.folder)
        self.write("10 last.md", "No heading")
        self.write("9.MD", "\ufeff" + f"""# Nine & <b>

[odd](odd%20one.c)

Include <mpi.h>, [go on](10%20last.md), [or not](elsewhere.md) [ever](javascript:alert(1)).

<script>alert(1)</script>

| a | b |
|---|---|
| <mpi.h> ![picture](swap.svg) | [2 µs](#try-it "size=1KiB") |

{SLIDERS}""".replace("\n", "\r\n"))
        before = set(self.folder.iterdir())
        self.shell("tryst lessons . -o pages")
        self.assertEqual(set(self.folder.iterdir()) - before, {self.folder / "pages"})
        self.browser.open(self.folder / "pages/index.html")
        self.assertEqual(self.browser.texts("li a")[1:], ["10 last"])
        self.browser.open(self.folder / "pages/9.html")
        self.assertEqual(self.verdict(), "3 us")
        self.assertEqual(self.browser.run(FOLLOW_LINKS), [["2 µs", "2 us"]])
        self.assertEqual(self.browser.texts(".line"), [f"/* {hostile} */", "int x;"])
        self.assertEqual(self.browser.text("article").count("<mpi.h>"), 2)
        self.assertIn("<script>alert(1)</script>", self.browser.text("article"))
        self.assertEqual(len(self.browser.texts("article :is(img, script)")), 1)
        self.assertEqual(self.browser.run("return [...document.querySelectorAll('p a')]"
                                          ".map((a) => a.getAttribute('href'))"),
                         ["10%20last.html", ""])

    def test_a_mistake_is_told_with_its_line(self) -> None:
        for text, message in (
                (SLIDERS + '\n[x](#try-it "size=3KiB")', "7: the sweep has no size=3KiB"),
                (SLIDERS.replace("size=2KiB", "sise=2KiB"), '3: no slider is called "sise"'),
                (SLIDERS + '\n[x](#try "size=1KiB")', "7: #try is no heading"),
                (SLIDERS.replace(" --html a.html", ""), "3: its commands must write one page"),
                (SLIDERS.replace("message", "massage"), "3: its commands ended with status 2\n"
                                                        "tryst: massage.lua"),
                ("\n[gone](gone.c)", "2: gone.c"),
                ("![far](https://example.invalid/a.png)", "1: a picture must be a local file")):
            self.write("own.md", text)
            self.assertIn(f"own.md:{message}", self.shell("tryst lessons own.md -o pages", 2))

    def test_any_text_gives_a_page_or_an_error(self) -> None:
        pieces = ["# ", "\n", "\n\n", "[", "](", ")", "![", "<", ">", "> ", "- ", "|", "|-|-|\n",
                  "*", "`", "```", "%", "%2", '"', "#a", "swap.c", "a=b", "<details>", "<!--",
                  "-->", "<b>", "[x](swap.c)\n\n", "[<i>](y.md)", "\0", "é", " "]
        chance = random.Random(1)
        for _ in range(60):
            self.write("own.md", "".join(chance.choices(pieces, k=60)))
            outcome = subprocess.run([PROGRAMS / "tryst", "lessons", "own.md", "-o", "pages"],
                                     cwd=self.folder, capture_output=True, check=False)
            self.assertIn(outcome.returncode, (0, 2), (self.folder / "own.md").read_text())
            if outcome.returncode == 0:
                page = (self.folder / "pages/own.html").read_text()
                self.assertIsNone(re.search("<[bi]>", page[:page.index("</article>")]))
