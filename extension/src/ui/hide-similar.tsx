import { useMemo, useState } from "preact/hooks";
import type { Session } from "../content/session";
import { common, SCOPES, WIDTHS } from "../messages/common";
import { t } from "../messages/page";
import type { Comment, Feedback, Scope, Width } from "../shared/protocol";
import { Choice, distinct, Failure, Quote } from "./controls";
import { useAction, useLoad, useModal } from "./hooks";
import { island } from "./shadow";
import { toast } from "./toast";

const LISTED = 200;

/** The one "hide similar" control. Nothing is saved until the viewer confirms, so anything may open it. */
export function hideSimilar(session: Session, comment: Comment): void {
  const place = island();
  place.render(<Dialog session={session} comment={comment} onClose={place.remove} />);
}

function Dialog({ session, comment, onClose }: { session: Session; comment: Comment; onClose(): void }) {
  const dialog = useModal();
  const [width, setWidth] = useState<Width>("normal");
  const [scope, setScope] = useState<Scope>("everywhere");
  const click: Feedback = { action: "hide_similar", comment, width, scope };
  // Confirming again after a lost answer must not save a second click.
  const key = useMemo(() => crypto.randomUUID(), [width, scope]);
  const scopes = session.playhead ? { ...SCOPES, page: t.thisVideo } : SCOPES;
  const saving = useAction();
  const close = () => dialog.current?.close();

  const going = useLoad(async () => {
    const verdicts = await session.preview(click);
    return verdicts.flatMap(({ id }) => (session.hidden.has(id) ? [] : (session.comments.get(id) ?? [])));
  }, [width]);

  const confirm = async (): Promise<void> => {
    const id = await session.teach(click, key);
    close();
    toast(t.hid, { label: common.undo, run: () => session.undo(id) });
  };

  return (
    <dialog ref={dialog} aria-labelledby="title" onClose={onClose}>
      <div class="stack">
        <h2 id="title">{common.hideSimilar}</h2>
        <blockquote>
          <Quote text={comment.text} />
        </blockquote>
        <Choice legend={common.width} options={WIDTHS} value={width} onChange={setWidth} />
        <p role="status">{going.loading ? t.checking : going.value && t.wouldHide(going.value.length)}</p>
        <ul class="rows" tabIndex={0}>
          {distinct(going.value ?? [], ({ text }) => text)
            .slice(0, LISTED)
            .map(({ item, count }) => (
              <li key={item.id}>
                <Quote text={item.text} count={count} />
              </li>
            ))}
        </ul>
        {/* A private window stores nothing of the page, so there a click can only apply everywhere. */}
        {!chrome.extension.inIncognitoContext && (
          <Choice legend={common.scope} options={scopes} value={scope} onChange={setScope} />
        )}
        <Failure error={saving.error ?? going.error} />
        <footer class="row">
          <button onClick={close}>{common.cancel}</button>
          <button class="primary" autofocus disabled={saving.busy} onClick={() => saving.run(confirm)}>
            {t.confirm}
          </button>
        </footer>
      </div>
    </dialog>
  );
}
