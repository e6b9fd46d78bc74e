import type { Decision } from "../decision.js";
import { type Dossier, hasCriticalFlag } from "../dossier.js";
import { formatMoney } from "../format.js";
import type { Mandate } from "../mandate.js";
import { actionSchema, type Claim } from "../reports.js";
import { reportAs } from "../turns.js";
import type { PurchaseBlock } from "./blocks.js";
import { valueRangeOf } from "./range.js";
import type { Turns } from "./sizes.js";
import { topicOf } from "./topics.js";

const MERITS = { BUY: "attractive", HOLD: "mixed", SELL: "unattractive" } as const;

const isAboutPrice = (id: string): boolean =>
  ["value", "multiple", "market.close", "fundamentals.pb", "fundamentals.marketValue"].includes(topicOf(id));

/** Whether the price is far under our bear case, with no red flag to explain it. */
export function isFarUnderRange(
  { facts, validation }: Dossier,
  { policy }: Pick<Mandate, "policy">,
): boolean {
  const range = valueRangeOf(facts);
  const far = range !== undefined && range.low > range.close * (1 + policy.valuation.signalBeyond);
  return far && !validation.flags.length;
}

/** Why these reasons cannot carry a sale: far under our range, the price alone is no reason for one. */
export function objectionToSale(
  reasons: readonly Claim[],
  dossier: Dossier,
  mandate: Mandate,
): string | undefined {
  const range = valueRangeOf(dossier.facts);
  const named = reasons.some(({ evidence }) => !evidence.every(isAboutPrice));
  if (!range || named || !isFarUnderRange(dossier, mandate)) return undefined;
  const [close, low] = [range.close, range.low].map((price) =>
    formatMoney(price, dossier.instrument.currency),
  );
  return `At ${close} the shares are far under our bear case of ${low}, with no red flag, and no reason to sell was given but the price.`;
}

/** A purchase is not argued when every fact behind its reasons is one that counts against the company. */
export function unarguedPurchase(
  reasons: readonly Claim[],
  { score, validation, facts }: Dossier,
): PurchaseBlock[] {
  const failed = [...validation.flags, ...score.items.filter(({ status }) => status === "fail")];
  const against = new Set(failed.flatMap(({ evidence }) => evidence));
  const range = valueRangeOf(facts);
  if (range && range.close > range.base) against.add("valuation.value").add("valuation.upside");
  const evidence = [...new Set(reasons.flatMap((reason) => reason.evidence))];
  if (!evidence.length || !evidence.every((id) => against.has(id))) return [];
  const reason = "Every figure that was given for the purchase counts against it.";
  return [{ id: "reasons", reason, evidence, remedy: "A purchase needs a reason in the company's favour." }];
}

/** The research manager's view, unless our range or the manager's verdict says the opposite: then it is mixed. */
export function meritsOf(
  intent: Decision["intent"],
  dossier: Dossier,
  mandate: Mandate,
  turns: Turns,
): Decision["merits"] {
  if (hasCriticalFlag(dossier)) return "unattractive";
  const research = reportAs(turns, "researchManager");
  const view = actionSchema.safeParse(research?.recommendation).data;
  if (!view || (!mandate.priceOnly && dossier.score.value === null)) return "unknown";
  const range = valueRangeOf(dossier.facts);
  const opposed =
    view === "BUY"
      ? ["close", "avoid"].includes(intent) || (range && range.close > range.high)
      : ["open", "add"].includes(intent) ||
        objectionToSale(research?.bearCase ? [research.bearCase] : [], dossier, mandate);
  return opposed ? "mixed" : MERITS[view];
}
