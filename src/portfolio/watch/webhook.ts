import type { Analysis } from "../../domain/analysis.js";
import type { Decision } from "../../domain/decision.js";
import { CouncilError } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import type { Trigger } from "../../domain/triggers.js";

const TIMEOUT_SECONDS = 10;
/** Discord refuses a message of over 2,000 characters. */
const MAX_TEXT = 1800;
const MAX_TRIGGERS = 20;

export type Stance = Pick<Decision, "action" | "intent">;

/** What is posted when a decision changes. */
export interface Notice {
  /** The analysis's. A notice that is delivered twice has the same id both times. */
  id: string;
  ticker: string;
  asOf: string;
  from: Stance;
  to: Stance & Pick<Decision, "conviction" | "order">;
  triggers: Pick<Trigger, "kind" | "reason">[];
  text: string;
}

/** Text with nothing that a chat tool would make a mention, a link, a command or markup of. */
export function inert(text: string): string {
  return plainText(text.normalize("NFKC"), MAX_TEXT)
    .replace(/\p{Cf}/gu, "")
    .replaceAll("&", " and ")
    .replace(/[<>[\]@#*_~`|\\]|\/{2,}|(?<![\p{L}\p{N}])\//gu, " ")
    .replace(/[.。](?=[^\s\d"')])|(?<=\d\.\d+)\.(?=\d)|:(?=\S)/gu, "$& ")
    .replace(/ +/g, " ")
    .trim();
}

export function noticeOf(analysis: Analysis, from: Stance, fired: readonly Trigger[]): Notice {
  const { id, asOf, instrument, decision } = analysis;
  const { action, intent, conviction, order } = decision;
  const triggers = fired.slice(0, MAX_TRIGGERS).map(({ kind, reason }) => ({ kind, reason: inert(reason) }));
  // In a code span, a ticker such as SAP.DE is not taken for a web address.
  const change = `\`${instrument.symbol}\` (${inert(instrument.name)}) went from ${from.action} (${from.intent}) to ${action} (${intent}).`;
  const text = plainText([change, ...triggers.map(({ reason }) => reason)].join(" "), MAX_TEXT);
  return {
    id,
    ticker: instrument.symbol,
    asOf,
    from,
    to: { action, intent, conviction, order },
    triggers,
    text,
  };
}

/** No message quotes the URL, since a chat tool's has its secret in the path. */
export function checkWebhook(url: string): void {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed && /^https?:$/.test(parsed.protocol) && !parsed.username && !parsed.password) return;
  throw new CouncilError(
    "BAD_OPTION",
    "The webhook must be an http:// or https:// URL, with no user name or password before the host.",
  );
}

/** Posts a notice, and gives the reason if it was not accepted. */
export async function post(
  url: string,
  notice: Notice,
  { send, signal }: { send: typeof fetch; signal: AbortSignal },
): Promise<string | undefined> {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    const { ok, status, body } = await send(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      // Slack reads `text`, and Discord `content`.
      body: JSON.stringify({ ...notice, content: notice.text, allowed_mentions: { parse: [] } }),
      redirect: "manual",
      signal: AbortSignal.any([signal, timeout]),
    });
    await body?.cancel().catch(() => {});
    if (ok) return undefined;
    return `it answered ${status}${status >= 300 && status < 400 ? ", a redirect, which is not followed" : ""}`;
  } catch (error) {
    if (timeout.aborted) return `it did not answer within ${TIMEOUT_SECONDS} seconds`;
    const code = String(Object(Object(error).cause).code);
    return `it could not be reached${/^[A-Z_]+$/.test(code) ? ` (${code})` : ""}`;
  }
}
