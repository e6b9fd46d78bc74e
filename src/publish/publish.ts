import { z } from "zod";
import { type Council, engineOf } from "../council.js";
import type { Store } from "../domain/contracts/store.js";
import { addDays } from "../domain/dates.js";
import { CouncilError, messageOf, parseInput, refuseOption } from "../domain/errors.js";
import { counted } from "../domain/format.js";
import type { Outcome } from "../domain/outcomes/outcome.js";
import {
  type ForwardRecord,
  isLate,
  type PublicOutcome,
  publicOutcomeSchema,
  RECORD_FORMAT,
} from "../domain/outcomes/published.js";
import { ENGINE_VERSION } from "../domain/version.js";
import type { Engine } from "../engine.js";
import { withOutcomes } from "../evaluation/score/outcomes.js";
import { isOutage } from "../evaluation/score/score.js";
import { alteredNotice } from "../memory/integrity.js";
import { takeLease } from "../memory/lease.js";
import { DATA_FILE } from "../report/published.js";
import { extended, keepChain, storedChain, unsealedCalls } from "./chain.js";
import { parseRecord, readIfThere, writeSite } from "./folder.js";

export interface PublishOptions {
  /** How long a new call stays sealed: from 1 to 365 days, and 7 by default. */
  delayDays?: number;
  signal?: AbortSignal;
}

/** What a site holds after `publish`. */
export interface Publication {
  calls: number;
  /** Sealed by this run. */
  added: number;
  opened: number;
  /** Of those that are opened: sealed too late to count. */
  late: number;
  /** Listings that are left out, since they have only been analysed as holdings. */
  held: number;
  /** The chain's last link, for readers to keep. */
  head: string;
  /** What is missing from the site, or could not be brought up to date. */
  warnings: string[];
}

const optionsSchema = z.strictObject({
  folder: z.string().min(1),
  delayDays: z.int().min(1).max(365).default(7),
  signal: z.instanceof(AbortSignal).optional(),
});

async function callsOnSite(folder: string): Promise<ForwardRecord["calls"]> {
  const text = await readIfThere(folder, DATA_FILE);
  try {
    return text === undefined ? [] : parseRecord(text).calls;
  } catch (error) {
    throw new CouncilError(
      "BAD_FILE",
      `${messageOf(error)} It was kept and nothing was published: move it out of ${folder}, or choose another folder.`,
    );
  }
}

/** Neither an outage nor a later delisting may take a wrong call's result off the site. */
function standing(fresh: Outcome, last: PublicOutcome | undefined): PublicOutcome {
  const isGone = fresh.status === "notEvaluable" && fresh.cause === "delisted" && last?.status === "mature";
  return last && (isGone || isOutage(fresh)) ? last : fresh;
}

async function publishAlone(
  { data }: Engine,
  store: Store,
  { folder, delayDays, signal }: z.infer<typeof optionsSchema>,
): Promise<Publication> {
  const [onSite, stored] = [await callsOnSite(folder), await storedChain(store)];
  const altered: string[] = [];
  const { unsealed, held } = await unsealedCalls(store, stored, (id) => altered.push(id));
  const sealedAt = new Date().toISOString();
  const today = sealedAt.slice(0, 10);
  const days = [...stored.map(({ seal }) => seal.sealedAt), ...unsealed.map(({ call }) => call.madeOn)];
  const later = days.find((time) => time.slice(0, 10) > today);
  if (later)
    refuseOption(
      `The clock says ${today}, and a call dates from ${later.slice(0, 10)}. Set the clock right.`,
    );
  const chain = extended(stored, unsealed, onSite, { sealedAt, opensOn: addDays(today, delayDays) });

  const due = chain.flatMap(({ seal, call }, at) =>
    seal.opensOn <= today ? { ...call, at, origin: "live" as const, asOf: call.from } : [],
  );
  const scored = await withOutcomes(due, data, today, { signal });
  const outcomes = new Map(scored.map(({ at, outcome }) => [at, outcome]));
  const calls = chain.map(({ seal, salt, call }, at): ForwardRecord["calls"][number] => {
    const fresh = outcomes.get(at);
    const outcome = fresh && standing(fresh, onSite[at]?.opened?.outcome);
    return outcome ? { ...seal, opened: { salt, call, outcome: publicOutcomeSchema.parse(outcome) } } : seal;
  });
  const head = calls.at(-1)?.link ?? "";
  await writeSite(folder, {
    format: RECORD_FORMAT,
    engineVersion: ENGINE_VERSION,
    publishedOn: today,
    head,
    calls,
  });
  // Only now, so that no call is dated from a run that published nothing.
  await keepChain(store, chain, stored.length);

  const unpriced = scored.filter(({ outcome }) => isOutage(outcome)).length;
  const warnings = altered.length ? [alteredNotice(altered)] : [];
  if (unpriced)
    warnings.push(
      `Prices could not be fetched for ${counted(unpriced, "call")}, whose outcomes stay as they were. Publish again later.`,
    );
  return {
    calls: calls.length,
    added: chain.length - stored.length,
    opened: due.length,
    late: calls.filter((one) => one.opened && isLate(one, one.opened)).length,
    held,
    head,
    warnings,
  };
}

/**
 * Writes the store's live calls to a folder as a static site: each as a salted hash first, and after a delay in the
 * open, with its outcome from today's prices. Publishing again only appends. No amount, holding or prose is written.
 *
 * @throws `BAD_FILE` when a file of someone else's is in the way, and `BUSY` while another process publishes.
 * @example const { head } = await publish(createCouncil({ store }), "site");
 */
export async function publish(
  council: Council,
  folder: string,
  options: PublishOptions = {},
): Promise<Publication> {
  const engine = engineOf(council);
  const { store } = engine;
  const terms = parseInput(optionsSchema, { ...options, folder }, "option");
  if (!store || store.scope !== undefined)
    refuseOption("To publish, give the council your own store. A customer's is never published.");
  const lease = await takeLease(store.notes, "publish lease");
  if (!lease) throw new CouncilError("BUSY", "Another process is publishing. Try again when it has ended.");
  try {
    return await publishAlone(engine, store, terms);
  } finally {
    await lease.release();
  }
}
