import { PEERS } from "../catalogue/comparisons.js";
import { FactSheet, type Findings, type Gap, numberOf } from "../facts.js";
import type { Policy } from "../policy/policy.js";
import { exchangeRate } from "../snapshot/prices.js";
import type { Peer, Snapshot } from "../snapshot/snapshot.js";
import { median } from "../statistics.js";
import { listOf } from "../text.js";
import type { CompanyFigures } from "./company-figures.js";
import { financialsOf } from "./financials.js";
import { readFundamentals } from "./fundamentals.js";
import { issuerKey } from "./issuer.js";
import type { Kind } from "./kind.js";
import { suits } from "./meaningful.js";
import type { Measures } from "./ratios.js";
import { agree } from "./subject.js";

const MIN_PEERS = 3;
/** A company this many times larger or smaller has other customers, costs and investors. */
const LIKE_SIZE = 10;
/** A multiple outside these shows a profit near nothing, or a price that disbelieves the accounts. */
const TELLING: Partial<Record<keyof Measures, readonly [number, number]>> = {
  pe: [3, 150],
  evToEbitda: [1, 100],
};
/** How near a median a peer must be to bear it out: a multiple within this factor, and a rate within this distance. */
const NEAR = { factor: 2, distance: 0.1 };
const RATES = new Set<keyof Measures>(["operatingMargin", "roe", "revenueGrowth"]);
const COMPARED = ["pe", "pb", "ps", "evToEbitda", "operatingMargin", "roe", "revenueGrowth"] as const;
const IN_TABLE = ["pe", "pb", "evToEbitda", "roe"] as const;
const RANKED = [
  ["pe", "P/E"],
  ["pb", "P/B"],
  ["roe", "return on equity"],
] as const;
const ORDINALS = ["", "second ", "third ", "fourth ", "fifth "];

/** Sources punctuate one industry in several ways, and part a country's large banks between two. */
function spelling(industry = ""): string {
  const letters = industry.toLowerCase().replace(/[^a-z]/g, "");
  return letters.startsWith("banks") ? "banks" : letters;
}

interface PeerFigures {
  peer: Peer;
  kind: Kind;
  measures: Measures;
}

function readPeer(peer: Peer, { asOf, rates }: Snapshot, policy: Policy["statements"]): PeerFigures {
  const { symbol, currency, industry, metrics } = peer;
  const { price, marketValue = Number.NaN, impliedShares, totals } = metrics;
  const close = price ?? marketValue / (totals.sharesOutstanding ?? impliedShares ?? Number.NaN);
  // A peer's quote unit is not known, so its vendor's ratios may be in pence.
  const subject = {
    symbol,
    asOf,
    currency,
    close,
    minorUnits: true,
    rates,
    statements: [],
    // Its P/E is on its EPS, as the company's own is.
    metrics: [
      {
        ...metrics,
        totals: { ...totals, dilutedEps: metrics.currency === currency ? metrics.eps : undefined },
      },
    ],
  };
  const financials = financialsOf({ ...subject, profile: { industry } }, policy);
  return { peer, kind: financials.kind, measures: readFundamentals(financials).measures };
}

/** "A.L is far larger and B.L is far smaller". Nothing when all are of like size. */
function unlikeness(sides: Record<"larger" | "smaller", Peer[]>): string | undefined {
  const parts = Object.entries(sides).flatMap(([side, peers]) => {
    if (!peers.length) return [];
    return `${listOf(peers.map(({ symbol }) => symbol))} ${peers.length > 1 ? "are" : "is"} far ${side}`;
  });
  return parts.join(", and ") || undefined;
}

/** A median stands for the peers when at least three of them, and most, are near it. A loss is no yardstick. */
function agreeOn(name: keyof Measures, values: readonly number[]): boolean {
  const middle = median(values) ?? Number.NaN;
  if (name !== "revenueGrowth" && middle <= 0) return false;
  const near = values.filter((value) =>
    RATES.has(name) ? Math.abs(value - middle) <= NEAR.distance : agree(value, middle, NEAR.factor),
  );
  return near.length >= MIN_PEERS && near.length > values.length / 2;
}

/** Why there is no median, given how many peers there are, and how many of like size. */
function noMedians(found: number, alike: number, apart: boolean, { peerLacks = [] }: Snapshot): Gap {
  const causes: [boolean, string][] = [
    [peerLacks.length > 0, "There is no comparison with peers, because a source failed."],
    [!found, "No peer with figures was found in its industry and market."],
    [apart, "There is no median or ranking of peers: its industry is no guide to a holding company."],
    [alike < MIN_PEERS, `A median takes ${MIN_PEERS} peers of like size, and it has fewer.`],
  ];
  const [, reason = "Its peers' ratios are too far apart for a median."] =
    causes.find(([holds]) => holds) ?? [];
  return { topic: "peers", reason, remedy: "Name some with --peers.", serious: false };
}

/** Each company once: a second class or listing of the subject, or of a peer, is no further evidence. */
function distinct({ symbol, profile, peers }: Snapshot): Peer[] {
  const seen = new Set([symbol, profile && issuerKey(profile.name)]);
  return peers.filter((peer) => {
    const keys = [peer.symbol, ...(peer.name ? [issuerKey(peer.name)] : [])];
    if (keys.some((key) => seen.has(key))) return false;
    for (const key of keys) seen.add(key);
    return true;
  });
}

