"""NII's corpora, on files written here in each release's layout, and the first paper's preprocessing."""

import gzip
import io
import json
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nicofilter_trainer.corpus.cleaning import CLEANERS, clean_article, clean_comment, clean_post

MAY_2018 = 1526000000


def lines(*rows):
    return "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows).encode()


def write(path, content):
    """Write bytes, or for a dictionary of members the archive that the name asks for."""
    path.parent.mkdir(exist_ok=True)
    if isinstance(content, bytes):
        path.write_bytes(content)
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, member in content.items():
                archive.writestr(name, member)
    else:
        with tarfile.open(path, "w:gz") as archive:
            for name, member in content.items():
                info = tarfile.TarInfo(name)
                info.size = len(member)
                archive.addfile(info, io.BytesIO(member))


def release_2013(data):
    tags = [{"tag": "ゲーム"}, {"tag": "鉄道", "category": 1, "lock": 1}]
    video = {"video_id": "sm10", "upload_time": "2013-03-06T00:33:00+09:00", "tags": tags}
    write(data / "video/0000.dat.gz", gzip.compress(lines(video)))
    comment = {"date": 1, "no": 1, "vpos": 150, "comment": "いい走り", "command": ""}
    write(data / "thread/0000.tar.gz", {"0000/sm10.dat": lines(comment)})


def release_2018(data):
    videos = lines(
        {"video_id": "sm10", "upload_time": MAY_2018, "category": "鉄道", "tags": ["電車"]},
        {"video_id": "sm11", "upload_time": 1184538870, "category": None, "tags": []},
    )
    write(data / "video/0000.zip", {"0000.jsonl": videos})
    comment = {"date": 1, "vpos": 150, "content": "いい走り", "command": None}
    write(data / "comment/0000.zip", {"0000/": b"", "0000/sm10.jsonl": lines(comment)})


def release_2021(data):
    video = {"video_id": "sm10", "upload_time": "2021-03-06T00:33:00+09:00", "comment_num": "167"}
    write(data / "video/0000.jsonl", lines(video | {"category": "vehicle", "tags": "電車 鉄道"}))
    comment = {"date": "2021-03-07T00:00:00+09:00", "vpos": 150, "content": "いい走り", "command": ""}
    comments = lines(
        comment | {"easy": False, "owner": False}, comment | {"easy": True}, comment | {"owner": True}
    )
    write(data / "comment/0000.zip", {"x/sm10.jsonl": comments})


@pytest.mark.parametrize("release", [release_2013, release_2018, release_2021])
def test_every_release_gives_comments_with_their_videos_genre(corpus, data, release):
    release(data)
    rows, bad = corpus('format = "nii"')
    assert [(row["text"], row["video"], row["genre"], row["at_ms"]) for row in rows] == [
        ("いい走り", "sm10", "train", 1500)
    ]
    assert not bad


def test_damage_is_reported_and_the_rest_is_read(corpus, data):
    release_2018(data)
    write(data / "comment/0001.zip", b"not a zip")
    members = {
        "0002/sm11.jsonl": lines("{broken", {"content": "遠い", "vpos": 2**70}),
        "0002/sm12.jsonl": b"ABCDEF",
    }
    write(data / "comment/0002.zip", members)
    damaged = data / "comment/0002.zip"
    damaged.write_bytes(damaged.read_bytes().replace(b"ABCDEF", b"abcdef"))
    rows, bad = corpus('format = "nii"')
    assert [(row["text"], row["at_ms"]) for row in rows] == [("いい走り", 1500), ("遠い", None)]
    assert len(bad) == 3
    assert all(
        place in line for place, line in zip(["0001.zip", "sm11.jsonl:1", "sm12.jsonl"], bad, strict=True)
    )


def test_videos_are_chosen_by_upload_day(corpus, data):
    release_2018(data)
    write(data / "comment/0001.zip", {"0001/sm11.jsonl": lines({"content": "古い"})})
    rows, _ = corpus('format = "nii", uploaded = [2017-12-01, 2018-11-30]')
    assert [row["video"] for row in rows] == ["sm10"]


def test_nicopedia_2014_gives_the_newest_revision_and_each_post_once(corpus, data):
    write(data / "head.zip", {"head2008.csv": '"4","カレー","カレー","a","20080512182423"\n'.encode()})
    newer = (
        '"4","<p class=\\"a\\">カレーは\n\\"飲み物\\"だ。</p>","20090101000000"\n"5",\\N,"20090101000000"\n'
    )
    write(
        data / "rev2008.zip", {"rev200805.csv": (newer + '"4","古い版","20080512182423"\nstray\n').encode()}
    )
    post = '"4","1","20080513000000","&gt;&gt;3<br>辛口のほうが絶対にうまいと思う"\n'
    write(data / "res.zip", {"res2008.csv": (post * 2).encode()})
    rows, bad = corpus('format = "nicopedia-articles"')
    assert [row["text"] for row in rows] == ['<p class="a">カレーは\n"飲み物"だ。</p>']
    assert len(bad) == 1
    assert "rev200805.csv:5" in bad[0]
    rows, _ = corpus('format = "nicopedia-boards", clean = "boards"')
    assert [row["text"] for row in rows] == ["辛口のほうが絶対にうまいと思う"]


def test_nicopedia_2024_has_header_rows(corpus, data):
    write(
        data / "header/1.csv", b"pg_id,pg_title,pg_view_title,pg_yomi,pg_category,pg_created\n4,a,a,a,a,1\n"
    )
    body = 'pg_id,txt_text,pg_rev_created\n"4","<p>一文目。二文目。</p>","20240101000000"\n'
    write(data / "body/1.csv", body.encode())
    rows, bad = corpus('format = "nicopedia-articles", clean = "articles"')
    assert ([row["text"] for row in rows], bad) == (["一文目。", "二文目。"], [])


def test_an_article_loses_its_markup_links_and_appendices():
    article = (
        "<style>p{}</style><h2>概要</h2><p><a href='x'>ＡＢＣ</a>とは、例である。"
        "すごーーーーい https://example.com/a?b=1</p>"
        "<h2>関連項目</h2><ul><li>別の記事</li></ul><h3>小見出し</h3>消える<h2>余談</h2>残る"
    )
    assert clean_article(article) == ["概要", "ABCとは、例である。", "すごーーい", "余談", "残る"]


def test_a_post_needs_more_than_ten_characters():
    assert clean_post("&gt;&gt;12 一二三四五六七八九十") == []
    assert clean_post("&gt;&gt;12 一二三四五六七八九十百") == ["一二三四五六七八九十百"]


def test_a_comment_is_lowered_loses_symbols_and_needs_more_than_eight_characters():
    assert clean_comment("Ｅ２３５系のモーター音★好き😀wwwww") == ["e00系のモーター音好きww"]
    assert clean_comment("一二三四五六七八！") == []


@given(st.lists(st.sampled_from([*"<>![]&#;/。\n ｗa-?", "<h2>", "</h2>", "脚注", "<![", "<script>"])))
def test_cleaners_take_any_markup_and_give_trimmed_texts(parts):
    for clean in CLEANERS.values():
        assert all(text and text == text.strip() for text in clean("".join(parts)))
