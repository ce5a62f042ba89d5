import { catalogue } from "../shared/i18n";
import { DaemonError } from "../shared/protocol";

export const STATES = catalogue({
  ready: { ja: "接続済み", en: "Connected" },
  offline: { ja: "フィルタ本体が起動していません", en: "The daemon is not running" },
  unresponsive: { ja: "フィルタ本体が応答しません", en: "The daemon is not answering" },
  unauthorized: { ja: "ペアリングされていません", en: "This browser is not paired" },
  protocol: { ja: "バージョンが合いません", en: "The versions do not match" },
});

/** What to do in each state. Backticks mark a command. */
export const REMEDIES = catalogue({
  offline: {
    ja: "ターミナルで `nicofilter serve` を実行してください。それまでは、新しいコメントはすべて表示されます。",
    en: "Run `nicofilter serve` in a terminal. Until then, every new comment shows.",
  },
  unresponsive: {
    ja: "`nicofilter serve` を再起動してください。直らないときは `nicofilter doctor` で調べられます。",
    en: "Restart `nicofilter serve`. If that does not help, run `nicofilter doctor`.",
  },
  unauthorized: {
    ja: "`nicofilter pair` を実行して、表示されたコードを入力してください。",
    en: "Run `nicofilter pair` and type the code that it prints.",
  },
  protocol: {
    ja: "`nicofilter extension` で拡張機能を書き出し直して再読み込みし、フィルタ本体も再起動してください。",
    en: "Run `nicofilter extension`, reload the extension, and restart the daemon.",
  },
});

const FAILURES: Record<string, string> = {
  ...STATES,
  ...catalogue({
    bad_code: {
      ja: "コードが違うか、期限が切れています。新しいコードでやり直してください",
      en: "That code is wrong or has expired. Try a new one",
    },
    storage: {
      ja: "保存できませんでした。ディスクの空きを確認してください",
      en: "It could not be saved. Check the free space on the disk",
    },
  }),
};

/** A failure in the viewer's words. The daemon's own message stands where it is the more exact. */
export function describe(error: unknown): string {
  const known = error instanceof DaemonError ? FAILURES[error.code] : undefined;
  return known ?? (error instanceof Error ? error.message : String(error));
}
