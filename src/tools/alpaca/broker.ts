import { roundMoney, sharesOf, without } from "../../domain/account/account.js";
import type { SizedOrder } from "../../domain/account/ledger.js";
import type { Broker, ExpectedAccount, Reconciliation } from "../../domain/book/broker.js";
import type { Notes } from "../../domain/contracts/store.js";
import { CouncilError } from "../../domain/errors.js";
import { isUsShare } from "../../domain/listing/symbols.js";
import { sum } from "../../domain/statistics.js";
import { plainText } from "../../domain/text.js";
import type { Env } from "../../options/variables.js";
import { AlpacaClient } from "./client.js";
import { isResting, lotsToGuard, openOrders, protect, reservedBy } from "./protect.js";
import { catchUp, guards } from "./reconcile.js";
import { type AlpacaState, readState } from "./state.js";
import { type AlpacaOrder, isOpen, onTick, purchaseRequest, saleRequest, unfilled } from "./wire.js";

/** Alpaca would lend four times the cash, so this is checked here, against the account as it is now. */
function freeCash({ cash, orders, positions }: AlpacaState): number {
  const promised = orders
    .filter((order) => order.side === "buy" && isOpen(order))
    .map(
      (order) =>
        order.notional ??
        unfilled(order) *
          (order.limit_price ?? order.stop_price ?? positions.get(order.symbol)?.current_price ?? cash),
    );
  const owed = [...positions.values()].map(
    ({ qty, current_price, avg_entry_price }) => Math.max(0, -qty) * (current_price ?? avg_entry_price),
  );
  return cash - sum(promised) - sum(owed);
}

function buy(
  client: AlpacaClient,
  order: SizedOrder,
  state: AlpacaState,
): string | Promise<string | undefined> {
  const { id, symbol, shares, price, budget, stop, target } = order;
  if (!stop || !target) return "A purchase at Alpaca needs a stop and a target";
  if ((state.positions.get(symbol)?.qty ?? 0) < 0) return `The Alpaca account is short of ${symbol}`;
  // At the market, a gap up could take more than the cash.
  const limit = onTick(order.limit ?? (budget ? budget / shares : price), "down");
  if (shares * limit > freeCash(state)) return "Alpaca's cash does not cover it, and margin is never used";
  return client.place(purchaseRequest({ id, symbol, shares, limit, stop, target }));
}

async function sell(
  client: AlpacaClient,
  order: SizedOrder,
  before: AlpacaState,
  standing: ExpectedAccount,
): Promise<string | undefined> {
  const { book, cursor, waiting } = standing;
  const { id, symbol, lot } = order;
  // A stop may have sold these very shares since the order was sized.
  const takenIn = (state: AlpacaState) => {
    const lots = lotsToGuard(state, standing).filter(
      (one) => one.symbol === symbol && (!lot || one.id === lot),
    );
    const kept = without(lots, order);
    return lots.filter((one) => !kept.some((other) => other.id === one.id && other.shares === one.shares));
  };
  // It takes the place of what waits in its listing, but for the exits of other lots.
  const replaced = openOrders(before, book).filter((other) => {
    if (other.symbol !== symbol || isResting(other, book)) return false;
    const given = waiting.find((one) => one.id === other.client_order_id);
    return given ? !given.exit : other.type !== "market";
  });
  for (const other of replaced) await client.cancel(other);
  let state = replaced.length ? await readState(client, cursor) : before;
  const lots = takenIn(state);
  const legs = openOrders(state, book).filter(
    (other) =>
      other.symbol === symbol && isResting(other, book) && lots.some((one) => guards(other, book, one.id)),
  );
  for (const leg of legs) await client.cancel(leg);
  if (legs.length) state = await readState(client, cursor);

  const taken = takenIn(state);
  const { qty = 0, current_price: price = order.price } = state.positions.get(symbol) ?? {};
  const free = qty - sum(state.orders.filter((other) => other.symbol === symbol).map(reservedBy));
  const shares = Math.min(order.shares, sharesOf(taken, symbol), free);
  if (!(shares > 0)) return "Its shares are already sold, or another order at Alpaca holds them";
  // A sale that waits for its limit keeps the stop. Alpaca takes a fraction only at the market.
  const stop = Math.max(...taken.map((one) => one.stop ?? 0));
  const waits = order.limit && shares >= 1 && stop < Math.min(order.limit, price);
  const terms = waits
    ? { shares: Math.floor(shares), limit: order.limit, stop: stop || undefined }
    : { shares };
  return client.place(saleRequest({ id, symbol, ...terms }));
}

