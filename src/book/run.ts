import { z } from "zod";
import { type Council, engineOf } from "../council.js";
import type { ApprovalContext, Approver } from "../domain/book/approver.js";
import { APPROVAL_NAMES, type ApprovalName } from "../domain/book/names.js";
import { dayOf } from "../domain/dates.js";
import { messageOf, parseInput, refuseOption } from "../domain/errors.js";
import { parseTicker } from "../domain/listing/symbols.js";
import { mergePolicies, policySchema } from "../domain/policy/policy.js";
import { daySchema } from "../domain/snapshot/prices.js";
import { plainText } from "../domain/text.js";
import { type BatchOptions, checkListingTerms } from "../portfolio/batch.js";
import { Book } from "./book.js";
import { keepView } from "./books.js";
import {
  approverNamed,
  brokerFor,
  connectionOf,
  refuseIfKilled,
  type ServiceAccess,
  storeOf,
} from "./connections.js";
import { type Cycle, runCycle } from "./cycle.js";
import { symbolsIn } from "./settlement.js";
import type { BookState } from "./state.js";
import { type CycleView, cycleViewOf } from "./view.js";

const MAX_TICKERS = 500;

/** The terms of one cycle, with those of its analyses. The account is the book's. */
export interface CycleOptions
  extends Omit<BatchOptions, "portfolio" | "capital" | "currency" | "committedCash" | "documents" | "note"> {
  /** Listings that may be bought. The holdings are always reviewed. */
  tickers?: readonly string[];
  /** Who approves the orders: `none` by default for the local broker, and `terminal` for any other. */
  approval?: ApprovalName | Approver;
  /** In seconds; 1,800 by default. */
  approvalTimeout?: number;
  /** Sell every holding in place of the strategy's orders, even when the book is halted. */
  sellAll?: boolean;
}

const ofTheBook = z.undefined("a book has its own").optional();
const ofOneListing = z.undefined("it belongs to one listing, so give it to analyze").optional();
const optionsSchema = z.looseObject({
  tickers: z.array(z.string()).max(MAX_TICKERS).default([]),
  approval: z
    .union([z.enum(APPROVAL_NAMES), z.custom<Approver>((one) => typeof Object(one).ask === "function")])
    .optional(),
  approvalTimeout: z.number().positive().max(86_400).default(1800),
  sellAll: z.boolean().optional(),
  asOf: daySchema.optional(),
  ...{ portfolio: ofTheBook, capital: ofTheBook, currency: ofTheBook, committedCash: ofTheBook },
  ...{ documents: ofOneListing, note: ofOneListing },
});

/** An approver that cannot be reached approves nothing. The rest of the cycle still settles and protects the book. */
async function approverFor(
  approval: ApprovalName | Approver,
  connection: ServiceAccess,
  context: ApprovalContext,
): Promise<Pick<Cycle, "approver" | "unreachable">> {
  if (approval === "none") return {};
  try {
    const approver = typeof approval === "string" ? await approverNamed(approval, connection) : approval;
    await approver.listen?.(context);
    return { approver };
  } catch (error) {
    return { unreachable: `The approval failed: ${plainText(messageOf(error), 300)}` };
  }
}

function checkDay({ name, date: last, opened }: BookState, date: string): void {
  const today = dayOf(Date.now());
  const problem =
    date > today
      ? "that day is in the future"
      : date < last
        ? `it has already reached ${last}`
        : date < today && opened.broker !== "local" && "its broker trades only in the present";
  if (problem) refuseOption(`The book ${name} cannot run a cycle on ${date}: ${problem}.`);
}

/**
 * Runs one cycle of a book: settles its fills and exits, asks its strategy, holds the orders to the brakes, has them
 * approved and sends them. It is safe to repeat, and after a crash.
 *
 * @throws `BUSY` while another cycle runs, and `ABORTED` when `KILL_SWITCH` is set.
 * @example const { orders, dropped } = await runBook(council, "paper", { tickers: ["HSBA.L", "7203.T"] });
 */
export function runBook(council: Council, name: string, given: CycleOptions = {}): Promise<CycleView> {
  return cycleBook(council, name, given);
}

/** With `begunAfter`, it finishes the cycle that a killed process began after so many, and starts no other. */
export async function cycleBook(
  council: Council,
  name: string,
  given: CycleOptions,
  nightly: Pick<Cycle, "begunAfter" | "exitsOnly"> = {},
): Promise<CycleView> {
  const engine = engineOf(council);
  const store = storeOf(engine, given.scope);
  const connection = connectionOf(engine, store);
  refuseIfKilled(connection.env);
  const { tickers: typed, approvalTimeout: seconds } = parseInput(optionsSchema, given, "option");
  const { tickers: _tickers, approvalTimeout: _timeout, approval, sellAll, ...options } = given;
  const tickers = [...new Set(typed.map((ticker) => parseTicker(ticker)))];
  const policy = parseInput(policySchema, mergePolicies(engine.policy, options.policy), "policy");
  const { asOf: date = dayOf(Date.now()), signal } = options;
  return Book.alone(store, name, async (book) => {
    const { state } = book;
    const { currency, broker: at } = state.opened;
    checkDay(state, date);
    checkListingTerms([...new Set([...tickers, ...symbolsIn(state.own.ledger)])], options);
    const broker = await brokerFor(at, connection);
    const context: ApprovalContext = { book: name, currency, signal, obey: (...said) => book.obey(...said) };
    await runCycle({
      ...{ book, engine, tickers, date, policy, broker, context, seconds, sellAll, ...nightly },
      ...(await approverFor(approval ?? (broker ? "terminal" : "none"), connection, context)),
      options: { ...options, currency },
    });
    await keepView(store, book);
    return cycleViewOf(state, state.cycles.length);
  });
}
