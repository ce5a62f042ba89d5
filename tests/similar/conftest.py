"""Helpers for the tests of "hide similar"."""

import pytest

from nicofilter.core import Comment, Page
from nicofilter.filter import Filter
from nicofilter.profile import Click, Profile, Settings

PAGE = Page("niconico", "sm1")


@pytest.fixture(scope="session")
def taught():
    """A profile with the model's judges off. A click is a text to hide, or a dict of its fields."""

    def run(*clicks):
        fields = [{"text": each} if isinstance(each, str) else each for each in clicks]
        numbered = (Click(**{"id": n, "action": "hide_similar"} | each) for n, each in enumerate(fields, 1))
        return Profile(Settings(toxicity=0, off_topic=0), tuple(numbered))

    return run


@pytest.fixture(scope="session")
def hidden(model, taught):
    """The texts that some clicks hide, each with the number of the click to blame."""

    def run(clicks, texts, page=PAGE, judge=None):
        judge = judge or Filter(model, taught(*clicks))
        verdicts = judge.classify(page, [Comment(str(n), text) for n, text in enumerate(texts)])
        assert all(verdict.reason == "similar" for verdict in verdicts)
        return {texts[int(verdict.id)]: verdict.cause for verdict in verdicts}

    return run
