import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Loaded<T> {
  value?: T;
  error?: unknown;
  loading: boolean;
}

/** The result of `load`, run again when `inputs` change. The last value stays meanwhile; overtaken runs are dropped. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({ loading: true });
  useEffect(() => {
    let isCurrent = true;
    setLoaded(({ value }) => ({ value, loading: true }));
    load().then(
      (value) => isCurrent && setLoaded({ value, loading: false }),
      (error) => isCurrent && setLoaded({ error, loading: false }),
    );
    return () => void (isCurrent = false);
  }, inputs);
  return loaded;
}

/** Runs what the viewer asked for, and keeps its failure to show. */
export function useAction(): {
  run(work: () => Promise<unknown>): Promise<void>;
  busy: boolean;
  error: unknown;
} {
  const [state, setState] = useState<{ busy: boolean; error: unknown }>({ busy: false, error: undefined });
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    setState({ busy: true, error: undefined });
    await work().then(
      () => setState({ busy: false, error: undefined }),
      (error) => setState({ busy: false, error }),
    );
  };
  return { ...state, run };
}

/** The ref for a `<dialog>` that opens, modal, as soon as it is rendered. */
export function useModal(): RefObject<HTMLDialogElement | null> {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return dialog;
}
