import type { Analysis } from "../../domain/analysis.js";
import { type Facts, numberOf, textOf } from "../../domain/facts.js";
import { counted, formatPercent, formatValue } from "../../domain/format.js";
import { capitalised, listOf } from "../../domain/text.js";
import { aside, grid } from "../blocks.js";
import { type Block, type Cell, right, type Span } from "../document.js";
import type { Said } from "./said.js";
import { gapsOn } from "./summary.js";

const CASES = ["Bear", "Base", "Bull"];
const VALUES = ["low", "value", "high"].map((name) => `valuation.${name}`);

/** What the cases differ in, and its fact in each. */
const ASSUMPTIONS = Object.entries({
  "early growth": ["bearGrowth", "growth", "bullGrowth"],
  "net margin": ["bearMargin", "margin", "bullMargin"],
  "return on equity": ["bearReturn", "return", "bullReturn"],
  "lasting return": ["bearLasting", "lasting", "bullLasting"],
  "discount to book value": ["bearDiscount", "discount", "bullDiscount"],
}).map(([name, ids]) => ({ name, ids: ids.map((id) => `valuation.${id}`) }));

const IN_EVERY_CASE = {
  "valuation.discountRate": (rate: string) => `a cost of equity of ${rate}`,
  "valuation.terminalGrowth": (rate: string) => `growth that fades to ${rate}`,
  "valuation.return": (rate: string) => `a return of ${rate} on what is reinvested`,
  "valuation.netCash": (amount: string) => `net cash and investments of ${amount} a share`,
};

function shown(facts: Facts, id: string): string | undefined {
  const fact = facts[id];
  return fact && formatValue(fact);
}

const against = (change: number): string =>
  `${formatPercent(Math.abs(change))} ${change < 0 ? "below" : "above"} the close`;

/** The range and where the close stands in it; or why there is none. A record of release 0.1.0 has one value. */
function rangeText(analysis: Analysis, said: Said): Span {
  const { facts } = analysis;
  const [low, base, high] = VALUES.map((id) => shown(facts, id));
  const upside = numberOf(facts, "valuation.upside");
  if (!base || upside === undefined) return { text: said.once(gapsOn(analysis, "valuation")) };
  if (!low || !high) return { text: `Estimated at ${base} a share, ${against(upside)}.`, cites: VALUES };
  const [bottom = 0, , top = 0] = VALUES.map((id) => numberOf(facts, id));
  const close = numberOf(facts, "market.close") ?? 0;
  const place = close > top ? "above" : close < bottom ? "below" : "within";
  const model = textOf(facts, "valuation.model");
  return {
    text: `Bear ${low}, base ${base} and bull ${high} a share${model ? `, from its ${model}` : ""}.${said.cites("valuation.high") && place === "above" ? "" : ` The close is ${place} that range.`}`,
    cites: [...VALUES, "market.close"],
  };
}

function impliedText(facts: Facts, said: Said): Span {
  const [id, baseId, what] = facts["valuation.impliedReturn"]
    ? ["valuation.impliedReturn", "valuation.return", "a return on equity"]
    : ["valuation.impliedGrowth", "valuation.growth", "early growth"];
  const [implied, base] = [shown(facts, id), shown(facts, baseId)];
  if (!implied || said.cites(id)) return { text: "" };
  if (facts[id]?.caveat) {
    const cites = ["valuation.return", "valuation.discountRate"];
    const [earned, cost] = cites.map((one) => shown(facts, one));
    return {
      text: ` Growth adds little to that value: what it reinvests is taken to earn ${earned}, and costs ${cost}.`,
      cites,
    };
  }
  return {
    text: ` The price assumes ${what} of ${implied}${base ? `, against ${base} in the base case` : ""}.`,
    cites: [id],
  };
}

/** Our value against the price, and what the price already assumes. */
export function valueText(analysis: Analysis, said: Said): Span[] {
  return [rangeText(analysis, said), impliedText(analysis.facts, said)];
}

