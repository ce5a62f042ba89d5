"""Measure the delay that the extension adds to Niconico's player, in a real Chromium with a real daemon.

    python scripts/benchmark_browser.py THREADS.json [--copies 4]

The delay runs from the last byte of the response to the player holding the parsed comments, less the same
for an address that the extension leaves alone. Each round's texts are new to the daemon.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from playwright.sync_api import BrowserContext, sync_playwright

import nicofilter
from nicofilter.store import Store

EXTENSION = Path(nicofilter.__file__).parent / "extension_dist" / "chromium"
WATCH = {"data": {"response": {"video": {"id": "sm1", "title": "アニメ 第1話"}, "genre": {"key": "anime"}}}}
PAGE = f"<meta name='server-response' content='{json.dumps(WATCH)}'>"

LOAD = """async (path) => {
    const tasks = new PerformanceObserver(list => seen.push(...list.getEntries()));
    const seen = [];
    tasks.observe({ type: "longtask" });
    const { data } = await (await fetch(path, { method: "POST" })).json();
    const done = performance.now();
    await new Promise(resolve => setTimeout(resolve, 300));
    return {
        wait: done - performance.getEntriesByName(origin + path)[0].responseEnd,
        longest: Math.max(0, ...seen.map(task => task.duration)),
        comments: data.threads.flatMap(thread => thread.comments).length,
    };
}"""


def new_thread(source: bytes, copies: int, round_: int) -> str:
    """The response, with one more character on each text, so that no cache has seen it."""
    body = json.loads(source)
    for thread in body["data"]["threads"]:
        thread["comments"] = [
            {**comment, "id": f"{comment['id']}{copy}", "body": comment["body"] + chr(0x4E10 + mark)}
            for copy, mark in enumerate(range(round_ * copies, (round_ + 1) * copies))
            for comment in thread["comments"]
        ]
    return json.dumps(body, ensure_ascii=False, separators=(",", ":"))


@contextmanager
def paired_browser(folder: Path, extension: Path) -> Iterator[BrowserContext]:
    command = [sys.executable, "-m", "nicofilter", "serve", "--port", "0"]
    environment = os.environ | {"NICOFILTER_HOME": str(folder / "home")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as daemon:
        try:
            assert daemon.stdout
            port = int(re.findall(r":(\d+)/ws", daemon.stdout.readline())[0])
            with Store(folder / "home") as store, sync_playwright() as playwright:
                browser = playwright.chromium.launch_persistent_context(
                    folder / "profile",
                    executable_path=shutil.which("chromium"),
                    args=[f"--load-extension={extension}", "--disable-gpu"],
                    ignore_default_args=["--disable-extensions"],
                )
                # On install, the options page takes over a blank tab.
                while not (popup := next((tab for tab in browser.pages if "options.html" in tab.url), None)):
                    browser.pages[0].wait_for_timeout(50)
                popup.goto(popup.url.partition("options.html")[0] + "manifest.json")
                for message in (
                    {"type": "set_port", "port": port},
                    {"type": "pair", "code": store.clients.new_code()},
                ):
                    popup.evaluate("message => chrome.runtime.sendMessage(message)", message)
                yield browser
        finally:
            daemon.terminate()


def measure(browser: BrowserContext, body: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Load `body` in a new tab, filtered and then not."""
    with browser.new_page() as page:
        page.route("**/watch/*", lambda route: route.fulfill(body=PAGE, content_type="text/html"))
        page.route("**/v1/*", lambda route: route.fulfill(body=body, content_type="application/json"))
        page.goto("https://www.nicovideo.jp/watch/sm1")
        page.wait_for_timeout(500)  # A real page spends longer than this on its own scripts.
        return page.evaluate(LOAD, "/v1/threads"), page.evaluate(LOAD, "/v1/unfiltered")


@click.command(help=__doc__)
@click.argument("threads", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--copies", default=1, help="Make the thread this many times as long.")
@click.option("--rounds", default=9)
@click.option(
    "--extension", default=EXTENSION, type=click.Path(exists=True, resolve_path=True, path_type=Path)
)
def main(threads: Path, copies: int, rounds: int, extension: Path) -> None:
    source = threads.read_bytes()
    with tempfile.TemporaryDirectory() as folder, paired_browser(Path(folder), extension) as browser:
        results = [measure(browser, new_thread(source, copies, round_)) for round_ in range(rounds)]
    delays = [filtered["wait"] - plain["wait"] for filtered, plain in results]
    hidden = [plain["comments"] - filtered["comments"] for filtered, plain in results]
    longest = statistics.median(filtered["longest"] for filtered, _ in results)
    click.echo(
        f"{results[0][1]['comments']:,} comments, {min(hidden)} to {max(hidden)} hidden, {rounds} rounds"
    )
    click.echo(
        f"added delay: median {statistics.median(delays):.0f} ms, best {min(delays):.0f} ms, "
        f"worst {max(delays):.0f} ms, first {delays[0]:.0f} ms"
    )
    click.echo(f"longest task on the page (median): {f'{longest:.0f} ms' if longest else 'under 50 ms'}")


if __name__ == "__main__":
    main()
