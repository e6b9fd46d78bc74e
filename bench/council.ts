/** Quick-mode runs on the real sources, model clients and audit, with stand-ins behind `fetch`. */
import { limitHeapGrowth } from "../src/cli/heap.js";
import { type Council, createCouncil } from "../src/council.js";
import type { Analysis } from "../src/domain/analysis.js";
import { analyzeMany } from "../src/portfolio/batch.js";
import { screen } from "../src/portfolio/screen.js";
import { type Network, standInNetwork } from "./stand-ins/network.js";

const MODEL_MS = 1000;
const CALLS = 12;
const CALLS_IN_SEQUENCE = 7;
const CONCURRENCY = 50;

export type Vendor = "gemini" | "openai";

const councilOn = ({ fetch }: Network, model: Vendor | "rules"): Council =>
  createCouncil({ fetch, model, env: { GOOGLE_API_KEY: "stand-in", OPENAI_API_KEY: "stand-in" } });
const listings = (count: number): string[] => Array.from({ length: count }, (_, at) => `CO${at}.L`);
const peakMegabytes = (): number => (process.resourceUsage().maxRSS * 1024) / 1e6;

/** A run that skipped a seat, lost a claim or lacked data did less work, and must not count. */
function inFull(analysis: Analysis): Analysis {
  const { status, usage, turns, gaps, instrument } = analysis;
  const fault =
    turns.flatMap(({ struck }) => struck)[0]?.reason ??
    gaps.find(({ reason }) => reason.includes("Yahoo was unavailable"))?.reason ??
    (status === "complete" && usage.calls === CALLS
      ? undefined
      : `It is ${status} after ${usage.calls} calls.`);
  if (fault) throw new Error(`The run of ${instrument.symbol} was not a full one. ${fault}`);
  return analysis;
}

async function timed<Value>(work: () => Promise<Value>) {
  const [started, before] = [performance.now(), process.cpuUsage()];
  const value = await work();
  const { user, system } = process.cpuUsage(before);
  return { value, ms: performance.now() - started, cpuMs: (user + system) / 1000 };
}

/** The process's first analysis, which loads the Yahoo library and the model's client, and then a second. */
export async function benchAnalysis(vendor: Vendor) {
  const council = councilOn(standInNetwork({ modelMs: MODEL_MS }), vendor);
  const first = await timed(() => council.analyze("FIRST.L"));
  const later = await timed(() => council.analyze("LATER.L"));
  inFull(later.value);
  const floorMs = CALLS_IN_SEQUENCE * MODEL_MS;
  return { first: first.ms / floorMs, later: later.ms / floorMs, ...inFull(first.value).usage };
}

/** Data requests in sequence, with nothing cached but the cookie and crumb. */
export async function benchDepth(peers: number): Promise<number> {
  await councilOn(standInNetwork(), "rules").facts("FIRST.L");
  const network = standInNetwork({ dataMs: 250, peers });
  await councilOn(network, "rules").facts("LATER.L");
  return network.dataDepth();
}

export async function benchBatch(count: number, heapAsCli: boolean) {
  if (heapAsCli) limitHeapGrowth();
  const council = councilOn(standInNetwork({ modelMs: MODEL_MS }), "gemini");
  const { ms, cpuMs } = await timed(async () => {
    for await (const result of analyzeMany(council, listings(count), { concurrency: CONCURRENCY })) {
      if ("error" in result) throw result.error;
      inFull(result.analysis);
    }
  });
  const floorMs = Math.ceil(count / CONCURRENCY) * CALLS_IN_SEQUENCE * MODEL_MS;
  return { overFloor: ms / floorMs, cpuMsEach: cpuMs / count, megabytes: peakMegabytes() };
}

export async function benchScreen(count: number) {
  const council = councilOn(standInNetwork(), "rules");
  const { value, ms } = await timed(() => screen(council, listings(count)));
  if (value.rows.length !== count) throw new Error(`The screen failed: ${JSON.stringify(value.failures[0])}`);
  return { msEach: ms / count, megabytes: peakMegabytes() };
}
