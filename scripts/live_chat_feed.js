// The page's side of benchmark_live_chat.py: a chat server below the extension's hook, and a player above it.
(() => {
  const ROWS_KEPT = 250;
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  let site, texts, nextBody, stream;
  let sent = 0;
  /** Hears the number of each comment that is let through. */
  let onSettled = () => {};
  let arrivals = new Map();
  const delays = [];
  window.fetch = async () => new Response(nextBody);

  function shown(number) {
    if (arrivals.has(number)) delays.push(performance.now() - arrivals.get(number));
    arrivals.delete(number);
    onSettled(number);
  }

  const varint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);
  const sized = (bytes) => [...varint(bytes.length), ...bytes];
  const field = (number, bytes) => [number * 8 + 2, ...sized(bytes)];
  const utf8 = (text) => [...new TextEncoder().encode(text)];

  const nicolive = {
    together: 1,
    async start() {
      nextBody = new ReadableStream({ start: (controller) => void (stream = controller) });
      const { body } = await fetch("https://mpn.live.nicovideo.jp/data/segment/v4/opaque");
      void (async () => {
        for await (const chunk of body) {
          for (const [, number] of new TextDecoder().decode(chunk).matchAll(/message-(\d+);/g))
            shown(+number);
        }
      })();
    },
    send(comments) {
      const frames = comments.flatMap(({ number, text, author }) => {
        const chat = [...field(1, utf8(text)), ...field(6, utf8(author)), 8 * 8, ...varint(number)];
        return sized([...field(1, field(1, utf8(`message-${number};`))), ...field(2, field(1, chat))]);
      });
      stream.enqueue(new Uint8Array(frames));
    },
  };

  const youtube = {
    together: 10, // The page polls, so messages come in groups.
    start() {
      new MutationObserver((records) => {
        for (const { target } of records) if (target.dataset.nicofilter === "shown") shown(+target.id);
      }).observe(items, { subtree: true, attributeFilter: ["data-nicofilter"] });
    },
    async send(comments) {
      const actions = comments.map(({ number, text, author }) => {
        const message = { id: `${number}`, message: { runs: [{ text }] }, authorExternalChannelId: author };
        return { addChatItemAction: { item: { liveChatTextMessageRenderer: message } } };
      });
      nextBody = JSON.stringify({ continuationContents: { liveChatContinuation: { actions } } });
      await (await fetch("/youtubei/v1/live_chat/get_live_chat", { method: "POST" })).json();
      for (const { number, text } of comments) {
        const row = Object.assign(document.createElement("yt-live-chat-text-message-renderer"), {
          id: number,
        });
        row.style.display = "block";
        row.append(Object.assign(document.createElement("span"), { id: "message", textContent: text }));
        items.append(row);
        if (items.childElementCount > ROWS_KEPT) items.firstChild.remove();
      }
    },
  };

  function next() {
    const number = ++sent;
    const mark = String.fromCharCode(0x4e10 + Math.floor(number / texts.length));
    return { number, text: texts[number % texts.length] + mark, author: `a:${number % 5000}` };
  }

  window.chat = {
    start(name, all) {
      [site, texts] = [{ nicolive, youtube }[name], all];
      return site.start();
    },
    /** Sends comments at a steady rate, and gives the delay of each that was shown. */
    async pace(count, rate) {
      const began = performance.now();
      for (let index = 0; index < count; index += site.together) {
        const wait = began + (index * 1000) / rate - performance.now();
        if (wait > 0) await sleep(wait);
        const comments = Array.from({ length: site.together }, next);
        for (const { number } of comments) arrivals.set(number, performance.now());
        site.send(comments);
      }
      await sleep(2500);
      arrivals = new Map();
      return delays.splice(0);
    },
    /** Sends bursts as fast as they are judged. */
    async flood(count, burst) {
      for (let done = 0; done < count; done += burst) {
        const first = sent + 1;
        const settled = new Promise((resolve) => (onSettled = (number) => number >= first && resolve()));
        const giveUp = setTimeout(onSettled, 2500, first); // The whole burst can be hidden.
        site.send(Array.from({ length: burst }, next));
        await settled;
        clearTimeout(giveUp);
      }
    },
  };
})();
