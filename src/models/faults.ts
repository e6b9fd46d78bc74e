import { CouncilError, messageOf } from "../domain/errors.js";
import { plainText } from "../domain/text.js";
import { withoutKey } from "../http/failure.js";
import { retryAfterMs } from "../http/send.js";
import { ProviderError } from "./post.js";

/** A request that failed in a way that need not end the run. */
export interface Fault {
  /** `rejected` is a request that the server will never take, so it is not sent again. */
  kind: "throttled" | "unavailable" | "silent" | "rejected";
  /** Completes a sentence that begins with the model's name. */
  what: string;
  /** The wait that the server asked for. */
  delayMs?: number;
  /** The server takes no request while it works on another. */
  busy?: boolean;
}

/** The model that was asked, as an error should name it. */
type Target = { name: string; keyVariable?: string; key?: string };

const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)|invalid_api_key|MODEL_AUTHENTICATION/i;
const NO_QUOTA =
  /PerDay|per[ -]day|limit: 0\b|prepayment|insufficient_quota|credit.balance|(usage|spend)_limit_exceeded/i;
/** Anthropic answers 400 for an empty balance, and for a spending limit that the user has set. */
const NO_CREDIT = /credit balance is too low|reached your specified .*usage limits/i;
export const OVER_CONTEXT = /context[ _](length|size|window)|max_model_len|n_ctx/i;

function delayOf(headers: unknown, said: string): number | undefined {
  const header = (name: string): string | undefined =>
    (headers instanceof Headers ? headers.get(name) : (headers as Record<string, string>)?.[name]) ||
    undefined;
  const [, amount, unit] = /(?:retry|try again) in ([\d.]+)(ms|s)/i.exec(said) ?? [];
  const delays = [
    Number(header("retry-after-ms") ?? retryAfterMs(header("retry-after"))),
    Number(/"retryDelay":"([\d.]+)s"/.exec(said)?.[1]) * 1000,
    Number(amount) * (unit === "ms" ? 1 : 1000),
  ].filter((delay) => delay >= 0);
  return delays.length ? Math.max(...delays) : undefined;
}

/** Sorts what a client threw into a fault, or a `CouncilError` for what no retry can mend. */
export function faultOf(thrown: unknown, { name, keyVariable, key }: Target): Fault | CouncilError {
  const fields = Object(thrown) as Record<string, unknown>;
  const status = Number(fields.status ?? fields.statusCode ?? fields.status_code);
  const said = JSON.stringify([messageOf(thrown), fields.error, fields.errorDetails, fields.lc_error_code]);
  const reported =
    thrown instanceof ProviderError ? (Object(thrown.error).message ?? thrown.error) : messageOf(thrown);
  const cause = Object(fields.cause).code ?? reported;
  const detail = typeof cause === "string" ? plainText(withoutKey(cause, key), 160).replace(/\.$/, "") : "";
  const why = [status && `HTTP ${status}`, detail].filter(Boolean).join(": ");

  // OpenRouter answers 403 for a key's spending limit, a flagged prompt or a guardrail, and only 401 for a wrong key.
  const isCapped = status === 403 && /key limit exceeded/i.test(said);
  const isBarred = isCapped || name.startsWith("openrouter:") || /moderation|flagged/i.test(said);
  if (status === 401 || BAD_KEY.test(said) || (status === 403 && !isBarred)) {
    const reason = status === 403 ? ` (${why})` : "";
    return new CouncilError(
      "BAD_KEY",
      `${name} refused the key${reason}: check ${keyVariable ?? "its key"}.`,
    );
  }
  // It answers 404 for a model that it has, when the account's settings rule out every host of it.
  if (status === 404 && /data policy|guardrail|allowed providers/i.test(said)) {
    return new CouncilError(
      "BAD_OPTION",
      `${name} has no host that your account's settings allow (${why}): change them at openrouter.ai/settings, or choose another model.`,
    );
  }
  if (status === 404 || /model_not_found|not a valid model/i.test(said)) {
    return new CouncilError(
      "UNKNOWN_MODEL",
      `${name} is not a model that its server has: check the id, or ${name.startsWith("ollama:") ? 'fetch it with "ollama pull"' : "choose another"}.`,
    );
  }
  if (
    status === 402 ||
    isCapped ||
    (status === 429 && NO_QUOTA.test(said)) ||
    (status === 400 && NO_CREDIT.test(said))
  ) {
    return new CouncilError(
      "QUOTA_SPENT",
      `${name} has no daily quota or credit left on this key: wait for it to reset, add credit, or choose another model. The replies so far serve again only until there is new data.`,
    );
  }
  if (status !== 429 && OVER_CONTEXT.test(said)) {
    return { kind: "rejected", what: `has too small a context (${why}): load it with 16,384 tokens or more` };
  }
  const delayMs = delayOf(fields.headers, said);
  const busy = /busy|slot/i.test(said);
  if (status === 429)
    return { kind: "throttled", what: "kept refusing for its rate limit (HTTP 429)", delayMs, busy };
  if (status < 500 && status !== 408 && status !== 409) {
    return { kind: "rejected", what: `rejected the request (${why})` };
  }
  return {
    kind: "unavailable",
    what: `${status ? "is unavailable" : "could not be reached"} (${why})`,
    delayMs,
    busy,
  };
}
