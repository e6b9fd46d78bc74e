import { exact } from "../../domain/account/ticks.js";
import { compareDays } from "../../domain/dates.js";
import { hasCode } from "../../domain/errors.js";
import { formatMoney, formatNumber } from "../../domain/format.js";
import { groupBy } from "../../domain/group-by.js";
import { exchangeOf } from "../../domain/listing/exchanges.js";
import { majorUnit, QUOTED_IN_HUNDREDTHS } from "../../domain/listing/money.js";
import { splitTicker } from "../../domain/listing/symbols.js";
import type { Portfolio } from "../../domain/mandate.js";
import { sum } from "../../domain/statistics.js";
import { listOf, plainText } from "../../domain/text.js";
import { labelOf, type WrittenLot } from "../files/lots.js";
import { badFile, quoted, type Warn } from "../files/text.js";
import { identify } from "./identify.js";
import { each, type ListingLookup } from "./market.js";
import { checkCost, hasCostInDoubt, type IdentifiedLot, missedBy } from "./restate.js";
import { combinedRatio, splitText } from "./splits.js";

const NAMED_ROWS = 20;

type GivenHolding = NonNullable<Portfolio["holdings"]>[number];

/** What the row says that it is worth, in major units. */
function worthOf({ value }: WrittenLot): Pick<GivenHolding, "value" | "currency"> {
  if (!value) return {};
  const { currency, divisor } = majorUnit(value.currency ?? "");
  return { value: exact(value.value / divisor), ...(currency && { currency }) };
}

/** It stays in the portfolio under a name that is no ticker, so that no source is asked for it. */
function unlisted(lot: WrittenLot, asset: string, warn: Warn): GivenHolding {
  // A broker values such a contract at all that it is for, though its gains are in the cash already.
  const worth: ReturnType<typeof worthOf> = asset === "future" ? { value: 0 } : worthOf(lot);
  const counted =
    worth.value === undefined
      ? "and nothing is bought until its value is given in a Value column"
      : `so it counts at ${asset === "future" ? "" : "the file's "}${formatMoney(worth.value, worth.currency ?? "").trim()}`;
  warn(`${lot.place}: The ${asset} ${quoted(labelOf(lot))} cannot be priced, ${counted}.`);
  const label = plainText(labelOf(lot), 40);
  return { ticker: label.endsWith(")") ? label : `${label} (${asset})`, shares: lot.shares, ...worth };
}

/** One of a row's prices for a share, in major units of the listing's currency, when the row makes that certain. */
function priceIn(
  field: "paid" | "stop" | "target",
  { lot, symbol, match }: IdentifiedLot,
  warn: Warn,
): number | undefined {
  const { [field]: paid, price, asQuoted, place } = lot;
  const name = field === "paid" ? "purchase price" : field;
  if (!paid) return undefined;
  const home = match?.listing.currency ?? exchangeOf(symbol)?.currency;
  const { currency, divisor } = majorUnit(paid.currency ?? "");
  if (currency && home && currency !== home) {
    warn(
      `${place}: The ${name} of ${symbol} is in ${currency}, not its exchange's ${home}, so it is not used.`,
    );
    return undefined;
  }
  if (!QUOTED_IN_HUNDREDTHS.has(home ?? "") || divisor > 1) return paid.value / divisor;
  // Beside a price that proved to be in hundredths, the cost is in whichever unit brings it nearer.
  if (price && match?.divisor && paid.currency === price.currency)
    return paid.value / (paid.value > price.value / 10 ? match.divisor : 1);
  if (currency || asQuoted !== undefined) return paid.value / (asQuoted && !currency ? 100 : 1);
  warn(
    `${place}: The ${name} of ${symbol} may be in ${home} or its hundredths, so it is not used. Give its currency.`,
  );
  return undefined;
}

/** When a row was bought, if that is certain, and its own exits, for shares that have each become `ratio`. */
function termsOf(one: IdentifiedLot, ratio: number, warn: Warn): Partial<GivenHolding> {
  const { traded, until, place } = one.lot;
  const [opened, other] = traded;
  const [stop, target] = [priceIn("stop", one, warn), priceIn("target", one, warn)];
  if (stop && target && stop >= target)
    throw badFile(`${place}: The stop of ${one.symbol} is not under its target. Correct one of them.`);
  return {
    ...(opened && !other && { opened }),
    ...(stop && { stop: exact(stop / ratio) }),
    ...(target && { target: exact(target / ratio) }),
    ...(until && { until }),
  };
}

