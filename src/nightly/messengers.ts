import { randomUUID } from "node:crypto";
import type { ServiceAccess } from "../book/connections.js";
import { CouncilError } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import type { Night } from "../domain/watch/night.js";
import type { NightlySettings } from "../options/nightly.js";
import { inert } from "../portfolio/watch/notice.js";
import { checkWebhook, postNotice, postWebhook, type Undelivered } from "../portfolio/watch/webhook.js";
import { nightPage } from "../report/night.js";
import { renderMessage } from "../report/render/message.js";
import { telegram } from "../tools/telegram.js";

type Outside = Pick<ServiceAccess, "env" | "fetch">;

/** Discord takes 2,000 characters, and ntfy makes a file of over 4,096 bytes. */
const LONGEST = 1900;

function addressIn({ env }: Outside, variable: string): string {
  const url = env[variable]?.trim();
  if (!url)
    throw new CouncilError("BAD_OPTION", `Set ${variable} to the address that the digest is posted to.`);
  checkWebhook(url, variable);
  return url;
}

/** The start of a path: from the root, the home or the working folder, a drive or a share. */
const PATH = /(^|[\s"'`(=]|file:)([~.]*\/|[a-z]:[\\/]|\\\\)\S/i;

/** A path has no end that can be told, and a file's error can quote its rows, so the whole sentence stays behind. */
const withoutPaths = (text: string): string =>
  PATH.test(text) ? "There is a problem with a file or folder, which the job's output names." : text;

/** `inert` is for a chat tool that reads mentions and links in what a reason or a warning quotes. */
function shortMessage(night: Night, inert = (text: string) => text): string {
  const fit = (text: string): string => inert(withoutPaths(text));
  const stop = night.stop && { ...night.stop, reason: fit(night.stop.reason) };
  const text = renderMessage(nightPage({ ...night, stop, warnings: night.warnings.map(fit) }));
  return text.length > LONGEST ? `${text.slice(0, text.lastIndexOf("\n", LONGEST))}\n…` : text;
}

function accepted(refusal: Undelivered | undefined): void {
  if (refusal)
    throw new CouncilError("SOURCE_UNAVAILABLE", `The digest was not delivered: ${refusal.cause}.`);
}

/** Sends a night's digest, or throws. */
export type Messenger = (night: Night) => Promise<unknown>;

/** Each checks its variables when it is made, and so before the night spends anything. */
export const MESSENGERS: Record<NonNullable<NightlySettings["digest"]>, (outside: Outside) => Messenger> = {
  telegram(outside) {
    const bot = telegram(outside);
    return (night) => bot.say(shortMessage(night));
  },
  ntfy(outside) {
    const url = addressIn(outside, "NTFY_URL");
    return async (night) => {
      const headers = { title: "Stock Council", priority: night.stop ? "high" : "default" };
      accepted(await postWebhook(url, { headers, body: shortMessage(night), fetch: outside.fetch }));
    };
  },
  webhook(outside) {
    const url = addressIn(outside, "STOCK_COUNCIL_WEBHOOK_URL");
    return async (night) => {
      const text = shortMessage(night, inert);
      const notice = { id: hashOf(text).slice(0, 16), night: night.night, status: night.status, text };
      accepted(await postNotice(url, notice, { fetch: outside.fetch }));
    };
  },
};

/** Pings `HEARTBEAT_URL` as healthchecks.io expects. It never throws, and no warning quotes the address. */
export function heartbeat(
  { env, fetch }: Outside,
  warn: (message: string) => void,
): (event: "start" | "success" | "fail") => Promise<void> {
  const run = randomUUID();
  return async (event) => {
    const address = env.HEARTBEAT_URL?.trim();
    if (!address) return;
    if (!URL.canParse(address)) return warn("HEARTBEAT_URL is not a URL.");
    const url = new URL(address);
    if (event !== "success") url.pathname = url.pathname.replace(/\/?$/, `/${event}`);
    url.searchParams.set("rid", run);
    const refusal = await postWebhook(url.href, { fetch });
    if (refusal) warn(`HEARTBEAT_URL did not hear of the night's ${event}: ${refusal.cause}.`);
  };
}
