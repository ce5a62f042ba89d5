"""A mock of Niconico's watch page, its watch data and its comment server."""

import html
import itertools
import json
from pathlib import Path
from urllib.parse import urlsplit

from .viewer import EXTENSION

PAGE = (Path(__file__).parent / "pages" / "niconico.html").read_text("utf-8")
RENDERER = EXTENSION / "node_modules/@xpadev-net/niconicomments/dist/bundle.js"
THREAD_KEY = "secret-thread-key"
_numbers = itertools.count(1)


def comment(body, at_ms=3000, **fields):
    number = next(_numbers)
    return {
        "id": str(1_200_000_000_000_000_000 + number),
        "no": number,
        "vposMs": at_ms,
        "body": body,
        "commands": ["184"],
        "userId": f"nvc:viewer{number}",
        "isPremium": False,
        "score": 0,
        "postedAt": "2026-05-01T20:00:00+09:00",
        "nicoruCount": 0,
        "nicoruId": None,
        "source": "trunk",
        "isMyPost": False,
        **fields,
    }


def response(video_id, **forks):
    """A `/v1/threads` body. Each fork lists comments, or only their texts."""
    threads = [
        {
            "id": video_id.removeprefix("sm"),
            "fork": fork,
            "commentCount": 9999,
            "comments": [comment(each) if isinstance(each, str) else each for each in comments],
        }
        for fork, comments in forks.items()
    ]
    return {"meta": {"status": 200}, "data": {"globalComments": [], "threads": threads}}


def watch_data(video_id, threads, *, title, genre, tags, shape, ng):
    data = {
        "video": {"id": video_id, "title": title},
        "genre": {"key": genre, "isNotSet": False},
        "comment": {
            "threads": [{"id": int(thread["id"]), "videoId": video_id} for thread in threads],
            "nvComment": {"server": "https://public.nvcomment.nicovideo.jp", "threadKey": THREAD_KEY},
            "ng": {"viewer": ng and {"revision": 1, "count": len(ng), "items": ng}},
        },
    }
    items = {"items": [{"name": tag} for tag in tags]}
    if shape == "current":
        owner = {"jsonLd": {"owner": {"id": "77", "type": "user"}}}
        body = {"$watchV4": {"data": {**data, "tags": items, "metadata": owner}}}
    else:
        body = {**data, "tag": items, "owner": {"id": 77}, "channel": None}
    return {"meta": {"status": 200}, "data": {"response": body}}


class Niconico:
    def __init__(self, context):
        self.context = context
        self.watch = {}
        self.threads = {}
        self.page = PAGE
        context.route("https://www.nicovideo.jp/**", self._serve_site)
        context.route("https://public.nvcomment.nicovideo.jp/**", self._serve_comments)

    def add(
        self,
        video_id,
        body,
        *,
        title="旅する魔法使い 第3話",
        genre="anime",
        tags=(),
        shape="current",
        ng=None,
    ):
        self.threads[video_id] = body
        threads = body.get("data", {}).get("threads", [])
        self.watch[video_id] = watch_data(
            video_id, threads, title=title, genre=genre, tags=tags, shape=shape, ng=ng
        )

    def open(self, video_id="sm1", page=None):
        page = page or self.context.new_page()
        page.goto(f"https://www.nicovideo.jp/watch/{video_id}")
        page.wait_for_function("window.received")
        return page

    def play(self, *comments, page=None, **details):
        """Open a video that has these comments."""
        self.add("sm1", response("sm1", main=comments), **details)
        return self.open(page=page)

    def _serve_site(self, route):
        url = urlsplit(route.request.url)
        watch = self.watch.get(url.path.rpartition("/")[2])
        if url.path == "/renderer.js":
            route.fulfill(path=RENDERER)
        elif "responseType=json" in url.query:
            route.fulfill(json=watch)
        else:
            body = self.page.replace("{{watch}}", html.escape(json.dumps(watch)))
            route.fulfill(body=body, content_type="text/html; charset=utf-8")

    def _serve_comments(self, route):
        body = self.threads[json.loads(route.request.post_data)["params"]["video"]]
        headers = {"access-control-allow-origin": "*"}
        route.fulfill(status=body["meta"]["status"], json=body, headers=headers)


def received(page):
    """The texts that the site's player was given."""
    return page.evaluate("received.data.threads.flatMap(thread => thread.comments.map(c => c.body))")


def choose(page, text):
    """Open the "hide similar" dialog from the extension's own list of comments."""
    launcher = page.get_by_role("button", name="Choose a comment to hide")
    panel = page.get_by_role("region", name="Comments around now")
    launcher.or_(panel).wait_for()
    if launcher.count():
        launcher.click()
    panel.get_by_role("listitem").filter(has_text=text).first.get_by_role("button").click()
