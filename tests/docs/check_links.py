#!/usr/bin/env python3
"""Checks that each relative link in the project's Markdown leads to a file, and to a heading."""

import re
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_page import ROOT, Page


def anchors(page: Page) -> set[str]:
    """As GitHub makes them: a heading that is repeated gets a number."""
    names = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in page.headings]
    repeats = [names[:index].count(name) for index, name in enumerate(names)]
    return {f"{name}-{count}" if count else name for name, count in zip(names, repeats)}


def broken_links(page: Page) -> list[str]:
    problems = []
    for link in page.links:
        address = urlsplit(link.target)
        if address.scheme:
            continue
        file = page.path.parent / unquote(address.path) if address.path else page.path
        if not file.exists():
            problems.append(f"{page.place(link.line)}: there is no {address.path}")
        elif file.suffix == ".md" and address.fragment not in anchors(Page(file)) | {""}:
            problems.append(f"{page.place(link.line)}: no heading is {link.target}")
    return problems


def markdown_files() -> list[Path]:
    folders = [path for path in ROOT.iterdir() if not path.name.startswith((".", "build"))]
    return sorted([*ROOT.glob("*.md"), *(file for path in folders for file in path.rglob("*.md"))])


def main() -> int:
    pages = [Page(file) for file in markdown_files()]
    problems = [problem for page in pages for problem in broken_links(page)]
    links = sum(len(page.links) for page in pages)
    print(*problems, f"{len(problems)} of {links} links in {len(pages)} pages are broken", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
