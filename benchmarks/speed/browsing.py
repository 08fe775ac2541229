"""How soon the Library view responds in Chromium, with all of DBLP as the library."""

import json
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import Any

from benchmarks.generated.papers import invent_records
from benchmarks.service import find_chromium, open_browser, run_server
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Table

# Acts on one element as a user would, and gives the milliseconds until the frame after another's children have changed.
_TIME_ACTION = """([selector, action, value, watched]) => new Promise((resolve) => {
  const element = document.querySelector(`#library ${selector}`), start = performance.now();
  const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  });
  observer.observe(document.querySelector(`#library ${watched}`), { childList: true });
  if (action === "click") return element.click();
  element.value = value;
  element.dispatchEvent(new Event(action, { bubbles: true }));
})"""
_ROWS, _SEARCH = ".list > ul", "input[type=search]"
_COMMON = ("of the", "data", "systems", "conference", "analysis", "c", "con")
_RARE = ("knuth", "quicksort", "voronoi diagram", "mining association rules between sets", "byzantine generals")
_TYPED = "query optimization"
_Times = defaultdict[str, list[float]]


def time_browsing(setting: Setting) -> Iterator[Table]:
    remedy = 'run `pip install ".[serve]" playwright`'
    if not (all(setting.has_peer(name, remedy) for name in ("uvicorn", "playwright")) and find_chromium()):
        raise SkipJob("it needs the server, Playwright and Chromium")
    path, times = shutil.copy(setting.dblp_database(), setting.scratch / "browsed.db"), _Times(list)
    with run_server("--db", path) as server, open_browser() as browser:
        page = browser.new_page()
        page.set_default_timeout(600_000)
        page.goto(f"{server.url}/#/library")
        _time_opening(page, times, "first rows, without an index", "indexing, once")
        for _ in range(3):
            page.reload()
            _time_opening(page, times, "opening: rows", "opening: counts")
        _time_lists(page, times)
        _time_records(page, times, setting.size(8, 2), "")
        _time_during_import(page, times, setting.size(40_000, 100))
    rows = {name: {"median ms": median(each), "slowest ms": max(each)} for name, each in times.items()}
    note = "From an action to the frame that shows its effect. A search includes the 80 ms that it waits for more keys."
    yield Table("Browsing DBLP in Chromium", rows, note, 0)


def _act(page: Any, selector: str, action: str, value: str = "", watched: str = _ROWS) -> float:
    return float(page.evaluate(_TIME_ACTION, [selector, action, value, watched]))


def _time_opening(page: Any, times: _Times, *names: str) -> None:
    for name, selector in zip(names, (f"{_ROWS} a", "select[aria-label=Type] option + option"), strict=True):
        page.wait_for_function(f"() => document.querySelector('#library {selector}')")
        times[name].append(page.evaluate("performance.now()"))


def _time_lists(page: Any, times: _Times) -> None:
    times["next page"] += [_act(page, ".more", "click") for _ in range(10)]
    typed = [_TYPED[:end] for end in range(1, len(_TYPED) + 1)]
    for name, texts in ("common words", _COMMON), ("rare words", _RARE), ("each key of a search", typed):
        times[name] += [_act(page, _SEARCH, "input", text) for text in texts]
    _act(page, _SEARCH, "input")
    times["filter by years"] += [_act(page, ".years", "input", each) for each in ("1995", "1990-1999", "1987-", "")]
    for label in "Type", "Source":
        select = f"select[aria-label={label}]"
        values = [option.get_attribute("value") for option in page.locator(f"#library {select} option").all()]
        times[f"filter by {label.lower()}"] += [_act(page, select, "change", each) for each in values[::-1]]


def _time_records(page: Any, times: _Times, count: int, suffix: str) -> None:
    for number in range(1, count + 1):
        times[f"opening a record{suffix}"].append(_act(page, f"li:nth-child({number}) a", "click", watched=".detail"))
        page.get_by_label("Edit Title", exact=True).click()
        page.keyboard.type(" II")
        times[f"saving a title{suffix}"].append(_act(page, ".form .primary", "click", watched=".detail"))


def _time_during_import(page: Any, times: _Times, size: int) -> None:
    """Search and edit for as long as a file of invented entries is being imported."""
    content = "".join(json.dumps(record) + "\n" for record in invent_records(size)).encode()
    file = {"name": "more.jsonl", "mimeType": "application/octet-stream", "buffer": content}
    start, suffix = time.perf_counter(), ", during an import"
    page.locator("#library input[type=file]").first.set_input_files(file)
    while not page.locator("#library .adding .message").count():
        for text in "data", "knuth", "voronoi":
            times[f"a search{suffix}"].append(_act(page, _SEARCH, "input", text))
        _time_records(page, times, 1, suffix)
        page.wait_for_timeout(500)
    times[f"importing {size:,} entries"].append(1000 * (time.perf_counter() - start))
