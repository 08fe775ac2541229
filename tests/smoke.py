"""Does each job of an installed ecrf on the examples: `python tests/smoke.py`. It needs only the standard library.

The commands run in a temporary folder with an empty PATH, so they find neither a compiler nor the checkout.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
COMMAND = Path(sysconfig.get_path("scripts"), "ecrf.exe" if os.name == "nt" else "ecrf")
KNUTH = "D. E. Knuth. Literate programming. The Computer Journal, 27(2):97-111, 1984."
FOLDER = "Bücher & 100% 論文"  # no one code page holds it, and a URI must escape it


def run(*arguments, given=b"", status=0):
    done = subprocess.run(arguments, input=given, capture_output=True, env=os.environ | {"PATH": ""}, timeout=600)
    errors = done.stderr.decode(errors="replace")
    assert done.returncode == status, (arguments, done.returncode, errors)
    assert "Traceback" not in errors, (arguments, errors)
    return done.stdout.decode()


def ecrf(line, *more, **options):
    return run(COMMAND, *line.split(), *more, **options)


def rows(line, *more, **options):
    return [json.loads(row) for row in ecrf(line, *more, **options).splitlines()]


def records(line, *more, **options):
    return [row["record"] for row in rows(line, *more, **options)]


def written(line, name):
    ecrf(line, "-o", name)
    return Path(name).read_text(encoding="utf-8")


def citations():
    assert records("extract citation --text", KNUTH)[0]["title"] == "Literate programming"
    listed = records("extract citation references.txt")
    assert len(listed) == 12
    assert listed[9]["author"][0]["family"] == "Gödel"
    as_notepad_saves = Path("references.txt").read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig")
    assert records("extract citation -", given=as_notepad_saves) == listed
    assert records("extract citation references.txt references.txt -j 2") == 2 * listed
    assert len(records("extract citation paper.pdf")) == 5
    assert len(records("extract citation manuscript.docx")) == 3
    assert "Gödel" in written("extract citation references.txt", "report.html")
    assert written("extract citation references.txt", "library-2.bib").count("\n@") == 11
    assert written("extract citation paper.pdf", "library-2.bib").count("\n@") == 4  # replaces the file
    ecrf("extract citation absent.txt", status=1)
    if os.name == "nt":  # whose shells pass wildcards on
        assert records("extract citation ref*.txt") == listed


def closed_pipe():
    command = [COMMAND, "extract", "citation", *["references.txt"] * 100]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        errors = [line for line in process.stderr if not line.startswith(b"ecrf: warning:")]
        assert (errors, process.wait()) == ([], 141), (errors, process.returncode)


def headers():
    [record] = records("extract header paper.pdf")
    assert record["title"] == "Reading Harbour Tide Ledgers with Conditional Random Fields"
    assert record["author"][1]["given"] == "Tomás"


def homepages():
    [record] = records("extract homepage homepage.html")
    assert (record["name"], record["office"]) == (["Marit Solvang"], ["Room 214"])


def own_kind():
    ecrf("train offers/offer.toml offers/labelled.txt offers/labelled.html -o offer.ecrf")
    prices = [record["price"] for record in records("extract offer.ecrf offers/shop.html")]
    assert prices == [["$48.00"], ["$35.50"], ["$22.99"]]


def database():
    ecrf("db import library.db library.bib")
    ecrf("extract citation references.txt --db library.db --save")
    [found] = rows("db search library.db mathematical theory of comunication -n 1")
    assert found["record"]["title"] == "A Mathematical Theory of Communication"
    assert len(rows("db export library.db")[0]["mentions"]) == 2


def mining():
    tuples = {(row["feature"], row["value"]) for row in rows("mine shops --lexicon camera")}
    assert tuples >= {("optical zoom", "12x"), ("Resolution", "20.1 MP")}
    assert "20.1 MP" in written("mine shops", "comparison.html")
    assert [offer["price"] for offer in rows("catalogue crawl")[0]["offers"]] == ["29.99", "31.50"]
    assert "Fennwick" in written("catalogue crawl", "catalogue.html")


def service():
    """Without its extra, `serve` says what to install. The tests of the service need that extra."""
    if not find_spec("fastapi"):
        done = subprocess.run([COMMAND, "serve", "--port", "0"], capture_output=True, timeout=600)
        assert (done.returncode, b'pip install "ecrf[serve]"' in done.stderr) == (1, True)


def engine():
    code = (
        "import ecrf; from ecrf import _core; "
        "crf = ecrf.CRF().fit([[['a'], ['b']]] * 9, [['A', 'B']] * 9); "
        "print(*crf.predict([[['a'], ['b']]])[0], _core.kernels_in_use(), ecrf.__file__)"
    )
    first, second, kernels, place = run(sys.executable, "-c", code).strip().split(" ", 3)
    assert (first, second) == ("A", "B")
    print(f"{kernels} kernels, from {place!a}")


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(shutil.copytree(EXAMPLES, Path(folder, FOLDER)))
        try:
            for job in (engine, citations, closed_pipe, headers, homepages, own_kind, database, mining, service):
                job()
                print(job.__name__, "ok", flush=True)
        finally:
            os.chdir(EXAMPLES)  # Windows cannot remove a folder that is in use.


if __name__ == "__main__":
    main()
