import json
from datetime import date

from msgspec.structs import replace

from nicofilter.core import Comment, Page, Verdict
from nicofilter.store import Store, hides

PAGE = {"site": "niconico", "id": "sm1", "title": "内緒の題名", "genre": "anime", "tags": ["タグ"]}
RULE = {"kind": "word", "pattern": "宣伝"}


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_each_hide_is_listed_with_its_cause_and_can_be_undone(tab):
    click, rule = tab.click("イラネ")["click"], tab.ask("save_rule", rule=RULE)["rule"]
    assert tab.hidden("いらね", "宣伝です", "草", page=PAGE) == {"いらね": "similar", "宣伝です": "rule"}
    by_rule, by_click = tab.ask("log")["hides"]
    assert (by_click["click"]["text"], by_click["title"], "rule" in by_click) == (
        "イラネ",
        PAGE["title"],
        False,
    )
    assert (by_rule["rule"]["pattern"], by_rule["comment"]["text"], "click" in by_rule) == (
        "宣伝",
        "宣伝です",
        False,
    )
    tab.ask("undo", click=click)
    tab.ask("delete_rule", rule=rule)
    assert tab.hidden("いらね", "宣伝です") == {}
    tab.click("別の言葉")
    assert not any("click" in hide or "rule" in hide for hide in tab.ask("log")["hides"])


def test_watching_twice_logs_and_counts_once(tab):
    tab.ask("save_rule", rule=RULE)
    for _ in range(2):
        tab.hidden("宣伝1", "宣伝2")
        assert len(tab.ask("log")["hides"]) == 2
    assert tab.ask("stats")["days"] == [{"day": date.today().isoformat(), "counts": {"rule": 2}}]


def test_lists_are_searched_and_paged(tab):
    ids = [tab.click(text)["click"] for text in ("ネタバレ1", "100%", "ネタバレ2", "ネタバレ3")]

    def listed(**fields):
        return [click["id"] for click in tab.ask("clicks", **fields)["clicks"]]

    assert listed(query="ﾈﾀばれ", limit=2) == [ids[3], ids[2]]
    assert listed(query="ねたばれ", before=ids[2]) == [ids[0]]
    assert listed(query="%") == [ids[1]]


def test_clicks_and_rules_are_editable(tab):
    click, rule = tab.click("イラネ")["click"], tab.ask("save_rule", rule=RULE)["rule"]
    tab.ask("edit_click", click=click, text="ツマンネ", scope="page")
    assert tab.ask("save_rule", rule=RULE | {"id": rule, "pattern": "広告"})["rule"] == rule
    assert tab.hidden("ツマンネ", "宣伝", "広告") == {"ツマンネ": "similar", "広告": "rule"}
    assert tab.hidden("ツマンネ", page={"site": "niconico", "id": "sm2"}) == {}
    assert tab.ask("edit_click", click=click + 1, text="a")["code"] == "bad_request"
    assert tab.ask("save_rule", rule={"kind": "regex", "pattern": "("})["code"] == "bad_request"


def test_adding_a_rule_again_switches_the_old_one_on(tab):
    rule = tab.ask("save_rule", rule=RULE | {"enabled": False})["rule"]
    assert tab.ask("save_rule", rule=RULE)["rule"] == rule
    assert tab.hidden("宣伝") == {"宣伝": "rule"}


def test_settings_merge_and_a_bad_one_changes_nothing(tab):
    tab.ask("settings", set={"sites": {"x": {"toxicity": 5}, "yahoo": {"enabled": False}}, "spare_likes": 3})
    patch = {"sites": {"x": {"off_topic": 1}, "yahoo": None}, "spare_likes": None}
    settings = tab.ask("settings", set=patch)["settings"]
    assert (settings["sites"], settings["spare_likes"]) == ({"x": {"toxicity": 5, "off_topic": 1}}, None)
    assert tab.ask("settings", set={"hide_easy": True, "toxicity": 6})["code"] == "bad_request"
    assert tab.ask("settings")["settings"] == settings