function endOf({ status, filled_qty, legs }: AlpacaOrder): string | undefined {
  if (status === "filled") return undefined;
  if (!filled_qty && legs.some((leg) => leg.status === "filled")) return "Its stop was reached first.";
  return `Alpaca has it as ${plainText(status, 30)}${filled_qty ? ", after a part was filled" : ""}.`;
}

/** Two books on one account would each take the other's trades for the user's, and spend the same cash. */
const ownerKey = ({ after }: AlpacaState): string => `alpaca:${after.account}`;
const taken = (): CouncilError =>
  new CouncilError(
    "BAD_OPTION",
    "Another book trades in this Alpaca account. Give each book a paper account of its own.",
  );

/** An Alpaca paper account, by `APCA_API_KEY_ID` and `APCA_API_SECRET_KEY`. */
export function alpaca(connection: { env: Env; fetch?: typeof fetch; notes: Notes }): Broker {
  const { notes: owners } = connection;
  const client = (signal?: AbortSignal): AlpacaClient => new AlpacaClient(connection, signal);
  return {
    async open(signal) {
      const state = await readState(client(signal));
      if (await owners.get(ownerKey(state))) throw taken();
      const lots = [...state.positions.values()].flatMap(
        ({ symbol, qty, avg_entry_price: paid, current_price = paid }) =>
          qty > 0 ? { id: `opening ${symbol}`, symbol, shares: qty, paid, close: current_price } : [],
      );
      return { currency: "USD", cash: roundMoney(state.cash), lots, cursor: JSON.stringify(state.after) };
    },

    objection({ symbol, side, shares, stop, target }) {
      if (!isUsShare(symbol)) return "Alpaca trades only US listings.";
      if (side === "sell") return undefined;
      if (!stop || !target)
        return "Every purchase at Alpaca carries a stop and a target, and this one lacks them.";
      return Number.isInteger(shares) ? undefined : "Alpaca attaches no stop to a fraction of a share.";
    },

    async reconcile(standing, signal) {
      const state = await readState(client(signal), standing.cursor);
      const owner =
        (await owners.get(ownerKey(state))) ??
        ((await owners.claim(ownerKey(state), standing.book)) && standing.book);
      if (owner !== standing.book) throw taken();
      const { movements, notes } = catchUp(state, standing);
      const byId = new Map(state.orders.map((order) => [order.client_order_id, order]));
      const ended: Reconciliation["ended"] = [];
      for (const { id } of standing.waiting) {
        const order = byId.get(id);
        if (order && !isOpen(order)) ended.push({ order: id, reason: endOf(order) });
        if (!order && !(await client(signal).has(id)))
          ended.push({ order: id, reason: "Alpaca no longer has it." });
      }
      return { movements, ended, notes, cursor: JSON.stringify(state.after) };
    },

    has: async (id, signal) => client(signal).has(id),

    async send(order, standing, signal) {
      const own = client(signal);
      const state = await readState(own, standing.cursor);
      if (state.orders.some(({ client_order_id }) => client_order_id === order.id)) return undefined;
      if (state.isBlocked) return { refused: "Trading is blocked in the Alpaca account." };
      const refusal = await (order.side === "buy"
        ? buy(own, order, state)
        : sell(own, order, state, standing));
      return refusal ? { refused: `${refusal}.` } : undefined;
    },

    protect: async (standing, signal) => protect(client(signal), standing),
  };
}
