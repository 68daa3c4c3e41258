"""The manual's examples run, and its links and lists are true."""

import re
import shlex
import sys
from pathlib import Path

import pytest

import occdash
from occdash.cli import main
from occdash.detectors.registry import DETECTORS, default_parameters

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLE = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if EXAMPLE.search(text)])
def test_the_examples_run_in_order_in_an_empty_folder(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    names = {}
    for language, code in EXAMPLE.findall(PAGES[page]):
        if language == "python":
            exec(compile(code, page, "exec"), names)
            continue
        for line in re.findall(r"^\$ occdash (.*)", code.replace("\\\n", " "), re.MULTILINE):
            command, _, redirect = line.partition(" > ")
            capsys.readouterr()
            assert main(shlex.split(command, comments=True)) == 0, line
            if redirect:
                Path(redirect.strip()).write_text(capsys.readouterr().out, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if page != "README.md" and f"]({page})" not in PAGES["README.md"]] == []


@pytest.mark.parametrize("name", occdash.__all__)
def test_each_public_name_exists_and_is_listed(name):
    assert getattr(occdash, name)
    assert f"`{name}" in PAGES["docs/commands.md"].partition("## Python")[2]


@pytest.mark.parametrize("name", DETECTORS)
def test_each_detector_is_listed_with_its_parameters(name):
    parameters = re.search(rf"^\| `{name}` \|.*?\|(.*?)\|", PAGES["docs/method.md"], re.MULTILINE)[1]
    assert {*re.findall(r"\w+", parameters), "reject", "random_state"} == set(default_parameters(name))
