"""Recipes, and what a run redoes."""

import json

import pytest

from nicofilter.model.tokenizer import read_tokenizer
from nicofilter_trainer.recipe import read_recipe, recipe_names
from nicofilter_trainer.report import Report, write_report
from nicofilter_trainer.stages import STAGES

RECIPE = """
[corpus.sources.a]
path = "a.jsonl"
[vocabulary]
size = 100
min_authors = 5
character_coverage = 1.0
"""


@pytest.fixture(autouse=True)
def comments(data):
    rows = [{"text": f"みんなの言葉{number}", "author": number} for number in range(30)]
    rows += [{"text": f"秘密の合図{number}", "author": "one"} for number in range(200)]
    (data / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize("name", recipe_names())
def test_every_built_in_recipe_is_valid(name):
    assert read_recipe(name).steps


@pytest.mark.parametrize(
    ("recipe", "arguments", "named"),
    [
        (RECIPE + "sise = 3", [], "sise"),
        (RECIPE + "[mystery]", [], "mystery"),
        (RECIPE + "[topic]\npayoff = 16", [], "payoff"),
        (RECIPE + "oops\n", [], "line 8"),
        (RECIPE, ["--set", "vocabulary.size=big"], "size"),
        (RECIPE, ["--set", "nowhere.size=1"], "nowhere"),
        (RECIPE, ["--set", "corpus.sources.a.path=gone.csv"], "gone.csv"),
        (RECIPE, ["vocabulary"], "needs the step corpus"),
        (RECIPE, ["export"], "no step export"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_is_named_before_any_work_is_done(train, out, recipe, arguments, named):
    assert named in train(recipe, *arguments, ok=False)
    assert not list(out.glob("work/*/section.html"))


def test_a_step_is_redone_only_when_its_settings_or_inputs_change(train, out):
    train(RECIPE, "corpus")
    assert "corpus: already done\nvocabulary: running" in train(RECIPE)
    assert "running" not in train(RECIPE)
    assert "corpus: already done\nvocabulary: running" in train(RECIPE, "--set", "vocabulary.size=90")
    train(RECIPE, "corpus", "--again")
    assert "vocabulary: running" in train(RECIPE, "--set", "vocabulary.size=90")


def test_undoing_a_slip_brings_the_old_work_back(train):
    train(RECIPE)
    assert "vocabulary: running" in train(RECIPE, "--set", "corpus.test_share=0.1")
    assert "running" not in train(RECIPE)


def test_a_corpus_that_has_grown_is_read_again(train, data):
    train(RECIPE, "corpus")
    with (data / "a.jsonl").open("a") as file:
        file.write('\n{"text": "more"}')
    assert "corpus: running" in train(RECIPE, "corpus")


def test_a_phrase_of_one_author_stays_out_of_the_vocabulary(train, out):
    def pieces():
        tokenizer = read_tokenizer(out / "work/vocabulary")
        return "".join(tokenizer.processor.id_to_piece(list(range(tokenizer.size))))

    train(RECIPE, "--set", "vocabulary.min_authors=1")
    assert "秘密" in pieces()
    train(RECIPE)
    assert "みんな" in pieces()
    assert "秘" not in pieces()


def test_help_lists_every_stage_and_a_missing_extra_says_how_to_get_it(python):
    without_torch = "import sys; sys.modules['torch'] = None; from nicofilter.cli import main; main()"
    listed = python("-c", without_torch, "train", "--help").communicate()[0]
    assert all(stage in listed for stage in STAGES)
    refusal = python("-c", without_torch, "train", "--recipe", "tiny").communicate()[0]
    assert "[train]" in refusal
    assert "Traceback" not in refusal


def test_comment_text_stays_text_in_the_report_and_the_terminal(tmp_path, capsys):
    report = Report(tmp_path)
    report.table("Errors", [{"text": "<script>[bold]\x1b[2J"}])
    report.save("step", read_recipe("tiny").steps[0].settings)
    write_report(tmp_path, "test", [tmp_path])
    assert "&lt;script&gt;" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script>[bold] [2J" in capsys.readouterr().out
