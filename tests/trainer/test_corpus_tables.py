"""Tables and nvcomment folders, and what the corpus stage does to every source."""

import gzip
import json
import lzma

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nicofilter_trainer.corpus.rows import Source
from nicofilter_trainer.corpus.tables import read_tables


def json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text,genre\n"カレー, 食べたい",cooking\n猫だ,動物\n'.encode()),
        (
            "a.CSV",
            "\ufeff一覧\r\n\r\n Text ;GENRE\r\nカレー, 食べたい;cooking\r\n;\r\n猫だ;動物\r\n".encode(),
        ),
        ("a.tsv.gz", gzip.compress("genre\ttext\nCooking\tカレー, 食べたい\nanimal\t猫だ".encode())),
        (
            "a.jsonl.xz",
            lzma.compress(
                '\ufeff{"Text":"カレー, 食べたい","genre":"料理"}\n\n{"text":"猫だ","genre":"動物"}'.encode()
            ),
        ),
    ],
    ids=["plain", "excel", "gzip", "xz"],
)
def test_a_table_reads_the_same_however_it_was_saved(corpus, data, name, content):
    (data / name).write_bytes(content)
    rows, bad = corpus(f'path = "{name}"')
    assert pick(rows, "text", "folded", "genre") == [
        ("カレー, 食べたい", "かれー,食べたい", "cooking"),
        ("猫だ", "猫だ", "animal"),
    ]
    assert not bad


def test_shift_jis_is_refused_by_name_until_the_encoding_is_given(train, corpus, data):
    (data / "a.csv").write_bytes("text\n新幹線だ\n".encode("cp932"))
    assert "cp932" in train('[corpus.sources.a]\npath = "a.csv"', ok=False)
    assert pick(corpus('path = "a.csv", encoding = "cp932"')[0], "text") == [("新幹線だ",)]


def test_a_missing_text_column_is_named(train, data):
    (data / "a.csv").write_text("body\nhello\n")
    assert 'no column "text"' in train('[corpus.sources.a]\npath = "a.csv"', ok=False)


def test_bad_rows_are_counted_with_their_place_and_the_rest_is_kept(corpus, data):
    (data / "a.jsonl").write_bytes(b'{"text":"one"}\n{"text":\n[1]\n{"text":"\xff"}\n{"x":1}\n{"text":"two"}')
    (data / "b.csv").write_text('text\nthree\nx,y\n"x"y\nfour\n')
    (data / "c.jsonl.gz").write_bytes(b"not gzip")
    rows, bad = corpus('path = "."')
    assert [row["text"] for row in rows] == ["one", "two", "three", "four"]
    places = [line.removeprefix(str(data))[1:].split(": ")[0] for line in bad]
    assert places == ["a.jsonl:2", "a.jsonl:3", "a.jsonl:4", "a.jsonl:5", "b.csv:3", "b.csv:4", "c.jsonl.gz"]


def test_parquet_joins_its_videos_holds_out_series_and_drops_evaluation_texts(corpus, data):
    table = {"body": ["一", "二", "三", "ヒョウカ用"], "video": [1, 2, 3, 1], "user": [7, 8, 9, 7]}
    pq.write_table(pa.table(table), data / "a.parquet")
    (data / "videos.csv").write_text("video,series,genre\n1,A,game\n2,B,\n3,C,music_sound\n")
    (data / "kept.jsonl").write_bytes(json_lines([{"text": "ひょうか用"}]))
    rows, _ = corpus(
        'path = "a.parquet", videos = "videos.csv", genre = "anime", '
        'columns = { text = "body", author = "user" }',
        'test = ["B"]\ndev = ["C"]\nexclude = ["kept.jsonl"]',
    )
    assert pick(rows, "text", "author", "genre", "split") == [
        ("一", "7", "game", "train"),
        ("二", "8", "anime", "test"),
        ("三", "9", "music", "dev"),
    ]


def test_a_misspelt_held_out_series_is_an_error_and_not_a_leak(train, data):
    (data / "a.csv").write_text("text,series\nhello,Alpha\n")
    assert "Alhpa" in train('[corpus]\ntest = ["Alhpa"]\nsources.a.path = "a.csv"', ok=False)


def test_sampling_spans_the_source_and_equal_texts_share_a_split(corpus, data):
    rows = [{"text": f"text {number % 50}", "genre": "game", "at_ms": number} for number in range(1000)]
    (data / "a.jsonl").write_bytes(json_lines([*rows, {"text": "cat", "genre": "animal"}]))
    kept, _ = corpus('path = "a.jsonl", per_genre = 200, genres = ["game"]', "test_share = 0.3")
    assert len(kept) == 200
    assert 400 < sum(row["at_ms"] for row in kept) / 200 < 600
    assert {row["split"] for row in kept} == {"train", "test"}
    assert len(set(pick(kept, "text", "split"))) == len(set(pick(kept, "text")))


def test_a_folder_of_nvcomment_json_gives_viewers_comments_by_series(corpus, data):
    comment = {"body": "きたああ", "userId": "u1", "vposMs": 1500, "score": -1000}
    threads = [{"fork": "owner", "comments": [{"body": "字幕"}]}, {"fork": "main", "comments": [comment, {}]}]
    (data / "旅シリーズ").mkdir()
    (data / "旅シリーズ" / "1.json").write_text(json.dumps({"data": {"threads": threads}}))
    (data / "旅シリーズ" / "2.json").write_text('{"meta": {"status": 400}}')
    rows, bad = corpus('format = "nvcomment"')
    assert pick(rows, "text", "author", "series", "at_ms", "score") == [
        ("きたああ", "u1", "旅シリーズ", 1500, -1000)
    ]
    assert "main comment 2" in bad[0]
    assert "2.json" in bad[1]


@given(st.text(',;"\n\r\0 a猫{}:1', max_size=40), st.sampled_from([".csv", ".jsonl"]))
def test_no_content_under_a_header_crashes_a_reader(tmp_path, content, suffix):
    path = tmp_path / f"fuzz{suffix}"
    path.write_text(f"text,at_ms\n{content}", encoding="utf-8")
    assert all(isinstance(row.text, str) for row in read_tables(path, Source(), lambda place, cause: None))
