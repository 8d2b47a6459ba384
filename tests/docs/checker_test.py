#!/usr/bin/env python3
"""The checkers must fail on a wrong page, and an update must put it right."""

import tempfile
import unittest
from pathlib import Path

from check_links import broken_links
from check_pages import check
from markdown_page import Page


def block(language: str, *lines: str) -> str:
    return "\n".join([f"```{language}", *lines, "```", ""])


class CheckerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "page.md"

    def problems(self, text: str, update: bool = False) -> str:
        self.page.write_text(text)
        return "\n".join(check(self.page, self.folder, update))

    def test_commands_share_one_shell(self) -> None:
        text = block("sh", "cd examples", "word=\\", "here")
        text += block("console", "$ echo $word ${PWD##*/}", "here examples")
        self.assertEqual(self.problems(text), "")

    def test_a_lesson_must_work_in_zsh(self) -> None:
        self.page = self.folder / "docs/lessons/page.md"
        self.page.parent.mkdir(parents=True)
        self.assertIn("exit status 1", self.problems(block("sh", "words='2 3'", "seq $words")))
        self.assertIn("a comment", self.problems(block("sh", "true  # timings vary")))
        self.assertEqual(self.problems(block("console timings vary", "$ echo 1 us", "2 us")), "")

    def test_output_is_compared(self) -> None:
        for shown in ("1 3", "1", "", "... 1", "1 2 3", "2... ..."):
            text = block("console", "$ seq 2", *shown.split())
            self.assertIn("page.md:3: the page", self.problems(text))

    def test_gaps_stand_for_lines_and_text(self) -> None:
        text = block("console", "$ seq 100", "1", "...", "5...0", "...", "100", "...")
        self.assertEqual(self.problems(text), "")

    def test_a_failure_must_be_shown(self) -> None:
        self.assertIn("exit status 1", self.problems(block("sh", "false | cat")))
        self.assertIn("shell ended", self.problems(block("sh", "exit 0")))
        self.assertEqual(self.problems(block("console", "$ (exit 3)", "$ echo $?", "3")), "")
        self.assertIn("+0", self.problems(block("console", "$ true", "$ echo $?", "3"), True))

    def test_only_the_words_of_a_measurement_count(self) -> None:
        command = "$ echo took 950 ns, -3.5%  # timings vary"
        self.assertEqual(self.problems(block("console", command, "took  1.2 us, +10%")), "")
        self.assertNotEqual(self.problems(block("console", command, "lost 950 ns, -3.5%")), "")

    def test_progress_lines_do_not_count(self) -> None:
        self.assertEqual(self.problems(block("console", "$ echo '[2 s] 4 of 6 runs'")), "")

    def test_only_a_marked_command_is_skipped(self) -> None:
        self.assertEqual(self.problems(block("sh", "false  # needs a cluster")), "")
        self.assertIn("must be sh", self.problems(block("", "false")))

    def test_an_update_keeps_the_gaps(self) -> None:
        command = "$ printf 'Head\\nTime 5 us\\nBytes 7\\nLinks 2\\nFoot 1\\n'"
        old = block("console", command, "...", "Time 4 us", "By...", "...", "Foot 0", "$ seq 2")
        new = block("console", command, "...", "Time 5 us", "By...", "...", "Foot 1", "$ seq 2",
                    "1", "2")
        self.assertEqual(self.problems(old, update=True), "")
        self.assertEqual(self.page.read_text(), new)

    def test_a_listing_is_its_file(self) -> None:
        (self.folder / "a.lua").write_text("barrier()\n")
        self.assertEqual(self.problems("[a](a.lua)\n" + block("lua", "barrier()")), "")
        self.assertIn("+barrier()", self.problems("[a](a.lua)\n" + block("lua", "bcast(8)")))
        self.assertIn("last link", self.problems(block("lua", "barrier()")))

    def test_a_picture_is_drawn_again(self) -> None:
        (self.folder / "a.svg").write_text("old\n")
        text = block("sh", "echo new > a.svg") + "![A](a.svg)\n"
        self.assertIn("no command", self.problems("![A](a.svg)\n"))
        self.assertIn("not what its command draws", self.problems(text))
        self.assertEqual(self.problems(text, update=True), "")
        self.assertEqual((self.folder / "a.svg").read_text(), "new\n")

    def test_links_lead_to_files_and_headings(self) -> None:
        self.page.write_text("# `tryst run`, again\n[a](#tryst-run-again) [b](page.md) `[c](no)`\n"
                             "[`d`](gone.md)\n[e](page.md#gone)\n")
        self.assertEqual(broken_links(Page(self.page)),
                         [f"{self.page}:3: there is no gone.md",
                          f"{self.page}:4: no heading is page.md#gone"])


if __name__ == "__main__":
    unittest.main(buffer=True)
