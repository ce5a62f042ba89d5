"""Ten thousand comments, and no task that blocks the page."""

from ..viewer import until
from .actions import ban
from .danmaku import Bilibili
from .mocks import Said, Yahoo

LONG_TASK_US = 50_000


def longest_task(viewer, frame, work):
    """The most CPU time that one task on the page took, which load on the machine doesn't inflate."""
    devtools = viewer.context.new_cdp_session(frame.page)
    events, ended = [], []
    devtools.on("Tracing.dataCollected", lambda data: events.extend(data["value"]))
    devtools.on("Tracing.tracingComplete", ended.append)
    categories = ["disabled-by-default-devtools.timeline", "blink.user_timing"]
    devtools.send("Tracing.start", {"traceConfig": {"includedCategories": categories}})
    frame.evaluate("void performance.mark('ours')")
    work()
    devtools.send("Tracing.end")
    until(frame, lambda: ended)
    thread = next((event["pid"], event["tid"]) for event in events if event["name"] == "ours")
    tasks = [
        event for event in events if event["name"] == "RunTask" and (event["pid"], event["tid"]) == thread
    ]
    return max(task.get("tdur", 0) for task in tasks)


def test_ten_thousand_danmaku_never_block_the_page(viewer, client, web):
    ban(client)
    site = Bilibili(web)
    site.say(f"禁句{number}" if number % 100 == 0 else f"弹幕{number}" for number in range(10_000))
    frame = site.visit(viewer)

    def load():
        frame.evaluate("segment().then(() => {})")
        until(frame, lambda: viewer.badge(frame.page) == "100")

    assert longest_task(viewer, frame, load) < LONG_TASK_US


def test_ten_thousand_replies_never_block_the_page(viewer, client, web):
    ban(client)
    site = Yahoo(web)
    frame = site.open(viewer)
    said = [Said(f"感想{number}" if number % 100 else f"禁句{number}") for number in range(1, 10_001)]
    # The page's own work is kept small: it parses beforehand, lays out nothing, and adds 2,000 at a time.
    frame.evaluate(
        "all => { lists = all.map(innerHTML => Object.assign(h('ul', {hidden: 1}), {innerHTML})) }",
        [
            "".join(site.article(each, "rep") for each in said[at : at + 2000])
            for at in range(0, 10_000, 2000)
        ],
    )

    def load():
        frame.evaluate("lists.forEach(list => setTimeout(() => document.body.append(list)))")
        frame.wait_for_function(
            "lists[4].lastChild.dataset.nicofilter === 'collapsed'", timeout=120_000, polling=200
        )

    assert longest_task(viewer, frame, load) < LONG_TASK_US
