"""Measures "hide similar" with the whole filter at its default settings. docs/similar.md has the results.

python scripts/evaluate_similar.py cases tests/similar/cases/report.txt
python scripts/evaluate_similar.py kinds DATA [--split dev]
python scripts/evaluate_similar.py speed DATA
"""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nicofilter.core import Comment, Page
from nicofilter.filter import Filter
from nicofilter.filter.batch import Batch
from nicofilter.filter.similar import Similar
from nicofilter.model.bundle import Model
from nicofilter.profile import Click, Profile
from nicofilter_trainer.nuisance.labels import key_of, read_labels

PAGE = Page("niconico", "sm1")
FEWEST_MEMBERS = 20
# Subjects that the model has no output for. A pattern stands in for labels, so it misses some members.
UNTRAINED = {
    "voice actors": "声優|中の人|CV|の声|この声|ボイス",
    "animation": "作画|作監|キャラデザ|CG|原画",
    "source work": "原作|漫画|マンガ|小説|ラノベ|カットされ",
    "songs": "OP|ED|BGM|主題歌|曲",
    "war": "戦争|軍|兵|銃|戦車|砲",
    "money": "給料|税|年収|借金|[0-9万億]円|金持|お金",
    "school": "学校|先生|高校|中学|小学|授業|教師",
}
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def hides(texts: Sequence[str]) -> tuple[Click, ...]:
    return tuple(Click(id=n, action="hide_similar", text=text) for n, text in enumerate(texts, 1))


def thread(texts: Sequence[str]) -> list[Comment]:
    return [Comment(str(n), text) for n, text in enumerate(texts)]


def reasons(model: Model, clicked: Sequence[str], comments: Sequence[Comment]) -> NDArray[np.str_]:
    found = np.full(len(comments), "", "U9")
    for verdict in Filter(model, Profile(clicks=hides(clicked))).classify(PAGE, comments):
        found[int(verdict.id)] = verdict.reason
    return found


@click.group()
@click.option("--model", type=FOLDER, help="A bundle other than the default one.")
@click.pass_context
def main(context: click.Context, model: Path | None) -> None:
    context.obj = Model(model)


@main.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--errors", is_flag=True, help="List the wrong verdicts.")
@click.pass_obj
def cases(model: Model, file: Path, errors: bool) -> None:
    """One click: its respellings and paraphrases should go, and its look-alikes stay."""
    names = {"=": "respellings hidden", "+": "paraphrases hidden", "-": "look-alikes left"}
    right = defaultdict(list)
    for block in file.read_text("utf-8").strip().split("\n\n")[1:]:
        clicked, *lines = block.splitlines()
        for line in lines:
            texts = line[2:].split(" | ")
            for text, reason in zip(texts, reasons(model, [clicked], thread(texts)), strict=True):
                right[line[0]].append((reason == "similar") != (line[0] == "-"))
                if errors and not right[line[0]][-1]:
                    print(clicked, line[0], text)
    for mark, name in names.items():
        print(f"{name}: {sum(right[mark])} of {len(right[mark])} ({np.mean(right[mark]):.1%})")


def _sets(data: Path, split: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Tables of `text`, its `kinds`, and whether it was drawn at `random`."""
    mixed = pd.read_json(data / "labelled/genre.jsonl", lines=True, dtype=False)[int(split == "test") :: 2]
    yield "subjects", mixed.assign(kinds=[{genre} - {"none"} for genre in mixed["genre"]], random=True)

    texts = pd.read_parquet(data / "danmaku/comments.parquet", columns=["text"]).drop_duplicates()
    labels = read_labels().query("split == @split").drop_duplicates("key")
    danmaku = labels.merge(texts.assign(key=texts["text"].map(key_of)).drop_duplicates("key"))
    danmaku["random"] = danmaku["stratum"] == "uniform"
    yield "danmaku", danmaku.assign(kinds=[set(tags.split()) - {"edge"} for tags in danmaku["tags"]])
    found = pd.DataFrame({name: danmaku["text"].str.contains(pattern) for name, pattern in UNTRAINED.items()})
    yield "untrained", danmaku.assign(kinds=[set(found.columns[row]) for row in found.to_numpy()])


def _trials(model: Model, table: pd.DataFrame, kind: str, trials: int) -> Iterator[dict[str, float]]:
    table = table.assign(member=[kind in kinds for kinds in table["kinds"]]).query("member or random")
    member, comments = table["member"].to_numpy(), thread(table["text"].tolist())
    before = reasons(model, [], comments)
    rng = np.random.default_rng(0)
    for count in (3, 10) * trials:
        clicked = rng.choice(np.flatnonzero(member), count, replace=False)
        after = reasons(model, [comments[row].text for row in clicked], comments)
        rest = np.setdiff1d(np.flatnonzero(member), clicked)
        yield {
            "clicks": count,
            "no clicks": (before[rest] != "").mean(),
            "similar": (after[rest] == "similar").mean(),
            "hidden": (after[rest] != "").mean(),
            "others": ((after != "") & (before == ""))[~member].mean(),
        }


@main.command()
@click.argument("data", type=FOLDER)
@click.option("--split", type=click.Choice(["dev", "test"]), default="test", help="Tune on dev only.")
@click.option("--trials", default=10, help="Random choices of clicks, for each kind and number of clicks.")
@click.pass_obj
def kinds(model: Model, data: Path, split: str, trials: int) -> None:
    """Several clicks: the percentage of the rest of the kind hidden, and of other comments newly hidden."""
    for name, table in _sets(data, split):
        sizes = table["kinds"].explode().value_counts()
        results = pd.DataFrame(
            {"kind": f"{kind} ({size})", **trial}
            for kind, size in sizes[sizes >= FEWEST_MEMBERS].items()
            for trial in _trials(model, table, str(kind), trials)
        )
        means = results.pivot_table(index="kind", columns="clicks", sort=False) * 100
        means.loc["mean"] = means.mean()
        print(f"\n{name}\n{means.round(2).to_string()}", flush=True)


def _milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(11):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times)) * 1000


def _time(model: Model, batch: Batch, clicks: tuple[Click, ...]) -> None:
    earlier, judge = Similar(model, clicks[:-1]), Similar(model, clicks)
    judging = _milliseconds(lambda: judge.judge(batch))
    clicking = _milliseconds(lambda: earlier.updated(clicks).judge(batch))
    starting = _milliseconds(lambda: Similar(model, clicks))
    print(
        f"{len(clicks):5} clicks: judge {judging:.1f}, click and judge {clicking:.1f}, start {starting:.1f}"
    )


@main.command()
@click.argument("data", type=FOLDER)
@click.pass_obj
def speed(model: Model, data: Path) -> None:
    """This judge's milliseconds of CPU on a typical thread, with clicks on real comments of other videos."""
    threads = json.loads((data / "danmaku/threads_typical.json").read_bytes())["data"]["threads"]
    batch = Batch(model, Profile(), PAGE, thread([c["body"] for fork in threads for c in fork["comments"]]))
    labelled = pd.read_json(data / "labelled/danmaku.jsonl", lines=True, dtype=False)
    texts = labelled.sample(frac=1, random_state=0).sort_values("toxicity", ascending=False, kind="stable")
    for count in (1, 5, 20, 200, 2000):
        _time(model, batch, hides(texts["text"][:count].tolist()))


if __name__ == "__main__":
    main()
