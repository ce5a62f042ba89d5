/** The state of the connection, and the way out of each bad one. */

import { useEffect, useState } from "preact/hooks";
import { REMEDIES, STATES } from "../messages/connection";
import { review } from "../messages/review";
import { call, type Reply, type State } from "../shared/background";
import { Failure, Form } from "./controls";
import { useAction, useLoad } from "./hooks";
import { useRevision } from "./page";

const RETRY_MS = 2000;
/** An open page keeps the socket open, so that it hears of changes. */
const KEEP_ALIVE_MS = 20_000;

export type Status = Reply<"status">;

export function useStatus(): Status | undefined {
  const [tries, setTries] = useState(0);
  const { value, loading } = useLoad(() => call("status", {}), [useRevision(), tries]);
  useEffect(() => {
    if (loading) return;
    const timer = setTimeout(() => setTries(tries + 1), value?.state === "ready" ? KEEP_ALIVE_MS : RETRY_MS);
    return () => clearTimeout(timer);
  }, [loading, value]);
  return value;
}

export function StatusLight({ state }: { state: State }) {
  return <span class={`status muted ${state}`}>{STATES[state]}</span>;
}

export function Trouble({ status: { state, port } }: { status: Status }) {
  if (state === "ready") return null;
  const remedy = REMEDIES[state].split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part));
  return (
    <section class="card stack">
      <h2 class={`status ${state}`}>{STATES[state]}</h2>
      <p>{remedy}</p>
      {state === "unauthorized" && <PairingForm />}
      <details>
        <summary>{review.otherPort}</summary>
        <PortForm port={port} />
      </details>
    </section>
  );
}

function PairingForm() {
  const { run, busy, error } = useAction();
  // A Japanese keyboard types full-width digits, and a copied code can hold spaces.
  const pair = (code: string) => call("pair", { code: code.normalize("NFKC").replace(/[\s-]/g, "") });
  return (
    <>
      <Form class="row" onSubmit={(field) => run(() => pair(field("code")))}>
        <input
          class="code"
          name="code"
          aria-label={review.code}
          placeholder="123456"
          inputMode="numeric"
          autocomplete="off"
          required
          ref={focus}
        />
        <button class="primary" disabled={busy}>
          {review.pair}
        </button>
      </Form>
      <Failure error={error} />
    </>
  );
}

const focus = (input: HTMLInputElement | null): void => input?.focus();

export function PortForm({ port }: { port: number }) {
  return (
    <Form class="row" onSubmit={(field) => call("set_port", { port: Number(field("port")) })}>
      <label class="row">
        {review.port}
        <input name="port" type="number" min={1} max={65535} defaultValue={port} required />
      </label>
      <button>{review.save}</button>
    </Form>
  );
}
