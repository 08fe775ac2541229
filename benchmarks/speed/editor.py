"""How quickly the workbench's Parse view answers, in Chromium, with a long list.

Each time is taken in the page: from a key or a click, or from the start of a reload, to the frame that shows it.
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import median
from typing import Any

from benchmarks.service import find_chromium, open_browser, run_server
from benchmarks.speed import inputs
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Table

# Sets `window.shown` to a promise of the milliseconds until a frame in which the text of an element has changed.
_WATCH = """selector => {
    const read = () => [...document.querySelectorAll(selector)].map((each) => each.textContent).join();
    const before = read();
    let start = 0;
    for (const type of ["keydown", "click"]) addEventListener(type, (event) => (start = event.timeStamp), true);
    window.shown = new Promise((resolve) => {
        const finish = () => setTimeout(() => resolve(performance.now() - start));
        const check = () => (read() && read() !== before ? finish() : requestAnimationFrame(check));
        requestAnimationFrame(check);
    });
}"""
_ROW = "#parse .row[aria-selected=true] .now"
_COUNTS = "#parse .counts"
_PAUSE_MILLISECONDS = 250  # between two corrections, as a quick user leaves


def time_editor(setting: Setting) -> Iterator[Table]:
    if not all(setting.has_peer(name, 'run `pip install ".[serve]" playwright`') for name in ("uvicorn", "playwright")):
        raise SkipJob("it needs the server and Playwright")
    if not find_chromium():
        raise SkipJob("it needs Chromium")
    data, references = inputs.load_references(setting)
    Random(0).shuffle(references)
    references = references[: setting.size(2000, 20)]
    with run_server() as server, open_browser() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(120_000)
        page.goto(server.url)
        times = _drive(page, references, setting.size(20, 2))
    rows = {name: {"median ms": round(median(each)), "most ms": round(max(each))} for name, each in times.items()}
    yield Table(f"The Parse view with {len(references):,} references", dict(rows), note=f"The references are {data}.")


def _drive(page: Any, references: list[str], turns: int) -> dict[str, list[float]]:
    times: defaultdict[str, list[float]] = defaultdict(list)

    def measure(name: str, selector: str, key: str = "", button: str = "") -> None:
        page.evaluate(_WATCH, selector)
        if key:
            page.keyboard.press(key)
        else:
            page.get_by_role("button", name=button, exact=True).click()
        times[name].append(page.evaluate("window.shown"))

    page.get_by_role("button", name="Try an example").click()  # The server loads its model.
    page.get_by_role("button", name="New list").click()
    page.get_by_label("One per line").check()
    page.get_by_label("Text to parse").evaluate("(field, text) => (field.value = text)", "\n".join(references))
    measure("Parsing, to the first coloured rows", _ROW, button="Parse")
    for _ in range(turns):
        page.wait_for_timeout(_PAUSE_MILLISECONDS)
        measure("Moving to the next row", _ROW, "ArrowDown")
        measure("Selecting a field", "#parse .selected", "Space")
        measure("Relabelling", _COUNTS, "s")
    for _ in range(3):
        measure("Moving to the last row", _ROW, "End")
        measure("Moving to the first row", _ROW, "Home")
        measure("Dropping", _COUNTS, "Delete")
        measure("Undoing", _COUNTS, "Control+z")
        for order in "Document order", "Doubtful first":
            measure("Changing the order", "#parse .row:first-child", button=order)
    measure(f"Learning from {turns} corrections, and reading the rest again", "#parse .message.success", button="Learn")
    page.wait_for_timeout(3000)
    page.add_init_script(f"({_WATCH})({_ROW!r})")
    for _ in range(3):
        page.reload()
        times["Reloading"].append(page.evaluate("window.shown"))
        page.wait_for_timeout(1500)
    return times
