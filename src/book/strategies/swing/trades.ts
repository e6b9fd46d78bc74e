import type { Proposal, Quote } from "../../../domain/account/brakes.js";
import { STALE_DAYS } from "../../../domain/bars/history.js";
import { daysBetween } from "../../../domain/dates.js";
import { counted } from "../../../domain/format.js";
import type { Policy } from "../../../domain/policy/policy.js";
import { allAnswered } from "../../../graph/turn.js";
import type { Idea, IdeaChange, IdeaStep } from "../../ideas.js";
import type { Day, Setting, StrategyPlan } from "../../strategy.js";
import { seatAsker } from "../seats.js";
import { gateTrade, type Shape, tradeLevelsOf } from "./gate.js";
import { confirmation, hear } from "./hearing.js";
import { followPapers, type Paper } from "./paper.js";
import { type High, lossStop, roomIn, size } from "./risk.js";
import { type Pitch, pitchesOf } from "./scout.js";
import { type Candidate, screenCandidates } from "./screen.js";

/** An idea that the sceptic put off. */
type Wait = Pick<Idea, "id" | "symbol" | "date" | "steps" | "facts"> & { shape: Shape };

/** Only what is still open, so that it does not grow with the book's age. */
export interface SwingState {
  papers: Paper[];
  waits: Wait[];
  highs: High[];
  /** By listing: the last session, if the scout has been shown it. */
  shown: Record<string, string>;
}

const NOTHING: SwingState = { papers: [], waits: [], highs: [], shown: {} };

const stands = (steps: readonly IdeaStep[]): IdeaStep["outcome"] | undefined => steps.at(-1)?.outcome;

/** Ids stand for other figures on another day, so an earlier day's claims are kept under their own. */
function ofEarlierDay({ steps, facts }: Pick<Idea, "steps" | "facts">): Pick<Idea, "steps" | "facts"> {
  const renamed = (id: string): string => `earlier.${id}`;
  return {
    steps: steps.map(({ claims, ...step }) => ({
      ...step,
      claims: claims?.map(({ text, evidence }) => ({ text, evidence: evidence.map(renamed) })),
    })),
    facts: Object.fromEntries(Object.entries(facts).map(([id, fact]) => [renamed(id), fact])),
  };
}

/** The day's swing trades, in any of `tickers`. Holdings in the `others` are not swing's. */
export async function planTrades(
  setting: Setting,
  policy: Policy,
  day: Day<SwingState>,
  others: readonly string[],
): Promise<StrategyPlan<SwingState>> {
  const { date, account, waiting, quoteOf, state = NOTHING } = day;
  const ask = seatAsker(setting);
  const { highs, pause } = lossStop(state.highs, day, policy);
  const { papers, ended } = await followPapers(setting, policy, state.papers, date);
  const held = [...account.lots, ...waiting].map(({ symbol }) => symbol);
  const symbols = setting.tickers.filter((symbol) => !others.includes(symbol));
  const awaited = state.waits.map(({ symbol }) => symbol);
  const isNew = ({ symbol, session }: Candidate): boolean =>
    state.shown[symbol] !== session && !held.includes(symbol);
  const { all, shortlist, back, findings } = await screenCandidates(setting, policy, day, {
    symbols,
    awaited,
    isNew,
  });
  const { pitches, failure } = await pitchesOf(ask, shortlist, policy.swing);

  const ideas: IdeaChange[] = [...ended];
  const waits: Wait[] = [];
  const open: (Pitch & { wait?: Wait })[] = [];
  for (const wait of state.waits) {
    const candidate = back.find(({ symbol }) => symbol === wait.symbol);
    const step = candidate && confirmation(candidate, wait.date);
    const { steps, facts } = ofEarlierDay(wait);
    if (candidate && step)
      open.push({
        candidate: { ...candidate, facts: { ...candidate.facts, ...facts } },
        shape: wait.shape,
        steps: [...steps, step],
        wait,
      });
    else if (daysBetween(wait.date, date) <= STALE_DAYS) waits.push(wait);
    else
      ideas.push({
        id: wait.id,
        steps: [...wait.steps, { stage: "wait", outcome: "died", text: "No later price was read." }],
      });
  }
  open.push(...pitches);

  const stopped = pause ?? day.paused;
  const judged = await allAnswered(
    open.map(async ({ candidate, shape, wait, ...pitch }) => {
      const { symbol, session, facts } = candidate;
      const levels = tradeLevelsOf(candidate, shape, date, quoteOf(symbol) as Quote, policy);
      const steps = [...pitch.steps];
      if (stands(steps) === "passed") steps.push(gateTrade(candidate, levels, policy));
      if (stands(steps) === "passed" && stopped)
        steps.push({ stage: "brakes", outcome: "died", text: `New entries are stopped. ${stopped}` });
      if (stands(steps) === "passed")
        steps.push(...(await hear(ask, { symbol, session, facts, levels, policy }, steps)));
      return { candidate, shape, wait, levels, steps };
    }),
  );

  const orders: Proposal[] = [];
  let room = roomIn(day, others, policy);
  for (const { candidate, shape, wait, levels, steps } of judged) {
    const { symbol, session, close } = candidate;
    const { limit, stop, target, until } = levels;
    const id = wait?.id ?? `${symbol}-${session}`;
    if (stands(steps) === "passed") {
      const { shares, cost, step } = size(candidate, levels, day, room, policy);
      const reason = `Idea ${id}. ${steps[0]?.claims?.[0]?.text}`;
      if (shares)
        orders.push({ symbol, side: "buy", shares, limit, sessions: 1, stop, target, until, reason });
      steps.push(step);
      room -= cost;
    }
    const cited = steps.flatMap(({ claims = [] }) => claims.flatMap(({ evidence }) => evidence));
    const facts = Object.fromEntries(Object.entries(candidate.facts).filter(([key]) => cited.includes(key)));
    const pitched = { id, symbol, date: session, stop, target, until };
    ideas.push({ id, steps, facts, ...(!wait && { ...pitched, close }) });
    if (!wait && !papers.some((paper) => paper.id === id)) papers.push({ ...pitched, after: date });
    if (stands(steps) === "waits")
      waits.push({ id, symbol, date: session, steps, facts: candidate.facts, shape });
    if (stands(steps) === "failed") findings.push({ symbol, reason: steps.at(-1)?.text, failed: true });
  }
  if (failure !== undefined)
    findings.push(
      ...shortlist.map(({ symbol }) => ({
        symbol,
        reason: `The scout's model failed. ${failure}`,
        failed: true,
      })),
    );

  // What a model failed on is shown again if the cycle is repeated.
  const met = [...shortlist, ...judged.map(({ candidate }) => candidate)].filter(
    ({ symbol }) => !findings.some((one) => one.symbol === symbol),
  );
  const shown = all.filter(
    ({ symbol, session }) => state.shown[symbol] === session || met.some((one) => one.symbol === symbol),
  );
  const names = shortlist.map(({ symbol }) => symbol).join(", ");
  return {
    ...{ orders, ideas, findings, pause },
    state: {
      papers,
      waits,
      highs,
      shown: Object.fromEntries(shown.map(({ symbol, session }) => [symbol, session])),
    },
    notes: [
      symbols.length
        ? `Of ${counted(all.length, "listing")} screened, the scout was shown ${names ? `${names}, and pitched ${pitches.length || "none"}` : "none"}.`
        : "Nothing was screened. Name the tickers, or give --file.",
    ],
    choices: all.map(({ symbol, atr }) => ({ symbol, atr })),
  };
}
