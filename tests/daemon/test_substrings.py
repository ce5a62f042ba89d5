from hypothesis import given, settings
from hypothesis import strategies as st

from nicofilter.filter.substrings import Substrings

TEXTS = st.builds(
    lambda gap, text: "-" * gap + text, st.sampled_from([0, 4000]), st.text("aあ𠮷", max_size=5)
)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("aあ𠮷", min_size=1, max_size=3), unique=True), st.lists(TEXTS, max_size=10))
def test_each_substring_is_found_once_in_each_text_that_has_it(wanted, texts):
    expected = [(n, row) for n, word in enumerate(wanted) for row, text in enumerate(texts) if word in text]
    assert sorted(Substrings(wanted).find(texts)) == expected
