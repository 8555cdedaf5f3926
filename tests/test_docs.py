"""The manual's code samples run as they stand, and its links lead somewhere.

A page's Python blocks and `buglab` commands run in order in an empty folder. A comment above a
fence changes that: `<!-- not run: REASON -->`, or `<!-- file: NAME -->` to save the block.
"""

import re
import shlex
import sys
from pathlib import Path

import pytest

from buglab import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (not run|file): (.*?) -->\n+)?```(\w*)\n(.*?)^```$", re.M | re.S)


def run_command(line, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
    with pytest.raises(SystemExit) as ended:
        cli.main()
    assert not ended.value.code, (line, capsys.readouterr())


# The gallery's blocks are fragments, and the mutators' own tests check them.
@pytest.mark.parametrize("page", [p for p in PAGES if p.stem != "gallery"], ids=lambda p: p.name)
def test_the_samples_run(page, server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for directive, argument, language, text in BLOCK.findall(page.read_text("utf-8")):
        if directive == "file":
            Path(argument).parent.mkdir(parents=True, exist_ok=True)
            Path(argument).write_text(text, "utf-8")
        elif not directive and language == "python":
            exec(
                compile(text.replace("http://127.0.0.1:8000", server), page.name, "exec"), namespace
            )
        elif not directive and language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("buglab ") and not line.startswith("buglab serve"):
                    run_command(line, monkeypatch, capsys)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
