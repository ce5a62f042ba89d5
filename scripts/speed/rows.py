"""One function for each group of the table's rows. Each starts daemons of its own, so no thread is known."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import msgspec
import numpy as np

from nicofilter.profile import Click, Rule
from nicofilter.store import Store
from speed import peers
from speed.archive import Archive, Thread, tenfold, user_id
from speed.product import Daemon, Tab, new_home, run

_LIVE_GAP_S = 0.005
_IDLE_S = 5


class Bench(NamedTuple):
    archive: Archive
    scale: float
    rounds: int
    bert_batches: int
    cache: Path
    model: Sequence[str]
    """The options that choose the bundle."""

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))


class Row(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool | None = None


def _time(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def _spread(seconds: Sequence[float]) -> str:
    return f"{_time(median(seconds))} ({_time(min(seconds))} to {_time(max(seconds))})"


def _ratio(slow: Sequence[float], fast: Sequence[float]) -> float:
    """Each round's pair ran together, so a change in the machine's load cancels."""
    return median(a / b for a, b in zip(slow, fast, strict=True))


def _timed(work: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    start = time.perf_counter()
    work(texts)
    return time.perf_counter() - start


def _classify(daemon: Daemon, thread: Thread) -> float:
    seconds = daemon.tab.time(thread.request())
    daemon.settle()
    return seconds


def thread(bench: Bench) -> Iterator[Row]:
    minilm, bert, size = peers.MiniLM(bench.cache), peers.Bert(), bench.archive.size
    for peer in minilm, bert:
        peer.encode(["うぽつ"] * peers.BATCH)
    ours, int8, fp32 = [], [], []
    starts = range(0, size, peers.BATCH)
    count = min(bench.bert_batches, len(starts))
    with new_home() as home, Daemon(home, bench.model) as daemon:
        for number, each in enumerate(islice(bench.archive.threads(), bench.rounds)):
            texts = [comment.text for comment in each.comments]
            time.sleep(0.5)  # The peers' threads spin for a while after their work.
            ours.append(_classify(daemon, each))
            int8.append(_timed(minilm.encode, texts))
            chosen = sorted(random.Random(number).sample(starts, count))
            part = [text for start in chosen for text in texts[start : start + peers.BATCH]]
            fp32.append(_timed(bert.encode, part) * size / len(part))
    ratio = _ratio(int8, ours)
    yield Row(f"A new {size:,}-comment thread, socket to socket", _spread(ours))
    yield Row("The same by MiniLM-L12, int8 on ONNX Runtime", _spread(int8))
    yield Row(f"The same by BERT-base, fp32, scaled from {count} of its {len(starts)} batches", _spread(fp32))
    yield Row("Speed against MiniLM", f"{ratio:.0f} times", "≥ 25 times", ratio >= 25)
    yield Row("Speed against BERT-base", f"{_ratio(fp32, ours):,.0f} times")


def _chat(threads: Iterator[Thread]) -> Iterator[bytes]:
    for page, comments in threads:
        yield from (Thread(page, [comment]).request() for comment in comments)


def _say(tab: Tab, chat: Iterator[bytes]) -> float:
    time.sleep(_LIVE_GAP_S)
    return tab.time(next(chat))


def live(bench: Bench) -> Iterator[Row]:
    threads, chat = bench.archive.threads(), _chat(bench.archive.past(10**6))
    with new_home() as home, Daemon(home, bench.model) as daemon, ThreadPoolExecutor(1) as other:
        tab = daemon.new_tab()
        alone, beside = [_say(tab, chat) for _ in range(bench.scaled(1000))], []
        for request in [tenfold(threads).request() for _ in range(bench.rounds)]:
            sent = other.submit(daemon.tab.time, request)
            beside.append(_say(tab, chat))
            while not sent.done():
                beside.append(_say(tab, chat))
            sent.result()
    other_tab = f"while another tab sends {10 * bench.archive.size:,}"
    for what, seconds, most_ms in ("alone", alone, 10), (other_tab, beside, 50):
        p99 = float(np.percentile(seconds, 99))
        measured = f"p99 {_time(p99)}, median {_time(median(seconds))} of {len(seconds):,}"
        yield Row(f"One live comment, {what}", measured, f"p99 ≤ {most_ms} ms", p99 * 1000 <= most_ms)


def large(bench: Bench) -> Iterator[Row]:
    threads, size = bench.archive.threads(), bench.archive.size
    small, long = [], []
    with new_home() as home, Daemon(home, bench.model) as daemon:
        for _ in range(bench.rounds):
            small.append(_classify(daemon, next(threads)))
            long.append(_classify(daemon, tenfold(threads)))
        peak = daemon.megabytes("VmHWM")
    ratio = _ratio(long, small)
    measured = f"{_spread(long)}: {ratio:.1f} times {size:,}"
    yield Row(f"{10 * size:,} comments", measured, "≤ 12 times", ratio <= 12)
    yield Row("Peak memory over those", f"{peak:.0f} MB", "≤ 300 MB", peak <= 300)


def _teach(bench: Bench, home: Path) -> str:
    authors, count = bench.scaled(20_000), bench.scaled(2000)
    texts = bench.archive.disliked(3 * count)
    words = list(dict.fromkeys(word for text in texts[count:] if (word := text[2:7]).isalpha()))[:count]
    words += texts[count : 2 * count - len(words)]
    with Store(home) as store:
        store.rules.merge([Rule(kind="author", pattern=user_id(7 * number)) for number in range(authors)])
        store.rules.merge([Rule(kind="word", pattern=word) for word in words])
        store.clicks.merge([Click(action="hide_similar", text=text) for text in texts[:count]])
    return f"{authors:,} blocked authors, {count:,} word rules, {count:,} clicks"


def _click(daemon: Daemon, shown: Thread) -> float:
    """From a click on a comment that is showing, to the page's new verdicts."""
    _classify(daemon, shown)
    hidden = {verdict["id"] for verdict in daemon.tab.reply["verdicts"]}
    comment = max(
        (c for c in shown.comments if c.id not in hidden and len(c.text) < 30), key=lambda c: len(c.text)
    )
    seconds = daemon.tab.ask("feedback", action="hide_similar", page=shown.page, comment=comment)
    seconds += _classify(daemon, shown)
    if comment.id not in {verdict["id"] for verdict in daemon.tab.reply["verdicts"]}:
        raise RuntimeError("The click had no effect.")
    return seconds


