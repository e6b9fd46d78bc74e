import { messageOf } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import { unlessAborted } from "../../domain/waiting.js";
import { proxySettings } from "../../http/dispatcher.js";
import { HttpFailure } from "../../http/failure.js";

/** As long as a run waits for its essential source. */
const TIMEOUT_SECONDS = 15;

/** `down` is a free, optional source that did not answer: the user has nothing to mend, and runs go on. */
type Status = "ok" | "off" | "down" | "broken";

export interface Checkup {
  kind: "source" | "model" | "memory" | "book" | "night";
  name: string;
  /** The environment variable that turns it on. */
  variable: string | null;
  status: Status;
  detail: string;
}

/** A company that every source covers. */
export const SAMPLE = { symbol: "AAPL", name: "Apple Inc." };

/** What to do about a failure that is neither the key's nor the network's. */
// biome-ignore format: one cause to a line
const REMEDIES: readonly (readonly [cause: (error: HttpFailure) => boolean, remedy: string])[] = [
  [({ kind }) => kind === "throttled", "Wait some minutes: the service is limiting this address or key."],
  [({ kind }) => kind === "failing", "Try again later."],
  [({ kind }) => kind === "untrusted", "If your network inspects traffic, set NODE_EXTRA_CA_CERTS to the file of its certificate."],
  [({ status = 0 }) => [402, 432, 433].includes(status), "Wait for the quota to be renewed, or raise the plan."],
];

/** Why `work` failed or ran out of time, and what to do; undefined when it did neither. */
export async function faultIn(
  work: (signal: AbortSignal) => Promise<unknown>,
  check?: string | null,
): Promise<{ cause: string; remedy: string } | undefined> {
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    await unlessAborted(work(signal), signal);
    return undefined;
  } catch (error) {
    const cause = signal.aborted
      ? `no answer in ${TIMEOUT_SECONDS} s`
      : plainText(messageOf(error)).replace(/\.$/, "");
    const failure = error instanceof HttpFailure ? error : undefined;
    const { httpProxy, httpsProxy } = proxySettings();
    const network =
      httpProxy || httpsProxy
        ? "Check the proxy in HTTPS_PROXY or HTTP_PROXY."
        : "Check the network, and behind a proxy set HTTPS_PROXY.";
    const isOnTheWay = signal.aborted || (failure && failure.kind !== "refused");
    const known = failure && REMEDIES.find(([matches]) => matches(failure))?.[1];
    return { cause, remedy: known ?? (check && !isOnTheWay ? `Check ${check}.` : network) };
  }
}