/** "second lowest", counted from the nearer end, with the company itself among them. */
function placeOf(own: number, others: readonly number[]): string {
  const above = others.filter((value) => value > own).length;
  const below = others.filter((value) => value < own).length;
  const rank = Math.min(above, below);
  const end = `${ORDINALS[rank] ?? `${rank + 1}th `}${above < below ? "highest" : "lowest"}`;
  return above === below ? "middle" : end;
}

/**
 * The peers that the user named or that share the industry, from the largest down; their medians, each from at
 * least three that agree and were named or are of like size; and the place of the company's `own` measures among those.
 */
export function peerFacts(
  snapshot: Snapshot,
  { measures: own, facts, financials: { kind } }: CompanyFigures,
  policy: Policy["statements"],
): Findings {
  const { asOf, profile, prices, rates } = snapshot;
  const industry = spelling(profile?.industry);
  const names = COMPARED.filter((name) => suits(kind, name));
  const size = ({ metrics, currency }: Peer): number =>
    (metrics.marketValue ?? 0) * (exchangeRate(rates, currency, prices.currency) ?? 0);
  const read = distinct(snapshot)
    .filter((peer) => peer.named || (industry && spelling(peer.industry) === industry))
    .map((peer) => readPeer(peer, snapshot, policy))
    .filter((other) => other.peer.named || other.kind !== "holding" || kind === "holding")
    .filter(({ measures }) => names.some((name) => measures[name]))
    .sort((a, b) => size(b.peer) - size(a.peer));
  const peers = read.map(({ peer }) => peer);
  const source = [...new Set(peers.map((peer) => peer.metrics.source))].join(", ");
  const sheet = new FactSheet(PEERS, { asOf, source, currency: prices.currency });
  const ownSize = numberOf(facts, "fundamentals.marketValue") ?? 0;
  const far = peers.filter(
    (peer) => !peer.named && ownSize && size(peer) && !agree(size(peer), ownSize, LIKE_SIZE),
  );
  const alike = read.filter(({ peer }) => !far.includes(peer));
  const unlike = unlikeness({
    larger: far.filter((peer) => size(peer) > ownSize),
    smaller: far.filter((peer) => size(peer) < ownSize),
  });
  sheet.add("peers.unlike", unlike);
  const valuesOf = (name: keyof Measures): number[] => {
    const [least, most] = TELLING[name] ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
    return alike
      .flatMap(({ measures }) => measures[name]?.value ?? [])
      .filter((value) => value >= least && value <= most);
  };

  // A holding company is filed under a trade that it does not carry on.
  const apart = kind === "holding" && !peers.some((peer) => peer.named);
  // Banks are in one trade, so the price of their books compares however far it ranges.
  const compared = (apart ? [] : names).filter((name) =>
    kind === "bank" && name === "pb" ? valuesOf(name).length >= MIN_PEERS : agreeOn(name, valuesOf(name)),
  );
  for (const name of compared) {
    const caveat = alike.map(({ measures }) => measures[name]?.note).find(Boolean);
    sheet.add(`peers.${name}`, median(valuesOf(name)), name === "revenueGrowth" ? { caveat } : {});
  }
  const listed = (alike.length >= MIN_PEERS ? alike : read).map(({ peer }) => peer.symbol);
  if (listed.length >= MIN_PEERS)
    sheet.add("peers.names", listOf(listed), { caveat: compared.length ? undefined : "with no median" });
  // A past day has no peers' figures whoever is named, and the snapshot's own gap says so.
  if (!compared.length && snapshot.origin !== "asOf")
    sheet.gaps.push(noMedians(peers.length, alike.length, apart, snapshot));

  const places = RANKED.flatMap(([name, label]) => {
    const value = (name === "pe" && own.underlyingPe?.value) || own[name]?.value;
    const others = valuesOf(name);
    if (value === undefined || apart || others.length < MIN_PEERS) return [];
    const among = others.length < alike.length ? ` (of the ${others.length + 1} compared)` : "";
    // A peer's book value is the source's figure a share, which can be a tenth off that of its statements.
    const close = name === "pb" && others.some((other) => agree(other, value, 1.1));
    return `${close ? "about " : ""}the ${placeOf(value, others)} ${label}${among}`;
  });
  sheet.add("peers.place", listOf(places) || undefined);

  for (const [index, { peer, measures }] of read.entries()) {
    const { symbol, name, currency, metrics } = peer;
    const number = index + 1;
    const add = (line: (typeof IN_TABLE)[number] | "marketValue", value: number | undefined): void => {
      const id = `peers.${line}N` as const;
      sheet.add(id, value, { number, currency, label: `${PEERS[id][0]} of ${symbol}` });
    };
    sheet.add("peers.companyN", symbol, { number });
    if (name !== symbol) sheet.add("peers.nameN", name, { number, label: `Name of ${symbol}` });
    add("marketValue", metrics.marketValue);
    for (const line of IN_TABLE) if (names.includes(line)) add(line, measures[line]?.value);
  }
  return sheet;
}
