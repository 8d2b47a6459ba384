#!/usr/bin/env python3
"""Runs the commands of the README and the manual, and compares the pages with what they print.

README.md in this folder says how to write such a page.
"""

import argparse
import difflib
import re
import sys
import tempfile
from pathlib import Path

from markdown_page import LISTINGS, ROOT, Block, Command, Link, Page, PageError
from page_shell import Outcome, Shell
from prerequisites import can_run
from shown_output import matches, refreshed, wording

PAGES = ("README.md", "docs/tutorials/*.md", "docs/lessons/*.md", "docs/tasks/*.md",
         "docs/models/*.md", "docs/reference/*.md")
# Students' Macs have zsh, which does not split a variable into words, and has no comments at its
# prompt.
FOR_ZSH = ("docs/lessons/*.md", "docs/tutorials/lecturer.md")
SKIPPED_STATUS = 77
MEASURED = re.compile(r"#.* timings vary$")


class PageCheck:
    def __init__(self, page: Page, update: bool):
        self.page = page
        self.update = update
        self.problems: list[str] = []
        self._edits: list[tuple[int, int, list[str]]] = []

    def run(self, shell: Shell) -> None:
        everything = self.page.commands()
        commands = [command for command in everything if can_run(command.source)]
        outcomes = shell.run([command.source for command in commands])
        following = [command.source for command in commands[1:]] + [""]
        for command, outcome, after in zip(commands, outcomes, following):
            self._check_command(command, outcome, shows_status=after == "echo $?")
        for command in everything:
            if shell.name == "zsh" and any(" #" in line for line in command.text):
                self._complain(command.line, "zsh takes a comment for arguments; put it after ```")
        for block in self.page.blocks:
            if block.language in LISTINGS:
                self._check_listing(block)
        for link in self.page.links:
            if link.is_picture and link.target.endswith(".svg") and "://" not in link.target:
                self._check_picture(link, shell)
        self._save()
        print(f"{self.page.path}: {len(commands)} run, {len(everything) - len(commands)} skipped")

    def _check_command(self, command: Command, outcome: Outcome, shows_status: bool) -> None:
        if outcome.status is None:
            self._complain(command.line, "the shell ended before this command did")
        elif outcome.status != 0 and not shows_status:
            self._complain(command.line, f"exit status {outcome.status}", outcome.printed)
        elif command.shown is not None:
            shown, printed = command.shown, outcome.printed
            if MEASURED.search(command.source):
                shown, printed = wording(shown), wording(printed)
            if not matches(shown, printed):
                # A changed exit status is never a matter of bringing the page up to date.
                self._differs(command.line + len(command.text), command.indent, command.shown,
                              refreshed(command.shown, outcome.printed),
                              may_update=command.source != "echo $?")

    def _check_listing(self, block: Block) -> None:
        links = [link for link in self.page.links if link.line < block.line]
        file = self.page.path.parent / links[-1].target if links else None
        if not file or file.suffix != f".{block.language}" or not file.is_file():
            self._complain(block.line, f"the last link before this is not to a .{block.language}")
        elif block.text != (text := file.read_text(encoding="utf-8").splitlines()):
            self._differs(block.line, block.indent, block.text, text)

    def _check_picture(self, link: Link, shell: Shell) -> None:
        kept = self.page.path.parent / link.target
        drawn = shell.written(kept.name)
        if not drawn:
            self._complain(link.line, f"no command on the page writes {kept.name}")
        elif kept.exists() and kept.read_bytes() == drawn.read_bytes():
            return
        elif self.update:
            kept.write_bytes(drawn.read_bytes())
            print(f"{self.page.place(link.line)}: drew {link.target} again")
        else:
            self._complain(link.line, f"{link.target} is not what its command draws")

    def _differs(self, line: int, indent: str, old: list[str], new: list[str],
                 may_update: bool = True) -> None:
        difference = list(difflib.unified_diff(old, new, lineterm=""))[2:]
        if self.update and may_update:
            self._edits.append((line, len(old), [(indent + text).rstrip() for text in new]))
            print(f"{self.page.place(line)}: updated", *difference, sep="\n")
        else:
            self._complain(line, "the page (-) is out of date (+)", difference)

    def _complain(self, line: int, cause: str, details: list[str] | None = None) -> None:
        self.problems.append("\n".join([f"{self.page.place(line)}: {cause}", *(details or [])]))

    def _save(self) -> None:
        if not self._edits:
            return
        lines = self.page.lines.copy()
        for line, count, new in sorted(self._edits, reverse=True):
            lines[line:line + count] = new
        self.page.path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def shell_for(page: Path, scratch: Path, programs: Path) -> Shell:
    return Shell(scratch, programs, name="zsh" if any(map(page.match, FOR_ZSH)) else "bash",
                 start="examples/lessons" if page.match("docs/lessons/*.md") else ".")


def check(path: Path, programs: Path, update: bool = False) -> list[str]:
    """The page's problems. With `update`, only those that rewriting it does not solve."""
    try:
        page_check = PageCheck(Page(path), update)
        with tempfile.TemporaryDirectory() as scratch:
            page_check.run(shell_for(path.resolve(), Path(scratch), programs.resolve()))
    except PageError as error:
        return [str(error)]
    return page_check.problems


def list_skipped(paths: list[Path]) -> int:
    skipped = [f"{page.place(command.line)}: {command.source}" for page in map(Page, paths)
               for command in page.commands() if not can_run(command.source)]
    print(*skipped, f"{len(skipped)} commands cannot run here", sep="\n")
    return SKIPPED_STATUS if skipped else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="by default, all")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin", metavar="FOLDER")
    parser.add_argument("--update", action="store_true", help="rewrite outputs and pictures")
    parser.add_argument("--skipped", action="store_true", help="only list what cannot run here")
    options = parser.parse_args()

    pages = options.pages or [page for pattern in PAGES for page in sorted(ROOT.glob(pattern))]
    if options.skipped:
        return list_skipped(pages)
    problems = [text for page in pages for text in check(page, options.programs, options.update)]
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