/** Takes each sale from the oldest lots of its listing. */
function afterSales(rows: readonly { lot: WrittenLot; holding: GivenHolding }[]): GivenHolding[] {
  for (const [ticker, own] of groupBy(rows, ({ holding }) => holding.ticker)) {
    const sales = own.filter(({ holding }) => holding.shares < 0);
    let owed = -sum(sales.map(({ holding }) => holding.shares));
    const bought = sales.length ? own.filter(({ holding }) => holding.shares > 0) : [];
    for (const { holding } of bought.sort((a, b) =>
      compareDays(a.lot.traded[0] ?? "", b.lot.traded[0] ?? ""),
    )) {
      const taken = Math.min(owed, holding.shares);
      owed = exact(owed - taken);
      holding.shares = exact(holding.shares - taken);
    }
    if (owed > 1e-6)
      throw badFile(
        `${sales.at(-1)?.lot.place}: ${formatNumber(owed, 6)} more shares of ${ticker} are sold than bought. Add the purchase, or export your positions.`,
      );
  }
  return rows.map(({ holding }) => holding).filter(({ shares }) => shares > 1e-9);
}

/** Checks every lot before it refuses one, so that the file is mended in one go. */
async function checkAll(
  placed: readonly IdentifiedLot[],
  check: (one: IdentifiedLot) => Promise<void>,
): Promise<void> {
  const refusals = await each(placed, (one) =>
    check(one).catch((error: unknown) => {
      if (!hasCode(error, "BAD_FILE")) throw error;
      return { message: error.message, row: `${one.lot.place.toLowerCase()} (${one.symbol})` };
    }),
  );
  const [first, ...others] = refusals.flatMap((refusal) => refusal ?? []);
  if (!first) return;
  const rows = others.slice(0, NAMED_ROWS).map(({ row }) => row);
  if (others.length > NAMED_ROWS) rows.push(`${others.length - NAMED_ROWS} more`);
  throw badFile(rows.length ? `${first.message} Also in doubt: ${listOf(rows)}.` : first.message);
}

/** A plain file is read through an outage, since nothing in it raises a doubt. */
async function checkCosts(
  placed: readonly IdentifiedLot[],
  market: ListingLookup,
  warn: Warn,
): Promise<void> {
  try {
    await market.learn(placed.map(({ symbol }) => symbol));
    await checkAll(placed, (one) => checkCost(one, market));
  } catch (error) {
    if (!hasCode(error, "SOURCE_UNAVAILABLE")) throw error;
    warn(`Its purchase prices could not be checked for splits. ${error.message}`);
  }
}

/** A file's lots as holdings: each of a known listing, in the shares of `asOf` (today by default), less any sales. */
export async function holdingsOf(
  lots: readonly WrittenLot[],
  market: ListingLookup,
  { exchange, asOf, warn }: { exchange?: string; asOf?: string; warn: Warn },
): Promise<GivenHolding[]> {
  const listed = lots.filter(({ asset }) => !asset);
  const identities = await identify(listed, market, { exchange });
  const placed = new Map<WrittenLot, IdentifiedLot & { worth: Partial<GivenHolding> }>();
  for (const [index, lot] of listed.entries()) {
    const { symbol, match, doubt, assumed, unlisted } = identities[index] ?? {};
    if (!symbol && unlisted && lot.isin && lot.value && !/^\S+$/.test(lot.ticker)) continue;
    if (!symbol) throw badFile(`${lot.place}: ${doubt}`);
    if (!match && lot.isin && lot.price && !lot.value && splitTicker(lot.ticker).bare)
      throw badFile(
        `${lot.place}: No listing is known for ${quoted(lot.ticker)}, which may be the broker's own code. Write the exchange's ticker with its suffix, as in INFY.NS.`,
      );
    if (doubt) warn(`${lot.place}: ${doubt}`);
    // Where a source prices it, a value that will go stale is not kept. Nor is one in an unknown currency.
    const worth = match || (unlisted && !lot.value?.currency) ? {} : worthOf(lot);
    const paid = priceIn("paid", { lot, symbol, match }, warn);
    placed.set(lot, { lot, symbol, match, assumed, worth, paid });
  }
  await checkCosts([...placed.values()].filter(hasCostInDoubt), market, warn);
  await checkAll([...placed.values()], async (one) => {
    one.missed = await missedBy(one, market);
  });

  const rows = lots.map((lot) => {
    const one = placed.get(lot);
    if (!one) return { lot, holding: unlisted(lot, lot.asset ?? "holding", warn) };
    const splits = one.missed?.filter(({ date }) => !asOf || date <= asOf) ?? [];
    const ratio = combinedRatio(splits);
    const shares = ratio === 1 ? lot.shares : exact(lot.shares * ratio);
    if (splits.length)
      warn(
        `${lot.place}: ${formatNumber(Math.abs(lot.shares), 6)} shares of ${one.symbol} are ${formatNumber(Math.abs(shares), 6)} after ${listOf(splits.map(splitText))}.`,
      );
    const cost = one.paid === undefined ? {} : { purchasePrice: exact(one.paid / ratio) };
    const holding = { ticker: one.symbol, shares, ...cost, ...termsOf(one, ratio, warn), ...one.worth };
    return { lot, holding };
  });
  return afterSales(rows);
}