/** What differs between the cases, from bear to bull. */
function assumptionsOf(facts: Facts): { name: string; values: string[] }[] {
  return ASSUMPTIONS.flatMap(({ name, ids }) => {
    const values = ids.flatMap((id) => shown(facts, id) ?? []);
    const caveat = facts[ids[0] ?? ""]?.caveat;
    return values.length === CASES.length ? { name: caveat ? `${name} (${caveat})` : name, values } : [];
  });
}

/** A floor under the bear case, which its assumptions then do not give. */
function floorText(facts: Facts): string {
  const floor = facts["valuation.low"]?.caveat;
  return floor ? ` The bear's assumptions give less than its value here, which is ${floor}.` : "";
}

export function assumptionsText({ facts }: Analysis): string {
  const parts = assumptionsOf(facts).map(({ name, values }) => `${name} ${values.join(" / ")}`);
  const cash = shown(facts, "valuation.netCash");
  const counted = cash
    ? ` Each counts ${cash} a share for net cash${facts["valuation.discount"] ? "" : " and investments"}: the shareholders' part, up to book value.`
    : "";
  return parts.length ? `The cases assume ${listOf(parts)}.${counted}${floorText(facts)}` : "";
}

/** The three cases side by side, with what each assumes. */
export function caseBlocks({ facts }: Analysis): Block[] {
  const close = numberOf(facts, "market.close");
  if (!facts["valuation.low"] || !close) return [];
  const changes = VALUES.map((id): Cell => {
    const value = numberOf(facts, id);
    return value === undefined ? null : `${value > close ? "+" : ""}${formatPercent(value / close - 1)}`;
  });
  const assumed = assumptionsOf(facts).map(({ name, values }) => [capitalised(name), ...values]);
  const shared = Object.entries(IN_EVERY_CASE).flatMap(([id, say]) => {
    const varies = id === "valuation.return" && facts["valuation.bearReturn"];
    const value = shown(facts, id);
    return value && !varies ? say(value) : [];
  });
  return [
    grid(
      ["", ...CASES.map(right)],
      [
        ["Value a share", ...VALUES.map((id): Cell => ({ text: shown(facts, id) ?? "", style: "strong" }))],
        ["Against the close", ...changes],
        ...assumed,
      ],
    ),
    aside(`${shared.length ? `Every case has ${listOf(shared)}.` : ""}${floorText(facts)}`.trim()),
  ];
}

/** The range as a bar, with the close across it. */
export function rangeChart({ facts, instrument }: Analysis): Block | undefined {
  const [low, value, high] = VALUES.map((id) => numberOf(facts, id));
  const close = numberOf(facts, "market.close");
  if (low === undefined || value === undefined || high === undefined || !close) return undefined;
  const [least, mean, most] = ["Low", "Mean", "High"].map((name) =>
    numberOf(facts, `sentiment.target${name}`),
  );
  return {
    type: "barChart",
    title: "Value a share against the price",
    unit: instrument.currency,
    bars: [
      { label: "Our range", value, low, high },
      ...(mean
        ? [
            {
              label: "Brokers' targets",
              value: mean,
              low: least ?? mean,
              high: most ?? mean,
              tone: "muted" as const,
            },
          ]
        : []),
    ],
    reference: { label: "the close", value: close },
  };
}

/** What brokers expect, which is their view and no part of ours. */
export function brokersText({ facts }: Analysis): Span {
  const [mean, low, high] = ["Mean", "Low", "High"].map((name) => shown(facts, `sentiment.target${name}`));
  const [upside, count] = [numberOf(facts, "sentiment.targetUpside"), numberOf(facts, "sentiment.analysts")];
  if (upside === undefined) return { text: "" };
  const whose =
    count === 1
      ? "one broker's target"
      : `the mean target of ${count ? counted(count, "broker") : "brokers"}`;
  return {
    text: `Their view, not ours: ${whose} is ${mean ? `${mean}, ` : ""}${against(upside)}${low && high ? ` (from ${low} to ${high})` : ""}.`,
    cites: ["sentiment.targetUpside"],
  };
}
