"""Reads the fenced blocks, commands and links of a Markdown page."""

import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FENCE = re.compile(r"( *)```(\w*)\s*(.*?)\s*")
LINK = re.compile(r"(!?)\[[^\]]*\]\(([^)\s]+)[^)]*\)")
CODE_SPAN = re.compile(r"`[^`]*`")
LISTINGS = ("lua", "toml", "c")


class PageError(Exception):
    """A page that cannot be checked. The message starts with the place."""


@dataclass
class Link:
    line: int
    target: str
    is_picture: bool


@dataclass
class Block:
    language: str
    line: int  # of its first line of text; lines count from 0
    indent: str
    remark: str  # what follows the language
    text: list[str] = field(default_factory=list)


@dataclass
class Command:
    line: int
    text: list[str]
    indent: str
    shown: list[str] | None  # None where the block does not show output
    remark: str  # its block's, which counts as a comment after the command

    @property
    def source(self) -> str:
        return "\n".join(self.text) + (f"  # {self.remark}" if self.remark else "")


class Page:
    def __init__(self, path: Path):
        self.path = path
        self.lines = path.read_text(encoding="utf-8").splitlines()
        self.blocks: list[Block] = []
        self.links: list[Link] = []
        self.headings: list[str] = []

        block = None
        for number, line in enumerate(self.lines):
            fence = FENCE.fullmatch(line)
            if block and fence and not fence[2]:
                self.blocks.append(block)
                block = None
            elif block:
                block.text.append(line.removeprefix(block.indent))
            elif fence:
                block = Block(fence[2], number + 1, fence[1], fence[3])
            else:
                self._read_prose(number, line)
        if block:
            raise PageError(f"{self.place(block.line - 1)}: the block is never closed")

    def _read_prose(self, number: int, line: str) -> None:
        if heading := re.fullmatch(r"#+ +(.*)", line):
            self.headings.append(heading[1])
        for link in LINK.finditer(CODE_SPAN.sub("", line)):
            self.links.append(Link(number, link[2], link[1] == "!"))

    def place(self, line: int) -> str:
        return f"{self.path}:{line + 1}"

    def commands(self) -> list[Command]:
        return [command for block in self.blocks for command in self._commands_of(block)]

    def _commands_of(self, block: Block) -> list[Command]:
        if block.language in ("text", "python", *LISTINGS):
            return []
        if block.language not in ("sh", "console"):
            raise PageError(f"{self.place(block.line - 1)}: a block must be sh, console, lua, "
                            "toml, c, python or text, so that no command goes untested by accident")

        commands: list[Command] = []
        for number, line in enumerate(block.text, block.line):
            last = commands[-1] if commands else None
            if last and last.text[-1].endswith("\\"):
                last.text.append(line)
            elif block.language == "sh":
                if line.strip() and not line.startswith("#"):
                    commands.append(Command(number, [line], block.indent, None, block.remark))
            elif line.startswith("$ "):
                commands.append(Command(number, [line[2:]], block.indent, [], block.remark))
            elif last and last.shown is not None:
                last.shown.append(line)
            else:
                raise PageError(f"{self.place(number)}: a console block must start with '$ '")
        return commands
