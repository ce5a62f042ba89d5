import type { State } from "../shared/background";
import { DaemonError, DEFAULT_PORT, PROTOCOL, type Settings, type SiteId } from "../shared/protocol";
import { Watchable } from "../shared/watchable";
import { PROMPT_MS, Socket } from "./socket";

/** Failures of the connection itself, as against those of one request. */
const BROKEN = ["offline", "unresponsive", "unauthorized", "protocol"];

function stored(): Promise<{ port: number; token: string }> {
  return chrome.storage.local.get({ port: DEFAULT_PORT, token: "" });
}

/** The connection. It opens on demand, since the browser stops an idle background at will. */
export class Daemon extends Watchable {
  /** Undefined until the first attempt has ended. */
  state: State | undefined;
  /** Changes whenever earlier verdicts may have become wrong. Null while there is no connection. */
  epoch: string | null = null;
  private settings: Settings | undefined;
  private socket: Socket | undefined;
  private connecting: Promise<Socket> | undefined;

  async port(): Promise<number> {
    return (await stored()).port;
  }

  isEnabled(site: SiteId): boolean {
    return this.settings?.enabled !== false && this.settings?.sites[site]?.enabled !== false;
  }

  connect(): Promise<Socket> {
    if (this.socket) return Promise.resolve(this.socket);
    return (this.connecting ??= this.open().finally(() => (this.connecting = undefined)));
  }

  /** Brings `state` up to date. */
  async ping(): Promise<void> {
    await this.request({ type: "ping" }, PROMPT_MS).catch(() => undefined);
  }

  async request(message: object, limitMs?: number): Promise<object> {
    const socket = await this.connect();
    const { epoch } = this;
    try {
      return { ...(await socket.request(message, limitMs)), epoch };
    } catch (error) {
      if (socket === this.socket && error instanceof DaemonError && BROKEN.includes(error.code)) {
        this.drop(error.code as State);
      }
      throw error;
    }
  }

  async pair(code: string, name: string): Promise<void> {
    const socket = await Socket.open(await this.port(), { changed() {}, closed() {} });
    try {
      const message = { type: "pair", protocol: PROTOCOL, code, name };
      const { token } = await socket.request<{ token: string }>(message);
      await this.reconnect({ token });
    } finally {
      socket.close();
    }
  }

  async reconnect(change: { port?: number; token?: string }): Promise<void> {
    await chrome.storage.local.set(change);
    await this.connecting?.catch(() => undefined);
    this.socket?.close();
    await this.connect().catch(() => undefined);
  }

  private async open(): Promise<Socket> {
    let socket: Socket | undefined;
    try {
      const { port, token } = await stored();
      socket = await Socket.open(port, {
        changed: () => socket && void this.refresh(socket).catch(() => undefined),
        closed: () => socket === this.socket && this.drop("offline"),
      });
      await socket.request({ type: "hello", protocol: PROTOCOL, token, watch: true }, PROMPT_MS);
      await this.refresh(socket);
      return (this.socket = socket);
    } catch (error) {
      socket?.close();
      const code = error instanceof DaemonError ? error.code : "offline";
      this.drop(BROKEN.includes(code) ? (code as State) : "protocol");
      throw error;
    }
  }

  private async refresh(socket: Socket): Promise<void> {
    this.settings = (await socket.request<{ settings: Settings }>({ type: "settings" })).settings;
    this.state = "ready";
    this.epoch = crypto.randomUUID();
    this.changed();
  }

  private drop(state: State): void {
    const { socket } = this;
    this.socket = undefined;
    this.epoch = null;
    socket?.close();
    if (state === this.state) return;
    this.state = state;
    this.changed();
  }
}
