import { CouncilError, messageOf, parseInput } from "../domain/errors.js";
import { callHash, type ForwardRecord, linkOf, sha256Schema } from "../domain/outcomes/published.js";
import { plainText } from "../domain/text.js";
import { ENGINE_VERSION } from "../domain/version.js";
import { DATA_FILE } from "../report/published.js";
import { ownPagesIn, pagesOf, parseRecord, readIfThere, recordJsonOf } from "./folder.js";

/** What `verifySite` found. It is `ok` when there are no `differences`, and the pages could be checked. */
export interface SiteCheck {
  ok: boolean;
  calls: number;
  /** The chain's last link. Keep it, and give it to a later check. */
  head: string;
  differences: string[];
  /** The release that the site names, when it is another whose pages this one does not draw. They are then unchecked. */
  pagesNeed?: string;
}

function chainFaults({ calls, head, publishedOn }: ForwardRecord): string[] {
  const faults = calls.flatMap((one, at) => {
    const { link = "", sealedAt = "" } = calls[at - 1] ?? {};
    const { opened, opensOn } = one;
    const found = [
      linkOf(link, one) !== one.link &&
        "does not follow the one before: a call was changed, removed or moved",
      opened && callHash(opened) !== one.hash && "is not what was sealed",
      !opened && opensOn <= publishedOn && `was to be opened on ${opensOn}, and is withheld`,
      opened && opened.call.madeOn > one.sealedAt && "was sealed before it was made",
      sealedAt.slice(0, 10) > one.sealedAt && "is dated before the one that it follows",
    ];
    return found.flatMap((fault) => (fault ? `Call ${at + 1} ${fault}.` : []));
  });
  return head === (calls.at(-1)?.link ?? "")
    ? faults
    : [...faults, "The chain does not end at its head: calls were removed."];
}

async function pageFaults(folder: string, record: ForwardRecord): Promise<string[]> {
  const pages = pagesOf(record);
  const faults: string[] = [];
  for (const name of new Set([...pages.keys(), ...(await ownPagesIn(folder))])) {
    const text = await readIfThere(folder, name);
    if (text !== pages.get(name))
      faults.push(`${name} ${text === undefined ? "is missing" : `does not follow from ${DATA_FILE}`}.`);
  }
  return faults;
}

/**
 * Checks a published site with no store and no network: its chain, each opened call against its seal, and every page
 * against the data. Only a `head` from an earlier day can show that the chain was cut short or made anew.
 *
 * @throws `NOT_FOUND` when the folder holds no site.
 * @example const { ok, differences } = await verifySite("site", { head });
 */
export async function verifySite(folder: string, options: { head?: string } = {}): Promise<SiteCheck> {
  const kept = parseInput(sha256Schema.optional(), options.head?.replace(/\s/g, "").toLowerCase(), "head");
  const failed = (fault: string): SiteCheck => ({ ok: false, calls: 0, head: "", differences: [fault] });
  const text = await readIfThere(folder, DATA_FILE);
  if (text === undefined) {
    if ((await ownPagesIn(folder).catch(() => [])).length) return failed(`${DATA_FILE} is missing.`);
    throw new CouncilError("NOT_FOUND", `${folder} has no ${DATA_FILE}, so it is not a published site.`);
  }
  let record: ForwardRecord;
  try {
    record = parseRecord(text);
  } catch (error) {
    return failed(messageOf(error));
  }
  const [pages, { calls, head, engineVersion }] = [await pageFaults(folder, record), record];
  const isOthers = pages.length > 0 && engineVersion !== ENGINE_VERSION;
  const differences = [...chainFaults(record), ...(isOthers ? [] : pages)];
  // A doubled or added key is lost in parsing, and another reader might see it.
  if (text !== recordJsonOf(record)) differences.push(`${DATA_FILE} is not as publish writes it.`);
  if (kept && !calls.some(({ link }) => link === kept))
    differences.push("The head that you kept is not in the chain: it was cut short or made anew.");
  const check = { ok: !differences.length, calls: calls.length, head, differences };
  return isOthers ? { ...check, ok: false, pagesNeed: plainText(engineVersion, 20) } : check;
}
