"""The examples of README.md and docs/ work as written.

Each page runs beside a copy of examples/. Its `python` blocks share their names, and those with `>>>` are doctests. In
`console` blocks, each `ecrf` command must succeed unless its error is shown, and must print any output that is shown,
where `...` matches anything.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^( *)```(python|console)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
# A command, with the lines that a backslash joins to it, and then its output.
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
RUNS_ECRF = re.compile(r"(?:^|\|)\s*ecrf\b")
LINK = re.compile(r"\]\(([^):#]*)(?:#([^)]*))?\)")
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_python(code, namespace, page, line):
    if not re.search(r"^>>> ", code, re.MULTILINE):
        exec(compile("\n" * line + code, page, "exec"), namespace)
        return
    test = doctest.DocTestParser().get_doctest(code, {}, page, page, line)
    test.globs = namespace
    report = []
    failed, _ = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
    assert not failed, "".join(report)


def run_command(command, shown):
    path = os.pathsep.join([sysconfig.get_path("scripts"), str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-c", command],
        env=os.environ | {"PATH": path, "COLUMNS": "100", "PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    report = f"$ {command}\n{done.stderr}{done.stdout}"
    assert "Traceback" not in done.stderr, report
    if done.returncode:  # only where the page shows the error
        assert shown.strip(". \n"), report
    outputs = [done.stderr + done.stdout, done.stdout + done.stderr, *([] if done.returncode else [done.stdout])]
    if shown.strip():
        assert any(doctest.OutputChecker().check_output(shown, output, FLAGS) for output in outputs), report


def run_page(text, page):
    namespace = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        body = textwrap.dedent(block[3])
        if block[2] == "python":
            run_python(body, namespace, page, text.count("\n", 0, block.start(3)))
            continue
        for command, shown in COMMAND.findall(body):
            if RUNS_ECRF.search(command):
                run_command(command, shown)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.fixture(autouse=True)
def folder_with_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_work(page):
    run_page(page.read_text(encoding="utf-8"), str(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = [(page.parent / (file or page.name), anchor) for file, anchor in LINK.findall(prose)]
    assert [path for path, _ in links if not path.exists()] == []
    assert [(path.name, anchor) for path, anchor in links if anchor and anchor not in anchors(path)] == []


@pytest.mark.parametrize(
    "text",
    [
        "```python\nx = 1\n```\n```python\n>>> x + 1\n3\n```",
        "- In a list:\n  ```python\n  assert 1 > 2\n  ```",
        "```console\n$ ecrf --help\nsomething else\n```",
        "```console\n$ echo a | ecrf \\\n  --no-such-option\n```",
    ],
)
def test_a_wrong_example_fails(text):
    with pytest.raises(AssertionError):
        run_page(text, "page.md")


@pytest.mark.parametrize("path", [*PAGES, *sorted((ROOT / "examples").glob("*.py"))], ids=lambda path: path.name)
def test_examples_import_no_submodule(path):
    assert re.findall(r"(?:from|import) ecrf\.\w+", path.read_text(encoding="utf-8")) == []
