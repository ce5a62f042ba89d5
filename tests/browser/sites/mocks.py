"""Mocks of the sites that list replies. All are synthetic, written from what is publicly known of each."""

import html
import itertools
from dataclasses import dataclass, field
from pathlib import Path

PAGES = Path(__file__).parent / "pages"
TITLE = "うちの猫がはじめて雪を見た"
_numbers = itertools.count(1001)
VIEWER, POSTER = 42, 77


@dataclass
class Said:
    text: str
    author: int = field(default_factory=lambda: next(_numbers))
    followed: bool = False
    number: int = field(default_factory=lambda: next(_numbers))


class Site:
    """Serves a page whose `load()` fetches and draws the comments in `batch`."""

    id: str
    url: str
    drops = False
    """Hidden comments never reach the page, so they leave no line."""

    def __init__(self, web):
        self.web = web
        self.batch = []
        self.markup = (PAGES / f"{self.template}.html").read_text("utf-8")
        web.route(self.url.partition("?")[0] + "*", lambda route: self.serve_page(route, self.body()))

    @property
    def template(self):
        return self.id

    def body(self):
        return self.markup

    def serve_page(self, route, body):
        page = (PAGES / "mock.html").read_text("utf-8").replace("{{body}}", body).replace("{{title}}", TITLE)
        route.fulfill(body=page, content_type="text/html; charset=utf-8")

    def say(self, comments):
        self.batch = [Said(each) if isinstance(each, str) else each for each in comments]

    def visit(self, viewer):
        """The frame that will hold the comments."""
        return viewer.open(self.url).main_frame

    def open(self, viewer, *comments):
        frame = self.visit(viewer)
        self.load(frame, *comments)
        return frame

    def load(self, frame, *comments):
        self.say(comments)
        frame.evaluate("load()")


class X(Site):
    id = "x"
    url = "https://x.com/poster/status/100"
    sign_in = f"document.cookie = 'twid=u%3D{VIEWER}'"

    def __init__(self, web):
        super().__init__(web)
        self.extra_entries = []
        web.route("https://x.com/i/api/graphql/*/TweetDetail?*", self.serve_replies)

    @staticmethod
    def content(said, is_reply=True):
        user = {"rest_id": str(said.author), "relationship_perspectives": {"following": said.followed}}
        mention = "@poster " * is_reply
        legacy = {
            "full_text": mention + said.text,
            "display_text_range": [len(mention), len(mention + said.text)],
        } | ({"in_reply_to_status_id_str": "100"} if is_reply else {})
        tweet = {"rest_id": str(said.number), "core": {"user_results": {"result": user}}, "legacy": legacy}
        result = {"__typename": "TweetWithVisibilityResults", "tweet": tweet} if said.number % 3 else tweet
        return {"itemContent": {"tweet_results": {"result": result}}}

    def serve_replies(self, route):
        opened = {"entryId": "tweet-100", "content": self.content(Said(TITLE, POSTER, number=100), False)}
        chains = [
            {
                "entryId": f"conversationthread-{said.number}",
                "content": {"items": [{"item": self.content(said)}]},
            }
            for said in self.batch
        ]
        instructions = [
            {"type": "TimelineClearCache"},
            {"type": "TimelineAddEntries", "entries": [opened, *chains, *self.extra_entries]},
        ]
        route.fulfill(
            json={"data": {"threaded_conversation_with_injections_v2": {"instructions": instructions}}}
        )


class Bluesky(Site):
    id = "bluesky"
    url = "https://bsky.app/profile/poster.example/post/3kopened"
    sign_in = (
        "localStorage.BSKY_STORAGE = JSON.stringify({session: {accounts: [{did: 'did:plc:other'}],"
        f" currentAccount: {{service: 'https://pds.example', did: 'did:plc:{VIEWER}', accessJwt: 'x'}}}}}})"
    )

    def __init__(self, web):
        super().__init__(web)
        web.route("https://pds.example/xrpc/app.bsky.unspecced.getPostThread*", self.serve_thread)

    @staticmethod
    def item(said, depth, key):
        did = f"did:plc:{said.author}"
        relation = {"following": "at://did:plc:me/app.bsky.graph.follow/1"} if said.followed else {}
        author = {"did": did, "handle": f"user{said.author}.example", "viewer": relation}
        post = {
            "uri": f"at://{did}/app.bsky.feed.post/{key}",
            "author": author,
            "record": {"text": said.text},
        }
        return {"depth": depth, "value": {"$type": "app.bsky.unspecced.defs#threadItemPost", "post": post}}

    def serve_thread(self, route):
        opened = [] if "Other" in route.path else [self.item(Said(TITLE, POSTER), 0, "3kopened")]
        blocked = {"depth": 1, "value": {"$type": "app.bsky.unspecced.defs#threadItemBlocked"}}
        replies = [self.item(said, 1, f"3k{said.number}") for said in self.batch]
        route.fulfill(json={"thread": [*opened, *replies, *[blocked] * bool(replies)]})


