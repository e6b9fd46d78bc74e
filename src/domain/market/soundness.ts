import { LOOKBACK_SESSIONS, movesOf, YEAR_SESSIONS } from "../bars/repair.js";
import { missedSessions, staleCause } from "../bars/sessions.js";
import { moveText } from "../bars/steps.js";
import { daysBetween } from "../dates.js";
import { areaOf, type Findings } from "../facts.js";
import { counted } from "../format.js";
import type { Lack } from "../lacks.js";
import { aboutCompany, companyOf } from "../press/headlines.js";
import type { Bar } from "../snapshot/prices.js";
import type { Snapshot } from "../snapshot/snapshot.js";
import { mean } from "../statistics.js";

/** The least rise on an offer, and the least opening fall on a demerger. */
const PREMIUM = 1.1;
const SPUN_OFF = 0.92;
/** A pinned price moves by less than this share of what it did before, and by less than `PINNED_MOVE` a day. */
const PINNED_SHARE = 0.3;
const PINNED_MOVE = 0.006;
/** The sessions that show a price to be pinned: after a jump or a headline, and with neither. */
const PINNED_SESSIONS = 5;
const LONG_PINNED_SESSIONS = 20;
/** A price this far under its close on the day of an offer says that the offer has gone. */
const LAPSED = 0.93;
/** A headline explains a move within this many days of it. */
const NEWS_DAYS = 30;

const TAKEOVER =
  /\b(to be (bought|acquired|taken (over|private))|(takeover|buyout|cash|tender) (offer|bid|deal)|(go|going|take|taken)[- ]private|(agrees?|agreed|accepts?|recommends?)\b.{0,40}\b(takeover|buyout))\b/i;
const DEMERGER = /\b(de-?merge[rds]?|spin-?offs?|(spins?|spun|hives?|hived)[- ](off|out))\b/i;

/** Something that happened to the company on `date`, after which its price and its figures do not belong together. */
interface CompanyEvent {
  date: string;
  cause: string;
}

/** The days of the company's headlines that match. A headline counts only beside a price that bears it out. */
function daysOf(words: RegExp, snapshot: Snapshot): string[] {
  const matching = (snapshot.headlines ?? []).filter(({ title }) => words.test(title));
  return aboutCompany(matching, companyOf(snapshot)).map(({ date }) => date);
}

const isNear = (days: readonly string[], { date }: Bar): boolean =>
  days.some((day) => Math.abs(daysBetween(day, date)) <= NEWS_DAYS);

/** Whether the price has traded, and hardly moved, since the close at `from`. */
function isPinned(bars: readonly Bar[], from: number, share = PINNED_SHARE): boolean {
  const since = bars.slice(from).filter(({ volume }) => volume > 0);
  const before = mean(movesOf(bars.slice(Math.max(0, from - LOOKBACK_SESSIONS), from))) ?? 0;
  const most = Math.min(before * share, PINNED_MOVE);
  return since.length > PINNED_SESSIONS && (mean(movesOf(since)) as number) < most;
}

function takeoverOf(snapshot: Snapshot): CompanyEvent | undefined {
  const bars = snapshot.prices.bars.slice(-YEAR_SESSIONS - LOOKBACK_SESSIONS);
  const told = daysOf(TAKEOVER, snapshot);
  const rise = (at: number): number => (bars[at] as Bar).close / (bars[at - 1] ?? (bars[at] as Bar)).close;
  const at = bars.findLastIndex((_, index) => rise(index) >= PREMIUM);
  const [jump, last] = [bars[at], bars.at(-1) as Bar];
  const ending = "It follows the offer, not the business";
  if (jump && last.close >= jump.close * LAPSED) {
    const { date } = jump;
    const rose = `the price ${moveText(rise(at))} on ${date}`;
    const since = counted(bars.length - 1 - at, "session");
    if (isPinned(bars, at)) {
      const cause = `an agreed takeover seems to pin the price: ${rose}, and has hardly moved in the ${since} since. ${ending}`;
      return { date, cause };
    }
    if (bars.length - 1 - at <= PINNED_SESSIONS && isNear(told, jump))
      return { date, cause: `a headline tells of a takeover, and ${rose}. ${ending}` };
  }
  const from = bars.length - 1 - (told.length ? 2 * PINNED_SESSIONS : LONG_PINNED_SESSIONS);
  const calm = bars[from];
  if (!calm || !isPinned(bars, from, told.length ? PINNED_SHARE : PINNED_SHARE / 2)) return undefined;
  const cause = `an agreed takeover seems to pin the price, which has hardly moved since ${calm.date}. ${ending}`;
  return { date: calm.date, cause };
}

function demergerOf(snapshot: Snapshot): CompanyEvent | undefined {
  const told = daysOf(DEMERGER, snapshot);
  if (!told.length) return undefined;
  const falls = snapshot.prices.bars.slice(-LOOKBACK_SESSIONS).flatMap((bar, at, bars) => {
    const gap = Math.max(bar.open, bar.close) / (bars[at - 1] ?? bar).close;
    return gap <= SPUN_OFF && isNear(told, bar) ? { date: bar.date, gap } : [];
  });
  const [fall] = falls.sort((a, b) => a.gap - b.gap);
  return (
    fall && {
      date: fall.date,
      cause: `a headline tells of a demerger, and the price ${moveText(fall.gap)} overnight on ${fall.date}. The statements and the earlier prices are those of the whole company before it`,
    }
  );
}

/** What rests on the series, or sets the price against the statements. */
const SPOILED_AREAS = new Set(["market", "forecast", "levels", "fundamentals", "peers", "valuation"]);
const SOUND_FACTS = new Set(["market.close", "market.turnover", "market.turnoverUsd"]);

/** Why no order can rest on this listing's prices: they are old, in doubt, or have lost their meaning in an event. */
export function priceLacks(snapshot: Snapshot): Lack[] {
  const { source, bars, doubts = [] } = snapshot.prices;
  if (!bars.length) return [];
  const lacks = (kind: Lack["kind"], cause: string | undefined): Lack[] =>
    cause ? [{ kind, need: "prices", source, cause }] : [];
  const { suspension, hole } = missedSessions(snapshot);
  // A frozen price is off its quote and looks pinned, and neither says anything more.
  if (suspension) return lacks("event", suspension);
  const event = demergerOf(snapshot) ?? takeoverOf(snapshot);
  const yearAgo = bars.at(-YEAR_SESSIONS)?.date ?? "";
  const doubt = doubts.findLast(({ date }) => date >= yearAgo && date !== event?.date);
  return [
    ...lacks("stalePrice", staleCause(snapshot)),
    ...lacks("event", event?.cause),
    ...lacks("badPrices", doubt?.cause ?? hole),
  ];
}

/** Without the spoiled figures, or what is said about them. */
export function withoutSpoiled({ facts, gaps }: Findings): Findings {
  const isSound = (id: string): boolean => SOUND_FACTS.has(id) || !SPOILED_AREAS.has(areaOf(id));
  return {
    facts: Object.fromEntries(Object.entries(facts).filter(([id]) => isSound(id))),
    gaps: gaps.filter(({ topic }) => topic === "market" || topic === "market.event" || isSound(topic)),
  };
}
