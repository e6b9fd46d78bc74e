import type { Part, Query, Source } from "../../domain/contracts/source.js";
import { addDays, dayOf } from "../../domain/dates.js";
import type { Access } from "../../models/providers.js";
import { VARIABLES } from "../../options/variables.js";
import { createHttp } from "../../tools/http.js";
import { defaultSources } from "../../tools/sources.js";
import { type Checkup, faultIn, SAMPLE } from "./probe.js";

interface SourceProbe {
  name: string;
  /** For a source that needs no variable. */
  gives?: string;
  /** One for each of its hosts and ways in that a run needs. */
  parts: readonly Part[];
  symbol?: string;
  /** A part that only a paid plan has, and what a key is left with without it. */
  paid?: readonly [Part, gives: string];
}

// biome-ignore format: one source to a line
const SOURCES: readonly SourceProbe[] = [
  { name: "yahoo", parts: ["prices", "profile", "statements"], gives: "prices, statements, profiles and news for every exchange" },
  { name: "sec", parts: ["profile", "statements"] },
  { name: "finnhub", parts: ["headlines"] },
  // A currency pair takes one call of the day's quota, where a share takes three.
  { name: "eodhd", parts: ["prices"], symbol: "EURUSD=X", paid: ["statements", "prices where Yahoo has none. This key's plan has no statements; a free one has 20 calls a day, and a listing takes 3"] },
  { name: "tavily", parts: ["headlines"] },
  { name: "stocktwits", parts: ["posts"], gives: "posts on US listings" },
  { name: "google-news", parts: ["headlines"], gives: "headlines in the company's home language and in English" },
  { name: "wikimedia", parts: ["pageViews"], gives: "page views, as the trend in attention" },
];

async function checkSource(
  probe: SourceProbe,
  source: Source | undefined,
  { fetch }: Access,
): Promise<Checkup> {
  const { name, parts, paid } = probe;
  const [variable = null, keyed] = Object.entries(VARIABLES).find(([, one]) => one.source === name) ?? [];
  let { gives } = keyed ?? probe;
  const about = { kind: "source", name, variable } as const;
  const value = keyed?.holds ? `to ${keyed.holds} ` : "";
  if (!source) return { ...about, status: "off", detail: `Set ${variable} ${value}to add ${gives}.` };
  const fault = await faultIn(async (signal) => {
    const asOf = dayOf(Date.now());
    const http = createHttp({ fetch }).for({ signal });
    const profile = async () => ({ source: name, name: SAMPLE.name });
    const query: Query = { symbol: SAMPLE.symbol, asOf, since: addDays(asOf, -10), http, profile, signal };
    const { symbol = SAMPLE.symbol } = probe;
    const answers = await Promise.all(parts.map((part) => source[part]?.({ ...query, symbol })));
    // To say that it has no such symbol, a service must be up and must have accepted the key.
    if (!variable && answers.includes(undefined)) throw new Error(`it has no data on ${symbol}`);
    if (paid && !(await source[paid[0]]?.(query))) gives = paid[1];
  }, variable);
  if (!fault) return { ...about, status: "ok", detail: `Gives ${gives}.` };
  return variable || source.essential
    ? { ...about, status: "broken", detail: `Failed: ${fault.cause}. ${fault.remedy}` }
    : { ...about, status: "down", detail: `Failed: ${fault.cause}. Analyses go on without it.` };
}

export function checkSources(access: Access): Promise<Checkup>[] {
  const sources = new Map(defaultSources(access.env).map((source) => [source.name, source]));
  return SOURCES.map((probe) => checkSource(probe, sources.get(probe.name), access));
}
