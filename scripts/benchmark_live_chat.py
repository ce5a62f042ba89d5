"""Measure what the extension adds to live chat, in a real Chromium with a real daemon.

    python scripts/benchmark_live_chat.py THREADS.json [--site nicolive|youtube] [--seconds 30]

The texts come from a Niconico `/v1/threads` response, each made new to the daemon. The chat is fed from
inside the page, below the extension's hook, so all of the delay is the extension's. On Niconico Live it runs
from a frame's arrival to the page reading it; on YouTube, from a response's arrival to the row showing.
"""

import json
import shutil
import tempfile
from pathlib import Path

import click
import numpy as np
import psutil
from benchmark_browser import EXTENSION, paired_browser
from playwright.sync_api import BrowserContext, Page

ADDRESSES = {
    "nicolive": "https://live.nicovideo.jp/watch/lv1",
    "youtube": "https://www.youtube.com/live_chat?v=live1",
}
FEED = Path(__file__).with_name("live_chat_feed.js")
PROCESS_MARKS = {"browser": "chromium", "background": "--extension-process", "daemon": "nicofilter serve"}
RATE = 100
BURST = 200
CHECKPOINTS = 5


def with_every_site(extension: Path, folder: Path) -> Path:
    """A copy that needs no permission prompt."""
    path = shutil.copytree(extension, folder) / "manifest.json"
    manifest = json.loads(path.read_bytes())
    manifest["host_permissions"] += manifest.pop("optional_host_permissions")
    path.write_text(json.dumps(manifest), "utf-8")
    return folder


def open_chat(browser: BrowserContext, site: str, texts: list[str]) -> Page:
    browser.pages[-1].wait_for_timeout(1000)  # The adapters are being registered.
    page = browser.new_page()
    page.set_viewport_size({"width": 400, "height": 600})  # The size of a chat panel.
    page.add_init_script(path=FEED)
    page.route("**/*", lambda route: route.fulfill(body="<div id=items></div>", content_type="text/html"))
    page.goto(ADDRESSES[site])
    page.evaluate("([site, texts]) => chat.start(site, texts)", [site, texts])
    return page


def processes(part: str) -> list[psutil.Process]:
    children = psutil.Process().children(recursive=True)
    return [child for child in children if PROCESS_MARKS[part] in " ".join(child.cmdline())]


def cpu_seconds() -> dict[str, float]:
    return {part: sum(sum(each.cpu_times()[:2]) for each in processes(part)) for part in PROCESS_MARKS}


def memory(browser: BrowserContext, page: Page) -> str:
    devtools = browser.new_cdp_session(page)
    devtools.send("HeapProfiler.collectGarbage")
    heap = devtools.send("Runtime.getHeapUsage")["usedSize"]
    nodes = devtools.send("Memory.getDOMCounters")["nodes"]
    devtools.detach()
    background, daemon = (
        sum(process.memory_info().rss for process in processes(part)) for part in ("background", "daemon")
    )
    return (
        f"page heap {heap / 1e6:.1f} MB, {nodes:,} nodes; "
        f"extension process {background / 1e6:.0f} MB; daemon {daemon / 1e6:.0f} MB"
    )


@click.command(help=__doc__)
@click.argument("threads", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--site", type=click.Choice(list(ADDRESSES)), default="nicolive")
@click.option("--seconds", default=30, help="How long to send 100 comments a second.")
@click.option("--comments", default=100_000, help="How many to send afterwards, in bursts, to watch memory.")
@click.option("--extension", default=EXTENSION, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(threads: Path, site: str, seconds: int, comments: int, extension: Path) -> None:
    forks = json.loads(threads.read_bytes())["data"]["threads"]
    texts = [comment["body"] for fork in forks for comment in fork["comments"]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with paired_browser(folder, with_every_site(extension, folder / "extension")) as browser:
            page = open_chat(browser, site, texts)
            before = cpu_seconds()
            delays = page.evaluate("([count, rate]) => chat.pace(count, rate)", [seconds * RATE, RATE])
            used = {part: (now - before[part]) / seconds for part, now in cpu_seconds().items()}
            hidden = seconds * RATE - len(delays)
            if not hidden:
                raise click.ClickException("Nothing was hidden, so the filter may not have run.")
            median, p99, worst = np.percentile(delays, [50, 99, 100])
            click.echo(f"{seconds * RATE:,} comments at {RATE} a second, {hidden} hidden")
            click.echo(f"added delay: median {median:.1f} ms, p99 {p99:.1f} ms, worst {worst:.1f} ms")
            click.echo("share of a core: " + ", ".join(f"{part} {share:.0%}" for part, share in used.items()))
            step = comments // CHECKPOINTS
            for done in range(step, comments + 1, step) if step else ():
                page.evaluate("([count, burst]) => chat.flood(count, burst)", [step, BURST])
                click.echo(f"after {done:,} more: {memory(browser, page)}")


if __name__ == "__main__":
    main()
