import { z } from "zod";
import { type Council, engineOf } from "../council.js";
import type { Dossier } from "../domain/dossier.js";
import { parseInput } from "../domain/errors.js";
import { areaOf, type Facts, numberOf } from "../domain/facts.js";
import { uncheckedError } from "../domain/lacks.js";
import { mergePolicies, policySchema } from "../domain/policy/policy.js";
import { type Standing, standingsOf } from "../domain/schools/ranking.js";
import { upsideOf } from "../domain/trading/range.js";
import { gather } from "../graph/gather.js";
import { membersNamed, refuseNamesake } from "../nodes/schools/roster.js";
import { refuseReading } from "../options/reading.js";
import type { RunOptions } from "../options/run.js";
import { Pool, type PoolOptions } from "./pool.js";
import { distinctTickers } from "./read-tickers.js";
import { pointsOf, type Unjudged, unjudged } from "./verdict.js";

/** One listing against the thesis. An unknown figure is null. */
export interface ScreenRow extends Pick<Dossier, "asOf" | "origin"> {
  symbol: string;
  name: string;
  country: string | null;
  sector: string | null;
  passed: boolean;
  /** Each criterion that failed, and then each that could not be checked. */
  fellOut: { criterion: string; status: "fail" | "unknown"; reason: string }[];
  score: number | null;
  /** How far our base value is above the close, as a fraction. */
  upside: number | null;
  pe: number | null;
  /** Without one-off gains. */
  underlyingPe: number | null;
  roe: number | null;
  revenueGrowth: number | null;
  marketValueUsd: number | null;
  turnoverUsd: number | null;
  /** What the school or member that the screen is ranked `by` makes of it. */
  standing?: Standing;
}

export interface Screening {
  /** The school or member that it is ranked by, if any. */
  by?: string;
  /** Best first. */
  rows: ScreenRow[];
  /** The listings that could not be checked, which neither pass nor fail. */
  failures: Unjudged[];
}

interface ScreenOptions extends Pick<RunOptions, "policy" | "asOf" | "fresh">, PoolOptions {
  /** Rank by a school (`value`) or a member (`graham`). Its ranked tests take the list as their universe. */
  by?: string;
}

function rowOf({ asOf, origin, instrument, thesis, score, facts, lacks }: Dossier): ScreenRow {
  if (lacks) throw uncheckedError(lacks);
  const { symbol, name, country, sector } = instrument;
  const figure = (id: string): number | null => numberOf(facts, id) ?? null;
  const fellOut = (["fail", "unknown"] as const).flatMap((status) =>
    thesis.criteria
      .filter((criterion) => criterion.status === status)
      .map(({ label, detail }) => ({ criterion: label, status, reason: detail })),
  );
  return {
    ...{ symbol, name, country, sector, asOf, origin, passed: thesis.passed, fellOut, score: score.value },
    upside: upsideOf(facts),
    pe: figure("fundamentals.pe"),
    underlyingPe: figure("fundamentals.underlyingPe"),
    roe: figure("fundamentals.roe"),
    revenueGrowth: figure("fundamentals.revenueGrowth"),
    marketValueUsd: figure("fundamentals.marketValueUsd"),
    turnoverUsd: figure("market.turnoverUsd"),
  };
}

const SIGNALS = ["bullish", "neutral", "bearish", "none", undefined];

function byFit(a: ScreenRow, b: ScreenRow): number {
  return (
    SIGNALS.indexOf(a.standing?.signal) - SIGNALS.indexOf(b.standing?.signal) ||
    (b.standing?.fit ?? 0) - (a.standing?.fit ?? 0) ||
    a.fellOut.length - b.fellOut.length ||
    pointsOf(b) - pointsOf(a) ||
    (a.underlyingPe ?? Number.MAX_VALUE) - (b.underlyingPe ?? Number.MAX_VALUE)
  );
}

/**
 * Ranks listings by how few criteria of the thesis they miss, then by score and value together; or `by` a school or a member. It calls no
 * model and stores no analysis. It fetches no peers or posts, so a full analysis can still fail a listing on those.
 *
 * @example const { rows } = await screen(council, ["HSBA.L", "BNP.PA"], { policy: { thesis: { preset: "open" } } });
 */
export async function screen(
  council: Council,
  tickers: Iterable<string>,
  { concurrency, signal, onDone, by, ...options }: ScreenOptions = {},
): Promise<Screening> {
  const whole = engineOf(council);
  refuseReading(options);
  const policy = parseInput(policySchema, mergePolicies(whole.policy, options.policy), "policy");
  const members =
    by === undefined ? [] : membersNamed(parseInput(z.string(), by, "option"), whole.options.personas);
  const read = [...policy.thesis.criteria, ...members.flatMap(({ tests }) => tests)];
  const added = whole.added.filter(({ name }) => read.some(({ fact }) => areaOf(fact) === name));
  if (members.length) refuseNamesake(added.map(({ name }) => name));
  const panel = members[0] && { schools: [members[0].school], personas: whole.options.personas?.slice() };
  const engine = { ...whole, added, lineUp: { ...whole.lineUp, panel } };
  const factsOf = new Map<ScreenRow, Facts>();
  const pool = new Pool({ concurrency, signal, onDone });
  const outcomes = pool.map(distinctTickers(tickers), async (ticker, signal) => {
    const { dossier } = await gather(engine, ticker, options, { signal, scope: "accounts" });
    const row = rowOf(dossier);
    if (panel) factsOf.set(row, dossier.facts);
    return row;
  });
  const screening: Screening = { ...(panel && { by }), rows: [], failures: [] };
  for await (const outcome of outcomes) {
    if ("error" in outcome) screening.failures.push(unjudged(outcome));
    else screening.rows.push(outcome);
  }
  const standings = standingsOf(members, [...factsOf.values()], policy.schools, whole.lineUp.weights);
  for (const [at, row] of [...factsOf.keys()].entries()) row.standing = standings[at];
  screening.rows.sort(byFit);
  return screening;
}

/** The symbols of one of Yahoo's preset screeners, such as `undervalued_large_caps`, to give to `screen`. */
export function screenerTickers(
  council: Council,
  name: string,
  { count = 100, ...reading }: { count?: number; fresh?: boolean; signal?: AbortSignal } = {},
): Promise<string[]> {
  return engineOf(council).data.screener(name, count, reading);
}
