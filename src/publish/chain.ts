import type { Store } from "../domain/contracts/store.js";
import { CouncilError } from "../domain/errors.js";
import { hashOf } from "../domain/hash.js";
import {
  type CallSeal,
  callHash,
  linkOf,
  type PublicCall,
  publicCallOf,
} from "../domain/outcomes/published.js";
import { DATA_FILE } from "../report/published.js";

const FAMILY = "published:";

interface Salted {
  /** Of its analysis. */
  id: string;
  /** Its listing, close, council and horizon, which have no other call. */
  occasion: string;
  salt: string;
  call: PublicCall;
}

/** A call as its owner's store keeps it, in a note under its number. */
type SealedCall = Salted & { seal: CallSeal };

export async function storedChain({ notes }: Store): Promise<SealedCall[]> {
  const chain: SealedCall[] = [];
  for await (const [, value] of notes.entries(FAMILY)) {
    const one: SealedCall = JSON.parse(value);
    if (callHash(one) !== one.seal.hash || linkOf(chain.at(-1)?.seal.link ?? "", one.seal) !== one.seal.link)
      throw new CouncilError(
        "STORE_FAILED",
        `The store's copy of published call ${chain.length + 1} is missing or altered. Import your last backup into a new store.`,
      );
    chain.push(one);
  }
  return chain;
}

export async function keepChain({ notes }: Store, chain: readonly SealedCall[], kept: number): Promise<void> {
  for (const [at, one] of chain.slice(kept).entries())
    await notes.claim(FAMILY + String(kept + at + 1).padStart(9, "0"), JSON.stringify(one));
}

/**
 * The calls that are not in the chain yet, by day and ticker. A call is a council's first verdict on a listing's close:
 * a later one, such as a book's, is for another account, and the two together would show who holds what. Nor does a
 * holding bring its listing to the site, though one that is there stays when it is bought.
 */
export async function unsealedCalls(
  store: Store,
  chain: readonly SealedCall[],
  onAltered: (id: string) => void,
): Promise<{ unsealed: Salted[]; held: number }> {
  const sealed = new Map(chain.map((one) => [one.id, one]));
  const taken = new Set(chain.map(({ occasion }) => occasion));
  const ofHoldings = new Set<string>();
  const firsts: Salted[] = [];
  for (const { id, symbol, status } of (await store.history({ origins: ["live"], onAltered })).reverse()) {
    const known = sealed.get(id);
    if (known) firsts.push(known);
    const record = known || status !== "complete" ? undefined : await store.get(id);
    const call = record && !record.mandate.scope && publicCallOf(record.analysis);
    if (!call) continue;
    const { facts, asOf, account } = record.analysis;
    const occasion = [symbol, facts["market.close"]?.asOf ?? asOf, call.council, call.horizonDays].join(" ");
    if (account.heldShares) ofHoldings.add(occasion);
    // Nobody can guess a whole analysis, and a store from a backup can work the salt out again.
    if (!taken.has(occasion)) firsts.push({ id, occasion, call, salt: hashOf(["salt", record.analysis]) });
    taken.add(occasion);
  }
  const shown = new Set<string>();
  const unsealed = firsts.filter(({ id, occasion, call: { symbol } }) => {
    if (sealed.has(id) || !ofHoldings.has(occasion)) shown.add(symbol);
    return shown.has(symbol) && !sealed.has(id);
  });
  const placeOf = ({ call }: Salted): string => `${call.madeOn} ${call.symbol}`;
  unsealed.sort((a, b) => placeOf(a).localeCompare(placeOf(b), "en"));
  return { unsealed, held: new Set(firsts.map(({ call }) => call.symbol)).size - shown.size };
}

/**
 * The chain with every call in it. A site is ahead of its store after a kill, or when the store is from a backup,
 * and then its seals stand. The rest are sealed on the terms of `now`.
 */
export function extended(
  stored: readonly SealedCall[],
  unsealed: readonly Salted[],
  onSite: readonly CallSeal[],
  now: Pick<CallSeal, "sealedAt" | "opensOn">,
): SealedCall[] {
  const chain = [...stored];
  const waiting = new Map(unsealed.map((one) => [callHash(one), one]));
  function append({ sealedAt, opensOn, hash }: Omit<CallSeal, "link">): void {
    const [one, seal] = [waiting.get(hash), { sealedAt, opensOn, hash }];
    if (one) chain.push({ ...one, seal: { ...seal, link: linkOf(chain.at(-1)?.seal.link ?? "", seal) } });
    waiting.delete(hash);
  }
  for (const [at, seal] of onSite.entries()) {
    if (at === chain.length) append(seal);
    if (chain[at]?.seal.link !== seal.link)
      throw new CouncilError(
        "BAD_FILE",
        `Call ${at + 1} in the folder's ${DATA_FILE} is not this store's, so nothing was published. Check STOCK_COUNCIL_HOME, or move that file away to have it written again.`,
      );
  }
  for (const hash of [...waiting.keys()]) append({ ...now, hash });
  return chain;
}
