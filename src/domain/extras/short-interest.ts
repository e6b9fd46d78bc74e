import { SHORT_INTEREST } from "../catalogue/extras.js";
import { daysBetween } from "../dates.js";
import { FactSheet, type Findings } from "../facts.js";
import type { Snapshot } from "../snapshot/snapshot.js";

/** Exchanges report twice a month, so an older figure has been superseded several times. */
const STALE_DAYS = 60;

/** How much of the company is sold short, and how that is changing. */
export function shortInterestFacts({ shortInterest: report, asOf, prices }: Snapshot): Findings {
  const { source = "", date = asOf, shares, sharesMonthBefore, shareOfFloat, daysToCover } = report ?? {};
  const sheet = new FactSheet(SHORT_INTEREST, { asOf: date, source, currency: prices.currency });
  if (date > asOf || (shares ?? shareOfFloat ?? daysToCover) === undefined)
    sheet.gap("shortInterest", "No source gave short interest for this listing.");
  else if (daysBetween(date, asOf) > STALE_DAYS)
    sheet.gap("shortInterest", `Short interest is withheld: its last report, of ${date}, is too old.`);
  else {
    sheet.add("shortInterest.shares", shares);
    sheet.add("shortInterest.shareOfFloat", shareOfFloat);
    sheet.add("shortInterest.daysToCover", daysToCover);
    if (shares !== undefined && sharesMonthBefore)
      sheet.add("shortInterest.change", shares / sharesMonthBefore - 1);
  }
  return sheet;
}
