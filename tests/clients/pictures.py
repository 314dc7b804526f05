"""Opens the pictures of `solve` in Graphviz and in a browser. A hostile file name must stay text."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from playwright.sync_api import Page, sync_playwright

NAME: str = "<img src=x onerror=alert(1)>&amp;\"'\\N.in"


def check_graph() -> None:
    Path(NAME).write_text("2 2  1 2  0 3\n")
    subprocess.run(
        ["solve", "explore", "-p", "tiles", "-i", NAME, "--dot", "graph.dot"],
        check=True,
        capture_output=True,
    )
    svg: bytes = subprocess.run(
        ["dot", "-Tsvg", "graph.dot"], check=True, capture_output=True
    ).stdout
    texts: list[str] = list(ElementTree.fromstring(svg).itertext())
    assert NAME in texts, texts


@contextmanager
def opened(*words: str) -> Iterator[Page]:
    """The page that `solve` writes. It must load nothing else, and have no error."""
    Path("page.html").unlink(missing_ok=True)
    subprocess.run(
        ["solve", *words, "-i", NAME, "--html", "page.html"], check=False, capture_output=True
    )
    address: str = Path("page.html").resolve().as_uri()
    events: list[str] = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("request", lambda request: events.append(request.url))
        page.on("pageerror", lambda error: events.append(str(error)))
        page.goto(address)
        yield page
    assert events == [address], events


def check_page() -> None:
    Path(NAME).write_text("zZ000\n11110\n00M10\n01110\n00000\n15 15\n")
    with opened("-p", "marine") as page:
        assert page.inner_text("h1") == f"marine: {NAME}"
        page.click("#next")
        page.keyboard.press("ArrowRight")
        assert page.inner_text("#counter") == "Move 2 of 30"
        page.keyboard.press("End")
        assert "Z 0, z 0" in page.inner_text("#caption") and page.is_disabled("#next")
        assert "Z 0, z 0" in page.inner_text("#board")
        assert page.locator(".piece").all_text_contents() == ["M"]
        page.click("#moves li:nth-child(5) button")
        page.keyboard.press("ArrowLeft")
        assert page.inner_text("[aria-current]").startswith("3. ")


def check_levels() -> None:
    levels: dict[str, str] = {
        NAME: "7#|#@$--.#|7#",
        "Stuck": "5#|#$@.#|5#",
        "Long": "15#|#@$10-.#|15#",
        "Vast": "12#|#@9-#|#-4($-)-#|#10-#|#-4(.-)-#|12#",
    }
    Path(NAME).write_text("".join(f"; {title}\n{rows}\n" for title, rows in levels.items()))
    with opened("explore", "-p", "sokoban", "--merged", "--node-limit", "1000") as page:

        def titles() -> list[str]:
            return [text.split("\n")[0] for text in page.locator("tbody th").all_inner_texts()]

        assert titles() == list(levels), titles()
        assert page.inner_text("#summary").startswith("2 solvable, 1 unsolvable, 1 unknown")
        page.get_by_role("button", name="shortest").focus()
        page.keyboard.press("Enter")
        assert titles()[:2] == [NAME, "Long"], titles()
        page.keyboard.press("Enter")
        assert titles()[:2] == ["Long", NAME], titles()
        assert page.locator(".plot").count() == 3 and page.locator(".board").count() == 6
        overflows: str = "(e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight"
        scrolls: str = f"(e) => getComputedStyle(e).overflow != 'visible' && ({overflows})(e)"
        assert not any(figure.evaluate(scrolls) for figure in page.locator("figure").all())
        for width in [1400, 900, 400]:
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, width


def check_audit() -> None:
    Path(NAME).write_text("oooooooooBooAAoBooooCCoooooooooooooo\n")
    with opened("audit", "-p", "rush-hour") as page:
        assert page.inner_text("tbody th") == NAME
        assert page.locator("td.mechanic").all_inner_texts() == ["needs", "needs", "2"]
        page.get_by_role("button", name="Play solution 1").click()
        page.keyboard.press("End")
        assert page.inner_text("#playing") == f"{NAME}: solution 1"
        assert page.inner_text("[aria-current]") == "2. A right 4"


check_graph()
check_audit()
check_page()
check_levels()
print("the pictures work")