def history(bench: Bench) -> Iterator[Row]:
    total, sent = bench.scaled(10**6), 0
    resident: dict[int, float] = {}
    with new_home() as home:
        with Daemon(home, bench.model) as daemon:
            for past in bench.archive.past(total):
                daemon.tab.time(past.request())
                sent += len(past.comments)
                resident.setdefault(4 * sent // total, daemon.megabytes())
            daemon.settle()
            peak, before = daemon.megabytes("VmHWM"), daemon.cpu_s()
            time.sleep(_IDLE_S)
            idle = daemon.cpu_s() - before
        quarters = ", ".join(f"{megabytes:.0f}" for megabytes in resident.values())
        yield Row(f"Memory at first, and after each quarter of {sent:,} comments", f"{quarters} MB", "flat")
        yield Row("Peak memory over those", f"{peak:.0f} MB", "≤ 300 MB", peak <= 300)
        yield Row(f"CPU time in {_IDLE_S} idle seconds", _time(idle), "none", idle == 0)

        taught, threads = _teach(bench, home), bench.archive.threads()
        with Daemon(home, bench.model) as heavy, new_home() as other, Daemon(other, bench.model) as empty:
            rounds = [(_classify(heavy, t), _classify(empty, t)) for t in islice(threads, bench.rounds)]
            clicks = [_click(heavy, each) for each in islice(threads, 3)]
            for request in [tenfold(threads).request() for _ in range(3)]:
                heavy.tab.time(request)
            heavy.settle()
            peak = heavy.megabytes("VmHWM")
    slow, fast = zip(*rounds, strict=True)
    ratio = _ratio(slow, fast)
    measured = f"{_spread(slow)}: {ratio:.2f} times an empty profile"
    yield Row(f"A thread with that history and {taught}", measured, "≤ 2 times", ratio <= 2)
    yield Row("With that profile: a click, until the thread's new verdicts", _spread(clicks))
    yield Row("With that profile: daemon ready", _time(heavy.ready_s), "≤ 1.5 s", heavy.ready_s <= 1.5)
    huge = f"three requests of {10 * bench.archive.size:,} in a row"
    yield Row(f"With that profile: peak memory, after {huge}", f"{peak:.0f} MB", "≤ 300 MB", peak <= 300)


def click(bench: Bench) -> Iterator[Row]:
    with new_home() as home, Daemon(home, bench.model) as daemon:
        seconds = [_click(daemon, each) for each in islice(bench.archive.threads(), bench.rounds)]
    yield Row("A click, until the thread's new verdicts", _spread(seconds))


def start(bench: Bench) -> Iterator[Row]:
    ready, helped = [], []
    with new_home() as home:
        for _ in range(bench.rounds):
            with Daemon(home, bench.model) as daemon:
                ready.append(daemon.ready_s)
            helped.append(run(home, "--help"))
    yield Row(
        "Daemon ready, from launch to `hello` answered", _spread(ready), "≤ 1.5 s", median(ready) <= 1.5
    )
    yield Row("`nicofilter --help`", _spread(helped), "≤ 150 ms", median(helped) <= 0.15)


def _command(content: bytes, name: str, *arguments: str) -> float:
    """The median of three runs on this file, each with a new state folder."""
    seconds = []
    for _ in range(3):
        with new_home() as home:
            (home / name).write_bytes(content)
            seconds.append(run(home, *(word.format(home / name) for word in arguments)))
    return median(seconds)


def files(bench: Bench) -> Iterator[Row]:
    threads = bench.archive.threads()
    for each in next(threads), tenfold(threads):
        seconds = _command(each.nvcomment(), "a.json", "filter", "{}", "-o", "{}.json", *bench.model)
        yield Row(f"`filter -o`, {len(each.comments):,} comments of nvcomment JSON", _time(seconds))


def imports(bench: Bench) -> Iterator[Row]:
    for count in bench.scaled(2000), bench.scaled(20_000):
        items = [{"type": "id", "source": user_id(number)} for number in range(count)]
        seconds = _command(msgspec.json.encode({"data": {"items": items}}), "a.json", "rules", "import", "{}")
        yield Row(f"`rules import`, {count:,} rules", _time(seconds))
    for count in bench.scaled(20_000), bench.scaled(200_000):
        pairs = np.random.default_rng(0).integers(1, count // 5 + 2, (count, 2))
        edges = "source,target\n" + "".join(f"{a},{b}\n" for a, b in pairs)
        seconds = _command(edges.encode(), "a.csv", "follows", "import", "{}")
        yield Row(f"`follows import`, {count:,} follows", _time(seconds))


GROUPS = {group.__name__: group for group in (thread, live, large, history, click, start, files, imports)}
