import type { CycleView } from "../../book/view.js";
import { counted, formatMoney, formatNumber, formatPercent } from "../../domain/format.js";
import { groupBy } from "../../domain/group-by.js";
import { aside, dotted, list, paragraph, section, table, tickerLink } from "../blocks.js";
import { type Document, right, type Section, type Text } from "../document.js";
import { cardsOf } from "../ideas.js";
import { FOOTER, haltNotice, movementsTable, ordersTable, pauseNotice, price } from "./tables.js";

function rulingOn({ orders, approval, seal }: CycleView): string {
  if (!orders.length)
    return `No order was given.${approval?.approved === false ? ` ${approval.reason}` : ""}`;
  if (!approval) return `The orders await approval until ${seal.expiresAt}.`;
  if (!approval.approved) return `Not approved, so nothing was sent. ${approval.reason}`;
  return `${counted(orders.length, "order")}${approval.by === "none" ? ", with no approval asked" : `, approved by ${approval.by}`}.`;
}

function weightsOf({ weights }: CycleView): Section {
  const rows = weights.map(({ symbol, base, trend, reference, tilt, final }) => [
    tickerLink(symbol),
    formatPercent(base),
    trend,
    ...[reference, tilt, final].map((weight) => trend && formatPercent(weight)),
  ]);
  const notes = [...groupBy(weights, ({ note }) => note)].flatMap(([note, lines]) =>
    note ? `${lines.map(({ symbol }) => symbol).join(", ")}: ${note}` : [],
  );
  return section(
    "Weights",
    table(["Line", right("Base"), "Trend", ...["Reference", "Tilt", "Final"].map(right)], rows),
    list(notes),
  );
}

/** One cycle of a book: what was settled, judged, ordered and dropped. */
export function cyclePage(cycle: CycleView): Document {
  const { book, date, at, currency, halt, halted, orders, findings, dropped, renewals, approval } = cycle;
  const reasons = orders.map(
    ({ reason, outcome, status, ...order }): Text => [
      tickerLink(order.ticker, order.analysis),
      `: ${reason}`,
      { text: outcome && status !== "rejected" ? ` ${outcome}` : "", tone: "warn" },
    ],
  );
  const verdicts = ["BUY", "HOLD", "SELL"].flatMap((action): Text[] => {
    const found = findings.filter((one) => one.action === action);
    const names = found.flatMap(({ symbol, analysis }, place) => [
      place ? ", " : "",
      tickerLink(symbol, analysis),
    ]);
    return found.length ? [[`${action}: `, ...names]] : [];
  });
  const unjudged = findings.flatMap(({ symbol, analysis, action, reason }): Text[] =>
    action ? [] : [[tickerLink(symbol, analysis), { text: ` was not judged. ${reason}`, tone: "warn" }]],
  );
  const drops = dropped.map(
    ({ side, shares, symbol, reason }) =>
      `${side.toUpperCase()} ${formatNumber(shares)} ${symbol}: ${reason}`,
  );
  const renewed = renewals.map((one) => [
    tickerLink(one.symbol),
    price(one.stop),
    price(one.target),
    one.until,
  ]);
  const money = (amount: number): string => formatMoney(amount, currency);
  const cards = cardsOf(cycle.ideas);
  return {
    title: `${book}: cycle ${cycle.cycle}`,
    subtitle: dotted(date, `worth ${money(cycle.equity)}`, `cash ${money(cycle.cash)}`),
    notices: [
      halt
        ? haltNotice(book, halt.reason, halt.proposal)
        : halted &&
          `The book was halted, so its strategy was not asked. \`book resume ${book}\` lifts a halt.`,
      cycle.pause !== null && pauseNotice(book, cycle.pause),
      cycle.skipped && "This cycle was skipped, as was asked. Only exits were traded.",
      at.slice(0, 10) > date &&
        `It was run in hindsight, on ${at.slice(0, 10)}. A model may know what followed.`,
    ].filter((notice) => notice !== false),
    sections: [
      section("Since the last cycle", movementsTable(cycle.movements, currency)),
      section("Verdicts", list([...verdicts, ...unjudged])),
      weightsOf(cycle),
      section("Orders", paragraph(rulingOn(cycle)), ordersTable(orders), list(reasons)),
      section("Dropped", list(drops)),
      section(
        "Renewed",
        table(["Ticker", right("Stop"), right("Target"), "Until"], renewed),
        renewals.length > 0 && !approval?.approved && aside("Without approval, the old exits stand."),
      ),
      ...cards.sections,
      section("Notes", list(cycle.notes)),
    ],
    facts: cards.facts,
    footer: [
      [
        { text: `Book ${book}`, link: { book } },
        orders.length ? ` · seal ${cycle.seal.hash.slice(0, 16)}` : "",
      ],
      FOOTER,
    ],
  };
}
