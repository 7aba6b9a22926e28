"""Each format in the program that reads it: Chromium, pdflatex, and a Markdown parser."""

import html
import json
import os
import re
import subprocess
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt

from tests.helpers import CASES, tool, write_case
from tests.reports.samples import LABELS, TITLE, awkward_case, pictures, report

SHOWN = [label.replace("\a", r"\x07") for label in LABELS]
MEASURE = """
<script>
addEventListener("load", () => {
  document.body.textContent = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => {
    const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
    const box = element => element.getBoundingClientRect();
    const targets = all("[href]").map(link => link.getAttribute("href"));
    return {
      title: page.title,
      text: page.body.innerText,
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      foreign: all("script, b, img, link, [src]").length,
      ids: all("[id]").map(element => element.id),
      lost: targets.filter(target => !page.getElementById(target.slice(1))),
      pictures: all("svg").map(svg => Math.min(box(svg).width, box(svg).height)),
      stacked: all("mfrac").map(f => box(f.children[0]).bottom <= box(f.children[1]).top + 1),
    };
  }));
});
</script>
"""


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    awkward = write_case(tmp_path_factory.mktemp("cases"), awkward_case(), "a $b$ #1.case.yaml")
    names = "lottery", "gridworld-restricted"
    return [awkward, *(CASES / f"{name}.case.yaml" for name in names)]


@pytest.fixture(scope="module")
def page(tmp_path_factory, cases):
    return report(tmp_path_factory.mktemp("page"), "html", "check", *cases)


def chromium(folder, text, *flags):
    path = folder / "page.html"
    path.write_text(text, encoding="utf-8")
    command = [
        *(tool("chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        f"--user-data-dir={folder / 'profile'}",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    run = subprocess.run([*command, *flags, path.as_uri()], capture_output=True, timeout=300)
    assert run.returncode == 0, run.stderr
    return run.stdout.decode()


def test_the_page_in_chromium_at_desktop_and_phone_widths(tmp_path, page):
    frames = [f'<iframe width="{w}" srcdoc="{html.escape(page)}"></iframe>' for w in (1200, 340)]
    dumped = chromium(tmp_path, f'<meta charset="utf-8">{MEASURE}{"".join(frames)}', "--dump-dom")
    views = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dumped, re.DOTALL)[1]))
    assert len(views) == 2
    for view in views:
        assert (view["overflow"], view["foreign"], view["lost"]) == (0, 0, [])
        assert len(set(view["ids"])) == len(view["ids"]) > 20
        assert [text for text in (TITLE, *SHOWN) if text not in view["text"]] == []
        assert min(view["pictures"]) > 25
        assert set(view["stacked"]) == {True}


def test_the_printed_page_has_the_case_files_that_a_screen_folds(tmp_path, page):
    chromium(tmp_path, page, f"--print-to-pdf={tmp_path / 'page.pdf'}")
    text = subprocess.check_output([tool("pdftotext"), tmp_path / "page.pdf", "-"]).decode()
    assert "hasty: {s: take}" in text
    assert "sophisticated, worth 19/9" in text


def test_labels_in_pictures_are_left_as_they_are(page):
    assert {SHOWN[1], SHOWN[3]} <= set(pictures(page)[0])
    assert not re.search(r"(src|href)=\"[^#]|@import|url\((?!#)", page)


@pytest.mark.parametrize("options", ["", "twocolumn"])
def test_the_fragment_compiles_with_the_packages_that_it_names(tmp_path, cases, options):
    fragment = report(tmp_path, "tex", "check", *cases)
    fragment += report(tmp_path, "tex", "solve", cases[0]) + report(
        tmp_path, "tex", "sweep", cases[2]
    )
    packages = re.search(r"\\usepackage\{.*?\}", fragment)[0]
    preamble = rf"\documentclass[{options}]{{article}}{packages}\begin{{document}}"
    paper = f"{preamble}\n{fragment}\\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper, encoding="utf-8")
    command = [tool("pdflatex"), "-no-shell-escape", "-interaction=nonstopmode", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-2000:]
    assert b"Missing character" not in (tmp_path / "paper.log").read_bytes()
    text = subprocess.check_output([tool("pdftotext"), tmp_path / "paper.pdf", "-"]).decode()
    assert [part for part in (*SHOWN[:2], "[U+65E5][U+672C]") if part not in text] == []


def test_markdown_keeps_labels_as_text_and_tables_whole(tmp_path, cases):
    text = report(tmp_path, "md", "check", cases[0])
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(text)
    spans = [child for token in tokens for child in token.children or ()]
    assert {span.type for span in spans} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert "html_block" not in {token.type for token in tokens}
    assert "".join(span.content for span in tokens[1].children) == TITLE
    cells = [after for before, after in pairwise(tokens) if before.type == "td_open"]
    assert {span.content for cell in cells for span in cell.children} >= set(SHOWN)
    assert "(its exact form has 5,00" in text
