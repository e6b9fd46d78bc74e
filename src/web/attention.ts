import type { BookState } from "../book/state.js";
import { type Trade, tradesIn } from "../domain/account/account.js";
import { daysBetween } from "../domain/dates.js";
import { messageOf } from "../domain/errors.js";
import { counted } from "../domain/format.js";
import type { Trigger } from "../domain/watch/triggers.js";
import type { Link, Text, Tone } from "../report/document.js";
import { companyText } from "./cells.js";
import type { Glance } from "./glances.js";
import type { HoldingsCheck } from "./holdings.js";

/** Results are due once they are this near. */
const RESULTS_DAYS = 14;

/** Something that needs the user. */
export interface Alert {
  what: string;
  tone: Tone;
  link: Link;
  about: Text;
  detail: Text;
}

const KINDS: Partial<Record<Trigger["kind"] | Trade["cause"], Pick<Alert, "what" | "tone">>> = {
  stop: { what: "Stop reached", tone: "bad" },
  target: { what: "Target reached", tone: "good" },
  horizon: { what: "Horizon ended", tone: "warn" },
  condition: { what: "Condition broken", tone: "bad" },
};
const UNCHECKED = { what: "Not checked", tone: "warn" } as const;

function reached(triggers: readonly Trigger[], subject: Pick<Alert, "link" | "about">): Alert[] {
  return triggers.flatMap(({ kind, reason }) =>
    KINDS[kind] ? { ...KINDS[kind], ...subject, detail: reason } : [],
  );
}

/** What the latest runs, and any later check of the holdings, leave for the user to do or to expect. */
export function companyAlerts(
  latest: readonly Glance[],
  check: HoldingsCheck | undefined,
  today: string,
): Alert[] {
  const runs = new Map(latest.map((run) => [run.symbol, run]));
  // A run that was not given the holding knows nothing of its exits, however recent it is.
  const isNewer = (run?: Glance): boolean =>
    Boolean(run?.alerts && !run.book && check && run.asOf >= check.asOf && run.createdAt > check.createdAt);
  const holdings = (check?.holdings ?? []).filter(({ symbol }) => !isNewer(runs.get(symbol)));
  const checked = new Set(holdings.flatMap(({ symbol, unchecked }) => (unchecked ? [] : symbol)));
  const fromCheck = holdings.flatMap(({ symbol, alerts, unchecked }) => {
    const subject = {
      link: { company: symbol },
      about: companyText(runs.get(symbol) ?? { symbol, name: symbol }),
    };
    return [
      ...reached(alerts, subject),
      ...(unchecked ? [{ ...UNCHECKED, ...subject, detail: unchecked }] : []),
    ];
  });
  const fromRuns = latest.flatMap((run) => {
    const subject = { link: { analysis: run.id }, about: companyText(run) };
    const days = daysBetween(today, run.nextResults ?? "");
    const when = `On ${run.nextResults}, ${days ? `in ${counted(days, "day")}` : "today"}.`;
    const alerts: (Alert | false)[] = [
      ...(run.book
        ? reached(run.alerts ?? [], { ...subject, about: [`Book ${run.book}: `, subject.about].flat() })
        : reached(checked.has(run.symbol) ? [] : (run.alerts ?? []), subject)),
      run.status === "degraded" && { ...UNCHECKED, ...subject, detail: run.reason },
      days >= 0 && days <= RESULTS_DAYS && { what: "Results due", tone: "muted", ...subject, detail: when },
    ];
    return alerts.filter((alert) => alert !== false);
  });
  return [...fromCheck, ...fromRuns];
}

/** Orders that can still be approved, a halt, and the exits that the last cycle found. */
export function bookAlerts({ name: book, cycles, own }: BookState, now: string): Alert[] {
  const last = cycles.at(-1);
  const subject: Pick<Alert, "link" | "about"> = {
    link: { book, cycle: last?.number },
    about: { text: `Book ${book}`, style: "strong", link: { book } },
  };
  const waiting = last && !last.approval && last.sealed.expiresAt > now ? last.sealed.own.orders : [];
  const exits = tradesIn(last?.movements ?? []).flatMap(({ cause, shares, symbol, date }) => {
    const kind = KINDS[cause];
    return kind
      ? { ...kind, ...subject, detail: `It sold ${counted(shares, "share")} of ${symbol} on ${date}.` }
      : [];
  });
  const alerts: (Alert | false)[] = [
    waiting.length > 0 && {
      ...{ what: "Awaiting approval", tone: "warn", ...subject },
      detail: `${counted(waiting.length, "order")}, until ${last?.sealed.expiresAt.slice(0, 16).replace("T", " ")} UTC. Answer where it was asked.`,
    },
    own.ledger.halted !== undefined && { what: "Halted", tone: "bad", ...subject, detail: own.ledger.halted },
  ];
  return [...alerts.filter((alert) => alert !== false), ...exits];
}

export function unreadableAlert({ name, error }: { name: string; error: unknown }): Alert {
  return { what: "Unreadable", tone: "bad", link: "/books", about: `Book ${name}`, detail: messageOf(error) };
}