class YouTube(Site):
    id = "youtube"
    url = "https://www.youtube.com/watch?v=video1"
    sign_in = ""

    def __init__(self, web):
        super().__init__(web)
        web.route("https://www.youtube.com/youtubei/v1/next*", self.serve_comments)

    def serve_comments(self, route):
        entities = [
            {
                "properties": {"commentId": f"Ug{said.number}", "content": {"content": said.text}},
                "author": {
                    "channelId": f"UC{said.author}",
                    "isCreator": said.author == POSTER,
                    "isCurrentUser": said.author == VIEWER,
                },
            }
            for said in self.batch
        ]
        mutations = [{"payload": {"commentEntityPayload": entity}} for entity in entities]
        toolbar = {"payload": {"engagementToolbarStateEntityPayload": {}}}
        route.fulfill(json={"frameworkUpdates": {"entityBatchUpdate": {"mutations": [toolbar, *mutations]}}})


class YouTubeChat(Site):
    id = "youtube"
    template = "youtube_chat"
    url = "https://www.youtube.com/watch?v=live1"

    def __init__(self, web):
        super().__init__(web)
        web.route("https://www.youtube.com/live_chat?*", lambda route: self.serve_page(route, self.markup))
        web.route("https://www.youtube.com/youtubei/v1/live_chat/get_live_chat", self.serve_chat)

    def body(self):
        return """<meta itemprop="identifier" content="live1"><meta itemprop="name" content="{{title}}">
            <h1>{{title}}</h1><iframe id="chatframe" src="/live_chat?continuation=opaque"></iframe>"""

    def visit(self, viewer):
        return super().visit(viewer).child_frames[0]

    def serve_chat(self, route):
        messages = [
            {
                "id": f"chat{said.number}",
                "message": {"runs": [{"text": said.text}]},
                "authorExternalChannelId": f"UC{said.author}",
                "timestampUsec": str(1_790_000_000_000_000 + said.number * 5000),
            }
            for said in self.batch
        ]
        actions = [
            {"addChatItemAction": {"item": {"liveChatTextMessageRenderer": each}}} for each in messages
        ]
        route.fulfill(json={"continuationContents": {"liveChatContinuation": {"actions": actions}}})


class Yahoo(Site):
    id = "yahoo"
    url = "https://news.yahoo.co.jp/articles/0a1b2c/comments"

    def __init__(self, web):
        super().__init__(web)
        self.experts = []
        web.route("https://news.yahoo.co.jp/api/replies", self.serve_replies)

    @staticmethod
    def article(said, module):
        return f"""<article class="reply"><div class="avatar"></div><div>
            <div><h2><a href="https://news.yahoo.co.jp/users/user{said.author}"
              data-cl-params="_cl_vmodule:{module};_cl_link:profnm;_cl_position:1;">abc********</a>
              <time>1時間前</time></h2></div>
            <p>{html.escape(said.text)}</p>
            <ul><li><button data-cl-params="_cl_vmodule:{module};_cl_link:agbtn1;">共感した</button>
              <span>1,203</span></li></ul></div></article>"""

    def body(self):
        """The first comments come inside the page."""
        experts = [self.article(Said(text), "cmt_pro") for text in self.experts]
        comments = [f"<article>{self.article(said, 'cmt_usr')}</article>" for said in self.batch]
        return self.markup.replace("{{comments}}", "".join(f"<li>{each}</li>" for each in experts + comments))

    def open(self, viewer, *comments):
        self.say(comments)
        return self.visit(viewer)

    def serve_replies(self, route):
        route.fulfill(body="".join(f"<li><div>{self.article(said, 'rep')}</div></li>" for said in self.batch))
