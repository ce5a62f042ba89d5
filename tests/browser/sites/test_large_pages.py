"""Ten thousand comments are worked through in many small tasks, so that none blocks the page.

These tests count the work in each task. scripts/benchmark_browser.py times it.
"""

from collections import Counter

import pytest

from ..niconico import response
from ..viewer import until
from .actions import ban
from .danmaku import Bilibili
from .mocks import Said, Yahoo

TEXTS = [f"感想{number}" if number % 100 else f"禁句{number}" for number in range(1, 10_001)]
SLICE = 1000

# `note()` logs the task that it is called in. A task is over once a long chain of microtasks has run out.
NOTE_TASKS = """() => {
    window.noted = [];
    let task = 0, isOver = true;
    window.note = async () => {
        noted.push(isOver ? ++task : task);
        if (!isOver) return;
        isOver = false;
        for (let turn = 0; turn < 100_000; turn++) await null;
        isOver = true;
    };
    window.spy = (owner, name, isWork) => owner[name] = new Proxy(owner[name], {
        apply(...call) {
            const result = Reflect.apply(...call);
            if (isWork(call[2][0], result)) note();
            return result;
        },
    });
}"""


@pytest.fixture(autouse=True)
def rule_alone(client):
    """Exactly a hundred comments go, whatever the model."""
    client.ask("settings", set={"toxicity": 0, "off_topic": 0})
    ban(client)


def work_by_task(frame):
    return list(Counter(frame.evaluate("noted")).values())


def test_each_pass_over_a_large_thread_has_a_task_of_its_own(viewer, niconico):
    page = niconico.play("草")
    niconico.add("sm1", response("sm1", main=TEXTS))
    page.evaluate(NOTE_TASKS)
    page.evaluate("""async () => {
        const isLarge = (...values) => values.some(value => value?.length > 1e6);
        spy(TextDecoder.prototype, "decode", isLarge);
        spy(JSON, "parse", isLarge);
        spy(JSON, "stringify", isLarge);
        spy(TextEncoder.prototype, "encode", isLarge);
        await fetchComments(watch);
    }""")
    until(page, lambda: viewer.badge(page) == "100")
    # The last two passes are left out if the verdicts miss the deadline.
    assert work_by_task(page) in ([1, 1, 1, 1], [1, 1])


def test_ten_thousand_danmaku_are_read_in_slices(viewer, web):
    site = Bilibili(web)
    site.say(TEXTS)
    frame = site.visit(viewer)
    frame.evaluate(NOTE_TASKS)
    frame.evaluate("""async () => {
        spy(TextDecoder.prototype, "decode", (bytes, text) => /^(感想|禁句)/.test(text));
        await segment();
    }""")
    until(frame, lambda: viewer.badge(frame.page) == "100")
    work = work_by_task(frame)
    assert sum(work) == len(TEXTS)
    assert max(work) <= SLICE


def test_ten_thousand_replies_are_given_their_verdicts_in_slices(viewer, web):
    site = Yahoo(web)
    frame = site.open(viewer)
    frame.evaluate(NOTE_TASKS)
    frame.evaluate(
        """innerHTML => {
            const list = Object.assign(h("ul", {hidden: 1}), {innerHTML});
            window.settled = new Set();
            new MutationObserver(records => records.forEach(({target}) => {
                if (target.dataset.nicofilter === "pending" || settled.has(target)) return;
                settled.add(target);
                note();
            })).observe(list, {subtree: true, attributeFilter: ["data-nicofilter"]});
            document.body.append(list);
        }""",
        "".join(site.article(Said(text), "rep") for text in TEXTS),
    )
    frame.wait_for_function(f"settled.size === {len(TEXTS)}", timeout=120_000, polling=200)
    until(frame, lambda: viewer.badge(frame.page) == "100")
    # One pass over the page can end, and the next begin, in the same task.
    assert max(work_by_task(frame)) <= 2 * SLICE
