import { type Council, engineOf } from "../council.js";
import type { Store } from "../domain/contracts/store.js";
import { CouncilError, parseInput } from "../domain/errors.js";
import type { Facts } from "../domain/facts.js";
import type { Lack } from "../domain/lacks.js";
import { type Mandate, portfolioSchema } from "../domain/mandate.js";
import { positionFacts } from "../domain/position/facts.js";
import { chainOf } from "../domain/position/orders.js";
import type { Position } from "../domain/position.js";
import { ratioSince } from "../domain/simulation/market.js";
import type { Snapshot } from "../domain/snapshot/snapshot.js";
import { plainText } from "../domain/text.js";
import { alertsOf, type Trigger } from "../domain/watch/triggers.js";
import { gather } from "../graph/gather.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { ordersFor, pastOrdersIn } from "../memory/past-orders.js";

interface PositionOptions extends Pick<AnalyzeOptions, "portfolio" | "asOf" | "scope" | "fresh" | "signal"> {
  /** Without a `portfolio`: the id of the BUY to check. The latest by default. */
  order?: string;
}

export interface PositionCheck {
  symbol: string;
  asOf: string;
  /** Null when nothing is held or was ordered, or the holding has no exits. */
  position: Position | null;
  /** Each exit that was reached and each condition that is broken, with a sentence. */
  alerts: Trigger[];
  /** The `position.*` facts. */
  facts: Facts;
  /** With any, the conditions were not checked. */
  lacks: Lack[];
}

/** The holding that following a stored purchase would have left. */
async function asOrdered(
  store: Store | undefined,
  snapshot: Snapshot,
  id?: string,
): Promise<Pick<Mandate, "portfolio" | "pastOrders">> {
  const orders = store ? await pastOrdersIn(store, snapshot) : [];
  const order = orders.findLast((one) => one.purchase && one.id.startsWith(id ?? ""));
  const opening = orders.find((one) => one.id === order?.renews[0]) ?? order;
  if (!opening?.purchase) {
    if (id === undefined) return {};
    throw new CouncilError(
      "NOT_FOUND",
      `No purchase of ${snapshot.symbol} up to ${snapshot.asOf} has the id "${plainText(id, 40)}".`,
    );
  }
  const shares = opening.purchase.shares * ratioSince(snapshot.prices.splits, opening.asOf);
  return {
    portfolio: { holdings: [{ ticker: snapshot.symbol, shares }] },
    pastOrders: chainOf({ ...opening, held: { shares: 0 } }, orders),
  };
}

/**
 * Which exits are reached and which conditions are broken, for a holding or, with no portfolio, for a stored BUY.
 * It reads prices and statements, calls no model and stores nothing.
 *
 * @example
 * const { alerts } = await checkPosition(council, "AMZN", { portfolio });
 */
export async function checkPosition(
  council: Council,
  ticker: string,
  { order, portfolio, signal, ...terms }: PositionOptions = {},
): Promise<PositionCheck> {
  const engine = engineOf(council);
  const { store } = engine.within(terms.scope);
  const held = { portfolio: parseInput(portfolioSchema.optional(), portfolio, "portfolio") };
  const { snapshot, dossier } = await gather({ ...engine, added: [] }, ticker, terms, {
    signal,
    scope: "accounts",
  });
  const { lacks = [], facts: known } = dossier;
  const said = portfolio
    ? { ...held, ...(await ordersFor(store, snapshot, held)) }
    : await asOrdered(store, snapshot, order);
  const { position = null, facts } = positionFacts(snapshot, said, lacks.length ? {} : known);
  const alerts = position ? alertsOf(position, snapshot.prices.currency) : [];
  return { symbol: snapshot.symbol, asOf: snapshot.asOf, position, alerts, facts, lacks };
}
