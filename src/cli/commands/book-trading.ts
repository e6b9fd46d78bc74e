import { refuseIfKilled } from "../../book/connections.js";
import { type Fill, fillBook } from "../../book/fill.js";
import { type BookOptions, openBook } from "../../book/open.js";
import { type CycleOptions, runBook } from "../../book/run.js";
import { cyclePage } from "../../report/book/cycle.js";
import type { Flags } from "../flags.js";
import { failLater } from "../output.js";
import { present } from "../present.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";
import { presentBook } from "./book.js";

type OpenFlags = Flags & Pick<BookOptions, "broker" | "strategy">;
type RunFlags = Flags & Pick<CycleOptions, "approval" | "approvalTimeout" | "sellAll">;

export async function open(name: string, flags: OpenFlags): Promise<void> {
  const { broker = "local", strategy, asOf } = flags;
  await withSession(flags, { model: "rules" }, async ({ council, run }) => {
    // The account in the settings is not that of a broker.
    const { capital, currency } = broker === "local" ? run : flags;
    const portfolio = flags.portfolio === undefined ? undefined : run.portfolio;
    const account = { capital: portfolio ? flags.capital : capital, currency, portfolio };
    const book = await openBook(council, name, { ...account, broker, strategy, asOf, signal: run.signal });
    await presentBook(book, flags);
  });
}

export async function run(name: string, args: readonly string[], flags: RunFlags): Promise<void> {
  refuseIfKilled(process.env);
  const tickers = await tickersFrom(args, flags, { optional: true });
  const { approval, approvalTimeout, sellAll, concurrency } = flags;
  await withSession(flags, { seesHoldings: true, unsaved: "throw" }, async ({ council, run }) => {
    const { capital: _a, currency: _b, portfolio: _c, committedCash: _d, ...terms } = run;
    const options = { ...terms, tickers, approval, approvalTimeout, sellAll, concurrency };
    const cycle = await runBook(council, name, options);
    const isUnsent = cycle.orders.some(({ status }) => status !== "open") || !cycle.approval?.approved;
    if (isUnsent || cycle.halt || cycle.pause || cycle.findings.some(({ failed }) => failed)) failLater(1);
    await present([cycle], () => cyclePage(cycle), flags);
  });
}

export async function fill(
  name: string,
  side: Fill["side"],
  shares: number,
  ticker: string,
  price: number,
  { costs, date, ...flags }: Flags & Pick<Fill, "costs" | "date">,
): Promise<void> {
  await withSession({}, { model: "rules" }, async ({ council, run: { signal } }) =>
    presentBook(await fillBook(council, name, { ticker, side, shares, price, costs, date, signal }), flags),
  );
}