def test_a_private_window_leaves_only_a_clicks_text(live, tab):
    tab.ask("settings", set={"save_threads": True})
    comment = {"id": "1", "text": "イラネ", "author": "内緒の人"}
    private = {"page": PAGE, "private": True}
    tab.ask("feedback", action="hide_similar", comment=comment, **private)
    assert tab.ask("classify", comments=[comment | {"text": "ｲﾗﾈ"}], **private)["verdicts"]
    tab.ask("follows", site="x", account="内緒の人", follows=["b"], private=True)
    assert (
        tab.ask("feedback", action="keep", comment=comment, scope="page", **private)["code"] == "bad_request"
    )
    assert tab.ask("log")["hides"] == tab.ask("stats")["days"] == []
    assert not any(trace.encode() in stored_bytes(live.home) for trace in ("内緒", "ｲﾗﾈ"))


def test_threads_are_saved_only_when_asked_and_each_comment_once(live, tab):
    tab.hidden("一つ目", page=PAGE)
    tab.ask("settings", set={"save_threads": True})
    tab.ask("log")
    assert not (live.home / "threads").exists()
    for texts in ["一つ目"], ["一つ目", "二\nつ目"], ["一つ目"]:
        tab.hidden(*texts, page=PAGE)
        tab.ask("log")
    (saved,) = (live.home / "threads").iterdir()
    context = {"genre": "anime", "video": "sm1", "title": PAGE["title"], "tags": ["タグ"], "author": None}
    assert list(map(json.loads, saved.read_bytes().splitlines())) == [
        {"id": "0", "text": "一つ目"} | context,
        {"id": "1", "text": "二\nつ目"} | context,
    ]


def test_export_erase_and_restore(live, tab):
    tab.ask("settings", set={"save_threads": True})
    tab.click("内緒のイラネ", page=PAGE)
    tab.ask("import_rules", text=json.dumps({"items": [{"type": "word", "source": "内緒の宣伝"}]}))
    tab.ask("follows", site="x", account="内緒の人", follows=["b"])
    before = tab.hidden("内緒のイラネ", "内緒の宣伝", page=PAGE)
    exported = tab.ask("export")["text"]
    tab.ask("erase")
    assert "内緒".encode() not in stored_bytes(live.home)
    assert tab.ask("clicks")["clicks"] == tab.ask("rules")["rules"] == []

    tab.click("あとから")
    for _ in range(2):
        assert tab.ask("restore", text=exported)["type"] == "ack"
    assert (
        tab.hidden("内緒のイラネ", "内緒の宣伝")
        == before
        == {"内緒のイラネ": "similar", "内緒の宣伝": "rule"}
    )
    assert (len(tab.ask("clicks")["clicks"]), len(tab.ask("rules")["rules"])) == (2, 1)


def test_the_viewers_own_follows_are_spared(live, tab):
    tab.ask("save_rule", rule=RULE)
    tab.ask("follows", site="x", account="me", follows=["friend"])
    tab.ask("follows", site="x", account="friend", follows=["stranger"])
    comments = [{"id": name, "author": name, "text": "宣伝"} for name in ("friend", "stranger")]
    verdicts = tab.ask("classify", page={"site": "x", "id": "1"}, comments=comments)["verdicts"]
    assert [verdict["id"] for verdict in verdicts] == ["stranger"]
    with Store(live.home) as store:
        assert store.follows.of("x", "friend") == {"stranger"}
        assert store.follows.of("x", "me") == {"friend"}


def hide(n, days_ago=0):
    fresh = hides.Hide.of(Page("x", "1"), Comment(str(n), "a"), Verdict(str(n), True, "toxic"))
    return replace(fresh, at=fresh.at - days_ago * 86_400)


def test_the_log_is_kept_for_thirty_days_and_its_counts_for_a_year(store):
    store.hides.add([hide(1, 367), hide(2, 31), hide(3, 29)])
    store.expire()
    assert [each.comment.id for each in store.log()] == ["3"]
    assert len(store.hides.days()) == 2


def test_the_log_drops_its_oldest_past_its_size(store, monkeypatch):
    monkeypatch.setattr(hides, "MOST_KEPT", 2)
    for n in range(4):
        store.hides.add([hide(n)])
    assert [each.comment.id for each in store.log()] == ["3", "2"]


def test_browsed_follows_expire_and_imported_ones_stay(store):
    store.follows.add("x", [("a", "imported")])
    store.follows.add("x", [("a", "imported"), ("a", "browsed")], browsed=True)
    store.db.run("UPDATE follows SET expires = expires - 91 * 86400")
    store.expire()
    assert store.follows.of("x", "a") == {"imported"}
