"""Tells the texts that a Japanese model can judge from those that it cannot."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nicofilter.text import code_points

_KANA, _HAN, _CHINESE, _FOREIGN = 1, 2, 3, 4
_LONGEST_JAPANESE_WITHOUT_KANA = 8


def _scripts() -> NDArray[np.uint8]:
    scripts = np.zeros(0x10000, np.uint8)
    scripts[ord("ぁ") : ord("ゖ") + 1] = _KANA
    han = np.arange(0x4E00, 0xA000)
    in_japan = "".join(map(chr, han.tolist())).encode("cp932", "replace").decode("cp932")
    scripts[han] = np.where(code_points(in_japan) == han, _HAN, _CHINESE)
    # Folding leaves a space only between Latin words.
    scripts[ord(" ")] = _FOREIGN
    for first, last in ((0xE0, 0x24F), (0x400, 0xE7F), (0xAC00, 0xD7A3)):
        scripts[first : last + 1] = _FOREIGN
    scripts[code_points("的了是我他很也都有好看們這個真太")] = _FOREIGN
    return scripts


_SCRIPTS = _scripts()


def japanese(folded: Sequence[str], kana_only: bool = False) -> NDArray[np.bool_]:
    """Which folded texts are Japanese, or have no language, like `www` and dates.

    Kanji alone could be Chinese: it counts only when short, and never with `kana_only`.
    """
    scripts = _SCRIPTS.take(code_points("".join(folded)), mode="clip")
    rows = np.arange(len(folded)).repeat(np.fromiter(map(len, folded), np.intp, len(folded)))
    counts = np.bincount(rows * 5 + scripts, minlength=len(folded) * 5).reshape(-1, 5)
    _, kana, han, chinese, foreign = counts.T
    plain = (chinese + foreign == 0) & (han <= _LONGEST_JAPANESE_WITHOUT_KANA) & (not kana_only)
    return (kana > chinese) | (plain & (counts.sum(1) > 0))
