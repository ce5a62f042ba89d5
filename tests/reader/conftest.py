"""Texts chosen by the default model's own scores, so that no test depends on its weights."""

import pandas as pd
import pytest

from nicofilter.filter.toxicity import shifted
from nicofilter.model.manifest import DEFAULT_STRENGTH
from nicofilter.model.reader import MOST_TIP
from nicofilter.text import fold
from nicofilter_trainer.corpus.written import read_written


@pytest.fixture(scope="session")
def written(model):
    """The model-written comments, shuffled, with the model's probability that each is toxic."""
    frame = pd.DataFrame(read_written()).sample(frac=1, random_state=0)
    frame = frame.assign(tags=frame["tags"].str.join(" "), folded=fold(frame["text"].tolist()))
    frame = frame.drop_duplicates("folded", ignore_index=True)
    return frame.assign(toxic=model.read(frame["folded"].tolist()).toxic)


@pytest.fixture(scope="session")
def tagged(written):
    return lambda tag: written["text"][written["tags"] == tag].tolist()


@pytest.fixture(scope="session")
def doubtful(model, written):
    """Comments within a tip of the default threshold, the nearest first. They are cut from toxic ones."""
    starts = written["text"][written["toxicity"] > 0][:1500].tolist()
    texts = [text[:cut] + "だな" for text in starts for cut in (3, 5, 8)]
    frame = pd.DataFrame({"text": texts, "folded": fold(texts)}).drop_duplicates("folded")
    frame["toxic"] = model.read(frame["folded"].tolist()).toxic
    threshold = model.manifest.thresholds.toxic[DEFAULT_STRENGTH - 1]
    within = (frame["toxic"] < threshold - 1e-3) & (shifted(frame["toxic"], MOST_TIP) > threshold)
    texts = frame[within].sort_values("toxic", ascending=False)["text"].tolist()
    return texts[:: max(len(texts) // 20, 1)]
