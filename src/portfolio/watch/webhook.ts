import { refuseOption } from "../../domain/errors.js";
import { HttpFailure } from "../../http/failure.js";
import { postingJson, type SendOptions, send } from "../../http/send.js";
import type { Notice } from "./notice.js";

const TIMEOUT_SECONDS = 10;

/** No message quotes the URL, since a chat tool's has its secret in the path. */
export function checkWebhook(url: string, name = "The webhook"): void {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed && /^https?:$/.test(parsed.protocol) && !parsed.username && !parsed.password) return;
  refuseOption(`${name} must be an http:// or https:// URL, with no user name or password before the host.`);
}

/** Why a post was not accepted. */
export interface Undelivered {
  cause: string;
  /** False when the next post would fare no better, and take as long. */
  answered: boolean;
}

/** Posts to an address that may be a secret, and gives the refusal if there was one. */
export async function postWebhook(url: string, options: SendOptions): Promise<Undelivered | undefined> {
  try {
    const request = { method: "POST", ...options, timeoutMs: TIMEOUT_SECONDS * 1000, statusOnly: true };
    const { ok, status } = await send(url, request);
    if (ok) return undefined;
    const redirect = status >= 300 && status < 400 ? ", a redirect, which is not followed" : "";
    return { cause: `it answered ${status}${redirect}`, answered: true };
  } catch (error) {
    if (error instanceof HttpFailure && error.kind === "silent")
      return { cause: `it did not answer within ${TIMEOUT_SECONDS} seconds`, answered: false };
    const { code } = Object(Object(error).cause);
    return { cause: `it could not be reached${code ? ` (${code})` : ""}`, answered: false };
  }
}

export function postNotice(
  url: string,
  notice: Pick<Notice, "id" | "text">,
  options: { fetch?: typeof fetch; signal?: AbortSignal },
): Promise<Undelivered | undefined> {
  // Slack reads `text`, and Discord `content`.
  const body = postingJson({ ...notice, content: notice.text, allowed_mentions: { parse: [] } });
  return postWebhook(url, { ...body, ...options });
}
