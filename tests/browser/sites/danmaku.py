"""Mocks of the sites that send danmaku as protobuf. All are synthetic."""

import html
import json
import zlib

from .mocks import POSTER, TITLE, VIEWER, Site

TOKEN = "secret-viewer-token"


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def framed(payload):
    return varint(len(payload)) + payload


def message(fields):
    """Encode {number: value}. A value is a count, a text, bytes or another message."""
    encoded = b""
    for number, value in fields.items():
        if isinstance(value, int):
            encoded += varint(number << 3) + varint(value)
        else:
            payload = message(value) if isinstance(value, dict) else value
            encoded += varint(number << 3 | 2) + framed(
                payload.encode() if isinstance(value, str) else payload
            )
    return encoded


class Nicolive(Site):
    id = "nicolive"
    url = "https://live.nicovideo.jp/watch/lv1"
    drops = True
    sign_in = ""

    def __init__(self, web):
        super().__init__(web)
        web.route("https://mpn.live.nicovideo.jp/data/segment/v4/*", lambda route: self.serve_segment(route))

    def body(self):
        props = {
            "site": {"relive": {"webSocketUrl": f"wss://a.live2.nicovideo.jp/watch?audience_token={TOKEN}"}},
            "user": {"id": str(VIEWER)},
            "program": {
                "title": TITLE,
                "status": "ON_AIR",
                "supplier": {"programProviderId": str(POSTER)},
                "tag": {"list": [{"text": "動物", "type": "category"}, {"text": "猫"}]},
            },
        }
        return self.markup.replace("{{props}}", html.escape(json.dumps(props)))

    @staticmethod
    def chunked(said):
        author = {5: said.author} if said.author in (VIEWER, POSTER) else {6: f"a:{said.author}"}
        seconds, ticks = divmod(said.number, 200)
        meta = {1: f"message-{said.number}", 2: {1: 1_790_000_000 + seconds, 2: ticks * 5_000_000}}
        return message({1: meta, 2: {1: {1: said.text, 3: 100, **author, 7: {}, 8: said.number}}})

    def serve_segment(self, route):
        route.fulfill(body=b"".join(framed(self.chunked(said)) for said in self.batch))


class Bilibili(Site):
    id = "bilibili"
    url = "https://www.bilibili.com/video/BV1xx411c7mD"
    drops = True
    sign_in = f"document.cookie = 'DedeUserID={VIEWER}'"
    COLOURS = message({5: {1: 60001, 2: "gradient"}})

    def __init__(self, web):
        super().__init__(web)
        web.route("https://api.bilibili.com/x/v2/dm/wbi/web/seg.so?*", self.serve_segment)

    @staticmethod
    def element(said, mode=1):
        id_ = 1_500_000_000_000_000_000 + said.number
        sender = f"{zlib.crc32(str(said.author).encode()):x}"
        return message({1: {1: id_, 2: said.number, 3: mode, 4: 25, 6: sender, 7: said.text, 12: str(id_)}})

    def serve_segment(self, route):
        route.fulfill(body=b"".join(map(self.element, self.batch)) + self.COLOURS)
