import type { Proposal, Quote } from "../../../domain/account/brakes.js";
import { STALE_DAYS } from "../../../domain/bars/history.js";
import { daysBetween } from "../../../domain/dates.js";
import { counted } from "../../../domain/format.js";
import type { Policy } from "../../../domain/policy/policy.js";
import { allAnswered } from "../../../graph/turn.js";
import type { Idea, IdeaChange, IdeaStep } from "../../ideas.js";
import { type Day, policyOf, type Setting, type Strategy, type StrategyPlan } from "../../strategy.js";
import { holdIndices, randomPicks } from "../controls.js";
import { ordersTowards, type Reached } from "../reference/index.js";
import { referenceLinesOf, weighLines } from "../reference/lines.js";
import { seatAsker } from "../seats.js";
import { gateTrade, type High, lossStop, roomIn, type Shape, size, tradeLevelsOf } from "./gate.js";
import { confirmation, hear } from "./hearing.js";
import { followPapers, type Paper } from "./paper.js";
import { type Pitch, pitchesOf } from "./scout.js";
import { type Candidate, screenCandidates } from "./screen.js";

/** An idea that the sceptic put off. */
type Wait = Pick<Idea, "id" | "symbol" | "date" | "steps" | "facts"> & { shape: Shape };

/** Only what is still open, so that it does not grow with the book's age. */
interface SwingState {
  papers: Paper[];
  waits: Wait[];
  highs: High[];
  /** By listing: the last session, if the scout has been shown it. */
  shown: Record<string, string>;
}

const UNPRICED: IdeaStep = { stage: "wait", outcome: "died", text: "No later price was read." };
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
async function planTrades(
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
  const screen = { symbols, awaited, isNew };
  const { all, shortlist, back, findings } = await screenCandidates(setting, policy, day, screen);
  const { pitches, failure } = await pitchesOf(ask, shortlist, policy.swing);

  const ideas: IdeaChange[] = [...ended];
  const waits: Wait[] = [];
  const open: (Pitch & { wait?: Wait })[] = [];
  for (const wait of state.waits) {
    const candidate = back.find(({ symbol }) => symbol === wait.symbol);
    const step = candidate && confirmation(candidate, wait.date);
    const { steps, facts } = ofEarlierDay(wait);
    if (candidate && step) {
      const known = { ...candidate, facts: { ...candidate.facts, ...facts } };
      open.push({ candidate: known, shape: wait.shape, steps: [...steps, step], wait });
    } else if (daysBetween(wait.date, date) <= STALE_DAYS) waits.push(wait);
    else ideas.push({ id: wait.id, steps: [...wait.steps, UNPRICED] });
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
  for (const { symbol } of failure === undefined ? [] : shortlist)
    findings.push({ symbol, reason: `The scout's model failed. ${failure}`, failed: true });

  // What a model failed on is shown again if the cycle is repeated.
  const met = [...shortlist, ...judged.map(({ candidate }) => candidate)].filter(
    ({ symbol }) => !findings.some((one) => one.symbol === symbol),
  );
  const shown = all.flatMap(({ symbol, session }) =>
    state.shown[symbol] === session || met.some((one) => one.symbol === symbol) ? [[symbol, session]] : [],
  );
  const names = shortlist.map(({ symbol }) => symbol).join(", ");
  return {
    ...{ orders, ideas, findings, pause },
    state: { papers, waits, highs, shown: Object.fromEntries(shown) },
    notes: [
      symbols.length
        ? `Of ${counted(all.length, "listing")} screened, the scout was shown ${names ? `${names}, and pitched ${pitches.length || "none"}` : "none"}.`
        : "Nothing was screened. Name the tickers, or give --file.",
    ],
    choices: all.map(({ symbol, atr }) => ({ symbol, atr })),
  };
}

type State = { trades?: SwingState; rest?: Reached };

function swingAs(id: string, label: string, given: Setting): Strategy<State> {
  // A wait comes back even in a cycle that does not name its ticker.
  const awaited = (given.state as State | undefined)?.trades?.waits.map(({ symbol }) => symbol) ?? [];
  const setting = { ...given, tickers: [...new Set([...given.tickers, ...awaited])].sort() };
  const policy = policyOf(setting);
  const lines = policy.swing.rest === "reference" ? referenceLinesOf(policy) : [];
  const symbols = lines.map(({ ticker }) => ticker);

  async function plan(day: Day<State>): Promise<StrategyPlan<State>> {
    const trades = await planTrades(setting, policy, { ...day, state: day.state?.trades }, symbols);
    if (!lines.length) return { ...trades, state: { trades: trades.state } };
    // A fixed part, so that the reference is not traded each time a swing trade begins or ends.
    const share = 1 - policy.swing.budget;
    const lots = day.account.lots.filter(({ symbol }) => symbols.includes(symbol));
    const own = { ...day, account: { ...day.account, lots }, state: day.state?.rest };
    const rest = ordersTowards(setting, await weighLines(setting, lines, own, share), own, share);
    const state = { trades: trades.state, rest: rest.state };
    return { ...trades, ...rest, orders: [...trades.orders, ...rest.orders], state };
  }

  return { id, label, symbols: [...symbols, ...awaited], plan };
}

/** Trades of days on news, beside the index, its rules twins and random picks. */
export function swing(setting: Setting): Strategy {
  const { engine, tickers, seed } = setting;
  const byRules = Object.values(engine.lineUp.models).every((name) => name === "rules");
  const unseated = { ...setting, onJudged: undefined, engine: { ...engine, models: undefined } };
  const twins = byRules ? [] : [swingAs("twins", "Twins alone", unseated)];
  return {
    ...swingAs("swing", byRules ? "Swing (rules)" : "Swing", setting),
    controls: [...twins, holdIndices(tickers), randomPicks(seed)],
  };
}
