import { useState } from "preact/hooks";
import { data } from "../messages/options";
import { call } from "../shared/background";
import { PortForm } from "../ui/connection";
import { Failure } from "../ui/controls";
import { formatDay } from "../ui/hides";
import { useAction, useLoad } from "../ui/hooks";
import { useCall } from "../ui/page";
import { Switch, useSettings } from "../ui/settings";
import { FileButton } from "./parts";

export function Data() {
  return (
    <>
      <Browsers />
      <Taught />
    </>
  );
}

function Browsers() {
  const { run, busy, error } = useAction();
  const clients = useLoad(() => call("clients", {}), [busy]).value?.clients;
  const port = useCall("status", {}).value?.port;
  return (
    <section class="card stack">
      <h2>{data.browsers}</h2>
      <ul class="rows">
        {clients?.map(({ id, name, created, current }) => (
          <li key={id}>
            <span class="grow">
              {name}{" "}
              <span class="muted">
                {[formatDay(created), current && data.thisBrowser].filter(Boolean).join(" · ")}
              </span>
            </span>
            <button class="quiet" disabled={busy} onClick={() => run(() => call("revoke", { client: id }))}>
              {data.revoke}
            </button>
          </li>
        ))}
      </ul>
      <Failure error={error} />
      {port && <PortForm port={port} />}
    </section>
  );
}

async function download(): Promise<void> {
  const { text } = await call("export", {});
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "nicofilter.json" }).click();
}

async function erase(): Promise<void> {
  await call("erase", {});
  await chrome.storage.local.remove("blueskyFetched");
}

function Taught() {
  const handle = useSettings();
  const { run, error } = useAction();
  const [done, setDone] = useState("");
  const perform = (work: () => Promise<unknown>, outcome: string): void => {
    setDone("");
    void run(() => work().then(() => setDone(outcome)));
  };
  const restore = async (file: File) => call("restore", { text: await file.text() });
  return (
    <section class="card stack">
      <h2>{data.taught}</h2>
      <p class="muted">{data.about}</p>
      <div class="row wrap">
        <button onClick={() => run(download)}>{data.export}</button>
        <FileButton label={data.restore} onFile={(file) => perform(() => restore(file), data.restored)} />
        <span class="grow" />
        <button class="error" onClick={() => confirm(data.confirmErase) && perform(erase, data.erased)}>
          {data.erase}
        </button>
      </div>
      {done && <p role="status">{done}</p>}
      <Failure error={error ?? handle?.error} />
      {handle && (
        <Switch
          checked={handle.settings.save_threads}
          onChange={(checked) => handle.change({ save_threads: checked })}
        >
          {data.save_threads}
        </Switch>
      )}
    </section>
  );
}
