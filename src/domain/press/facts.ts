import { COMPANY } from "../catalogue/press.js";
import { FactSheet, type Findings, mergeFindings } from "../facts.js";
import { exchangeOf } from "../listing/exchanges.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { plainText } from "../text.js";
import { newsFacts } from "./news.js";
import { sentimentFacts } from "./sentiment.js";

const BUSINESS_LENGTH = 200;

/** The opening of a description, cut after a sentence or else after a word. */
function opening(description: string): string {
  const text = plainText(description, BUSINESS_LENGTH * 2);
  if (text.length <= BUSINESS_LENGTH) return text;
  // Four small letters before the stop keep "Inc." and "S.A." from passing for a sentence's end.
  const sentences = /^.{60,}\p{Ll}{4}\.(?= \p{Lu})/u.exec(text.slice(0, BUSINESS_LENGTH + 2))?.[0];
  const words = text.slice(0, BUSINESS_LENGTH).replace(/[\s,;:]+\S*$/, "");
  return sentences ?? plainText(`${words}…`, BUSINESS_LENGTH);
}

function companyFacts({ symbol, asOf, origin, profile, prices }: Snapshot): Findings {
  const source = profile?.source ?? prices.source;
  const sheet = new FactSheet(COMPANY, { asOf, source, currency: prices.currency });
  const isPast = origin === "asOf" || origin === "backtest";
  const add = (id: keyof typeof COMPANY, text: string | undefined): void => {
    if (text) sheet.add(id, text, isPast ? { label: `${COMPANY[id][0]} (today's profile)` } : {});
  };
  add("company.business", opening(profile?.description ?? ""));
  add("company.country", plainText(profile?.country ?? "", 60));
  add("company.sector", plainText([profile?.sector, profile?.industry].filter(Boolean).join(": "), 100));
  sheet.add("company.venue", exchangeOf(symbol)?.name, { source: prices.source });
  return sheet;
}

/** The `company`, `sentiment` and `news` facts: what the company is, and what is said about it. */
export function pressFacts(snapshot: Snapshot): Findings {
  return mergeFindings(companyFacts(snapshot), sentimentFacts(snapshot), newsFacts(snapshot));
}
