"""How soon the Duplicates view responds in Chromium, with all of DBLP as the library."""

import shutil
from collections.abc import Iterator
from statistics import median
from typing import Any

from benchmarks.service import find_chromium, open_browser, run_server
from benchmarks.suite.setting import Setting, SkipJob
from benchmarks.suite.tables import Table

# Presses a key, and gives the milliseconds until the frame after each element's text has changed.
_TIME_KEY = """([key, selectors]) => {
  const start = performance.now();
  const waits = selectors.map((selector) => new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${selector} did not change after ${key}`)), 20000);
    const element = document.querySelector(selector), before = element.textContent;
    const observer = new MutationObserver(() => {
      if (element.textContent === before) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(element, { childList: true, subtree: true });
  }));
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  return Promise.all(waits);
}"""
_PAIR, _SAVED, _COUNTS = "#duplicates .stage", "#duplicates .history", "#duplicates aside"
_PAUSE = 700  # milliseconds between two keys, which is quicker than anyone reads a pair


def time_reviewing(setting: Setting) -> Iterator[Table]:
    has_peers = all(
        setting.has_peer(name, 'run `pip install ".[serve]" playwright`') for name in ("uvicorn", "playwright")
    )
    if not (has_peers and find_chromium()):
        raise SkipJob("it needs the server, Playwright and Chromium")
    path = shutil.copy(setting.dblp_database(), setting.scratch / "reviewed.db")
    with run_server("--db", path) as server, open_browser() as browser:
        page = browser.new_page()
        page.goto(f"{server.url}/#/duplicates")
        page.wait_for_selector(f"{_PAIR} article")
        times = {"opening the view": [page.evaluate("performance.now()")]}
        page.wait_for_selector(f"{_COUNTS} dd")
        count = setting.size(15, 2)
        times |= _time_keys(page, "m", count, {"next pair": _PAIR, "merge stored": _SAVED, "counts updated": _COUNTS})
        times |= _time_keys(page, "u", count, {"pair back after undo": _PAIR})
    rows = {name: {"median ms": median(each), "slowest ms": max(each)} for name, each in times.items()}
    yield Table(
        "Reviewing the duplicates of DBLP in Chromium", rows, "From a key to the frame that shows its effect.", 0
    )


def _time_keys(page: Any, key: str, count: int, watched: dict[str, str]) -> dict[str, list[float]]:
    rounds = []
    for _ in range(count):
        page.wait_for_timeout(_PAUSE)
        rounds.append(page.evaluate(_TIME_KEY, [key, list(watched.values())]))
    return dict(zip(watched, map(list, zip(*rounds, strict=True)), strict=True))
