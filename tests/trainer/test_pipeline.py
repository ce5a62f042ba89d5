"""Whole runs: the tiny recipe, two processes, a kill, and a Hugging Face encoder."""

import json
import time

import pytest
import torch
from safetensors.torch import load_file
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast, RobertaConfig, RobertaForMaskedLM

from nicofilter.model.bundle import Model
from nicofilter.model.modules import TorchNetwork
from nicofilter_trainer import export
from nicofilter_trainer.network import CommentNet
from nicofilter_trainer.report import read_tables
from nicofilter_trainer.topic.coverage import TABLE

WORDS = {"cooking": "塩味鍋飯", "animal": "猫犬鳥魚", "train": "駅線鉄急"}
CORPUS = '[corpus]\nsources.a.path = "a.jsonl"\ntest_share = 0.3\n'
SMALL = f"""{CORPUS}
[vocabulary]
size = 40
min_authors = 2
[pretrain]
max_tokens = 8
training = {{ steps = 120, batch_size = 4, checkpoint_every = 20 }}
"""
TOPIC = f"""
[topic]
genres = {list(WORDS)}
payoff = 2.5
training = {{ steps = 60, batch_size = 8, learning_rate = 3e-3 }}
[coverage]
genres = {list(WORDS)}
"""
BASE_INSTALL = (
    "import sys; sys.modules.update(dict.fromkeys(['torch', 'transformers', 'tokenizers', 'onnx']));"
    "from nicofilter.cli import main; main()"
)


@pytest.fixture(autouse=True)
def comments(data):
    rows = [
        {"text": first + second + ending, "genre": genre}
        for genre, words in WORDS.items()
        for first in words
        for second in words
        for ending in "だねよ"
    ]
    (data / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))


def finish(process):
    printed = process.communicate()[0]
    assert process.returncode == 0, printed
    return printed


def accuracy(out):
    return read_tables(out / "work/coverage")[TABLE][0]["accuracy DG"]


def test_the_tiny_recipe_gives_a_bundle_that_the_base_install_serves(cli, python, out, data, stopped_daemon):
    cli("train", "--recipe", "tiny", "--out", out)
    printed = finish(python("-c", BASE_INSTALL, "filter", data / "a.jsonl", "--model", out, "--json"))
    assert sum(json.loads(printed.splitlines()[0])["genres"].values()) == pytest.approx(1, abs=0.01)
    assert stopped_daemon.start("--model", out).connect().hidden("かわいい") == {}
    report = (out / "report.html").read_text(encoding="utf-8")
    assert all(part in report for part in ("accuracy DG", "Risk against coverage", "Embeddings of"))
    assert b"nicofilter_trainer" not in (out / "network.onnx").read_bytes()


def test_two_processes_train_one_model_under_torchrun(python, tmp_path, data, out):
    recipe = tmp_path / "two.toml"
    recipe.write_text(SMALL + TOPIC)
    torchrun = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    options = ["--set", "pretrain.method=electra", "--set", "pretrain.training.steps=25"]
    printed = finish(
        python(
            *torchrun, "-m", "nicofilter_trainer", "--recipe", recipe, "--data", data, "--out", out, *options
        )
    )
    assert printed.count("pretrain: running") == 1
    assert accuracy(out) > 0.9


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(python, train, tmp_path, data, out):
    train(SMALL)
    killed = tmp_path / "killed"
    arguments = [
        "-m",
        "nicofilter",
        "train",
        "--recipe",
        tmp_path / "recipe.toml",
        "--data",
        data,
        "--out",
        killed,
    ]
    process = python(*arguments)
    while not list(killed.glob("work/pretrain/checkpoints/*/[0-9]*")):
        assert process.poll() is None, process.communicate()[0]
        time.sleep(0.01)
    process.kill()
    process.communicate()
    printed = finish(python(*arguments))
    assert "vocabulary: already done" in printed
    assert "Resumed at step" in printed
    resumed, unbroken = (load_file(run / "work/pretrain/network.safetensors") for run in (killed, out))
    torch.testing.assert_close(resumed, unbroken, atol=1e-3, rtol=0)
    assert not list(killed.glob("work/pretrain/*/"))


@pytest.fixture
def general(data):
    """A small RoBERTa in a folder. Its padding id is not 0, and its texts have special tokens."""
    names = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *"".join(WORDS.values())]
    tokenizer = Tokenizer(models.WordLevel({name: place for place, name in enumerate(names)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex("."), "isolated")
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    special = dict(
        zip(["bos_token", "pad_token", "eos_token", "unk_token", "mask_token"], names, strict=False)
    )
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(data / "general")
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    RobertaForMaskedLM(RobertaConfig(vocab_size=len(names), **sizes)).save_pretrained(data / "general")
    return f"{CORPUS}[pretrain]\nmodel = '{data / 'general'}'\ntraining.steps = 5\n"


def test_a_hugging_face_encoder_is_continued_and_served_by_onnx_and_torch_alike(train, general, out):
    train(general + TOPIC + '[export]\nnetwork = "topic"')
    assert accuracy(out) > 0.9
    model, texts = Model(out, "cpu"), ["猫犬だ", "駅線だ" * 100, "<pad>", ""]
    readings = model.read(texts)
    assert [model.manifest.genres[place] for place in readings.genres[:2].argmax(1)] == ["animal", "train"]
    ids = CommentNet.load(out).tokenise(texts).ids(torch.arange(len(texts)).numpy()).numpy()
    by_torch = TorchNetwork(out, model.manifest, "cpu")(ids)
    assert max(export.differences(readings, by_torch).values()) < 1e-4


def test_a_frozen_encoder_is_left_as_it_was(train, general, out):
    train(general + TOPIC, "--set", "topic.frozen=encoder", "--set", "pretrain.method=electra")
    before, after = (CommentNet.load(out / "work" / name) for name in ("pretrain", "topic"))
    torch.testing.assert_close(before.encoder.state_dict(), after.encoder.state_dict())


def test_an_export_that_disagrees_or_reads_unfolded_text_writes_no_bundle(train, general, out):
    recipe = general + '[export]\nnetwork = "pretrain"\ntolerance = 0'
    assert "differs from the torch one" in train(recipe, ok=False)
    assert "unfolded" in train(recipe, "--set", "pretrain.fold=false", ok=False)
    assert not (out / "manifest.json").exists()
