import { DaemonError } from "../shared/protocol";

/** A working daemon connects, greets and answers a ping at once, however busy it is. */
export const PROMPT_MS = 5000;
const REPLY_MS = 30_000;

interface Frame {
  type: string;
  id?: number;
  code?: string;
  message?: string;
}

export interface SocketEvents {
  changed(): void;
  closed(): void;
}

/** One open WebSocket to the daemon, which matches replies to requests. */
export class Socket {
  private readonly waiting = new Map<number, (outcome: Frame | DaemonError) => void>();
  private sent = 0;

  static async open(port: number, events: SocketEvents): Promise<Socket> {
    // Browsers delay a WebSocket by up to a minute after failed attempts, so make one only if it can succeed.
    const signal = AbortSignal.timeout(PROMPT_MS);
    await fetch(`http://127.0.0.1:${port}/`, {
      method: "HEAD",
      mode: "no-cors",
      credentials: "omit",
      signal,
    }).catch(() => {
      throw new DaemonError(signal.aborted ? "unresponsive" : "offline");
    });
    const ws = new WebSocket(`ws://127.0.0.1:${port}/ws`);
    await new Promise((resolve, reject) => {
      ws.onopen = resolve;
      ws.onclose = () => reject(new DaemonError(signal.aborted ? "unresponsive" : "offline"));
      signal.onabort = () => ws.readyState === ws.CONNECTING && ws.close();
    });
    return new Socket(ws, events);
  }

  private constructor(
    private readonly ws: WebSocket,
    events: SocketEvents,
  ) {
    ws.onmessage = ({ data }) => {
      const frame: Frame = JSON.parse(data);
      if (frame.type === "changed") events.changed();
      else if (frame.id !== undefined) this.waiting.get(frame.id)?.(frame);
    };
    ws.onclose = () => {
      events.closed();
      for (const settle of this.waiting.values()) settle(new DaemonError("offline"));
    };
  }

  request<T extends object>(message: object, limitMs = REPLY_MS): Promise<T> {
    if (this.ws.readyState !== this.ws.OPEN) return Promise.reject(new DaemonError("offline"));
    const id = ++this.sent;
    this.ws.send(JSON.stringify({ ...message, id }));
    return new Promise((resolve, reject) => {
      const settle = (outcome: Frame | DaemonError): void => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (outcome instanceof DaemonError) reject(outcome);
        else if (outcome.type === "error")
          reject(new DaemonError(outcome.code ?? "internal", outcome.message));
        else resolve(outcome as T);
      };
      const timer = setTimeout(() => settle(new DaemonError("unresponsive")), limitMs);
      this.waiting.set(id, settle);
    });
  }

  close(): void {
    this.ws.onclose?.(new CloseEvent("close"));
    this.ws.onclose = null;
    this.ws.close();
  }
}
