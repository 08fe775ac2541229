"""Takes the README's picture of the workbench: `python -m benchmarks.screenshot docs/workbench.png`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.service import open_browser, run_server

_EXAMPLE = Path(__file__).parents[1] / "examples" / "references.txt"
_INVENTED = """
[13] Solvang, M. (1931). Soundings of the outer channel. Harbour Papers of the North Coast, 7. Northwick.
"""


def take_screenshot(path: str) -> None:
    """Relabel one word of a reference, and show the rest of its field as the model has then mended it."""
    lines = _EXAMPLE.read_text("utf-8").splitlines()
    text = "\n".join(line for line in lines if line.strip() not in ("References", "14", "")) + _INVENTED
    with (
        TemporaryDirectory() as folder,
        run_server("--db", Path(folder, "new.db")) as server,
        open_browser() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 800}, color_scheme="light")
        page.goto(server.url)
        file = {"name": _EXAMPLE.name, "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("#parse input[type=file]").set_input_files(file)
        page.locator("#parse .word").get_by_text("Harbour").click()
        page.keyboard.press("s")
        page.locator("#parse .marked").wait_for()
        page.mouse.move(0, 0)
        page.screenshot(path=path)


if __name__ == "__main__":
    take_screenshot(sys.argv[1])
