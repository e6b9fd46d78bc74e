import type { SizedOrder } from "../domain/account/ledger.js";
import type { Approval, ApprovalContext, Approver, Seal } from "../domain/book/approver.js";
import type { Broker, ExpectedAccount } from "../domain/book/broker.js";
import { messageOf } from "../domain/errors.js";
import { plainText } from "../domain/text.js";
import { unlessAborted } from "../domain/waiting.js";
import type { Book } from "./book.js";
import type { Market } from "./market.js";
import type { BookState } from "./state.js";

export const refusal = (reason: string): Approval => ({ approved: false, reason });

/** Anything but a yes for this very seal, in time, is a no. */
export async function approvalOf(
  seal: Seal,
  approver: Approver,
  context: ApprovalContext,
): Promise<Approval> {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), Date.parse(seal.expiresAt) - Date.now());
  const signal = AbortSignal.any([late.signal, context.signal ?? []].flat());
  const expired = refusal("No approval came in time.");
  try {
    const answer = await unlessAborted(approver.ask(structuredClone(seal), { ...context, signal }), signal);
    if (answer.approved !== true) return refusal(answer.reason);
    if (Date.now() > Date.parse(seal.expiresAt)) return expired;
    return answer.hash === seal.hash ? answer : refusal("The approval was for other orders.");
  } catch (error) {
    if (context.signal?.aborted) return refusal("The cycle was stopped.");
    return late.signal.aborted
      ? expired
      : refusal(`The approval failed: ${plainText(messageOf(error), 300)}`);
  } finally {
    clearTimeout(timer);
  }
}

/** Why an approved order must not go out after all: a person has said so since it was sealed. */
export function countermanded(
  { own, sellOnly }: BookState,
  { exit, side }: SizedOrder,
  sellAll = false,
): string | undefined {
  if (exit || sellAll) return undefined;
  return own.ledger.halted ?? (sellOnly && side === "buy" ? "The book was told to sell only." : undefined);
}

export function standingOf({ opened, own, cursor }: BookState, { listings }: Market): ExpectedAccount {
  const { account, waiting } = own.ledger;
  const { id: book, at: openedAt } = opened;
  return { book, openedAt, account, waiting, movements: own.movements, listings, cursor };
}

/** The last cycle's approved orders that are not known to have been sent. */
function unsent({ cycles, orders }: BookState): SizedOrder[] {
  return cycles.at(-1)?.sealed.own.orders.filter(({ id }) => orders.get(id)?.status === "approved") ?? [];
}

/** An earlier process may have sent an order and lost the reply, so the broker is asked before anything is sent again. */
export async function lookUp(book: Book, broker: Broker, signal?: AbortSignal): Promise<void> {
  for (const { id } of unsent(book.state))
    if (await broker.has(id, signal)) await book.write(() => [{ type: "sent", order: id }]);
}

/** Sends each approved order that the broker does not have, unless there is a reason that it is `withheld`. */
export async function dispatch(
  book: Book,
  broker: Broker,
  market: Market,
  signal?: AbortSignal,
  withheld?: string,
): Promise<void> {
  const { state } = book;
  const { sellAll, expiresAt = "" } = state.cycles.at(-1)?.sealed ?? {};
  for (const order of unsent(state)) {
    await book.catchUp();
    const expired =
      Date.now() > Date.parse(expiresAt) ? "Its approval expired before it was sent." : undefined;
    const refused =
      withheld ??
      expired ??
      countermanded(state, order, sellAll) ??
      (await broker.send(order, standingOf(state, market), signal))?.refused;
    await book.write(() => [{ type: "sent", order: order.id, refused }]);
  }
}
