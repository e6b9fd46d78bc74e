import type { Portfolio } from "../domain/mandate.js";
import type { PolicyInput } from "../domain/policy/policy.js";
import { DEFAULT_CURRENCY, HORIZON_DAYS, MAX_CAPITAL } from "../domain/terms.js";
import type { Declarations, OptionsOf } from "./option.js";
import { documents, note } from "./reading.js";
import {
  aboveZero,
  currency,
  isoDay,
  itemsOf,
  nonEmpty,
  shaped,
  toggle,
  whole,
  zeroToOne,
} from "./values.js";

// biome-ignore format: the ways to set an option share a line
export const RUN_OPTIONS = {
  /** The whole account, holdings included. With a portfolio, its value by default; otherwise 100,000. */
  capital: {
    value: aboveZero(MAX_CAPITAL),
    help: "the whole account, holdings included", byDefault: "100000",
    flag: "--capital <amount>", group: "account", setting: "account.capital", tightest: "lowest", mcp: true,
  },
  /** The account's currency; USD by default. */
  currency: {
    value: currency,
    help: "the account's currency", default: DEFAULT_CURRENCY,
    flag: "--currency <code>", group: "account", setting: "account.currency", mcp: true,
  },
  /** How long the shares would be held; 90 by default. */
  horizonDays: {
    value: whole(1, HORIZON_DAYS.max),
    help: "how long the shares would be held", default: HORIZON_DAYS.default,
    flag: "--horizon <days>", group: "account", setting: "account.horizonDays", mcp: true,
  },
  /** What the investor holds. */
  portfolio: {
    value: shaped<Portfolio>((parts) => parts.portfolio),
    help: "holdings and cash, as CSV, JSON or a broker's export",
    flag: "--portfolio <file>", group: "account", setting: "account.portfolio",
    inFile: nonEmpty.schema,
    mcp: true,
  },
  /** Cash, in the account's currency, that is already promised to other orders. */
  committedCash: { value: shaped<number>(({ z }) => z.number().nonnegative()) },
  /** Laid over the council's policy, field by field, and checked then. Its criteria add to the council's. */
  policy: { value: shaped<PolicyInput>(({ z }) => z.looseObject({})) },
  /** A past day, as YYYY-MM-DD: only what was public by then is used. */
  asOf: { value: isoDay, help: "use only what was public on this day", flag: "--as-of <date>", mcp: true },
  /** Tickers to compare with, in place of those that the sources suggest. */
  peers: {
    value: { ...shaped<string[]>(({ z }) => z.array(z.string()).max(20)), read: itemsOf },
    help: "companies to compare with, separated by commas",
    flag: "--peers <tickers>", group: "listing",
  },
  /** Shares in one lot, where the exchange has no single size (Hong Kong). */
  boardLot: {
    value: whole(1, 1_000_000),
    help: "shares in one lot, where the exchange has no single size",
    flag: "--board-lot <shares>", group: "listing",
  },
  /** The fraction of revenue earned outside the US, for the ex-US criterion. */
  foreignRevenue: {
    value: zeroToOne,
    help: "its revenue from outside the US, such as 40%",
    flag: "--foreign-revenue <share>", group: "listing",
  },
  /** Up to 10 documents about the company. A string is a path on this machine, so never pass on a stranger's. */
  documents: {
    value: documents,
    help: "a PDF, HTML, Markdown or text file to read; repeatable",
    flag: "--document <file>", group: "listing",
  },
  /** Your own view, in up to 2,000 characters. The seats are told that it is yours, and unverified. */
  note: {
    value: note,
    help: "your own view, for the council to weigh",
    flag: "--note <text>", group: "listing",
  },
  /** The customer whose run it is. It recalls, reuses and is stored within `store.scoped(scope)` alone. */
  scope: { value: shaped<string>((parts) => parts.scope) },
  /** For this run, or this whole batch, within the council's own budget. It stops before the call that would pass it. */
  budgetUsd: { value: aboveZero() },
  /** Bypass every cache, and any stored analysis of the same facts. */
  fresh: { value: toggle, help: "bypass every cache and stored analysis", flag: "--fresh", group: "account" },
} satisfies Declarations;

/** The options of one run, as plain JSON. */
export interface RunOptions extends OptionsOf<typeof RUN_OPTIONS> {}
