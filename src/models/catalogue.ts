import { dayOf } from "../domain/dates.js";

export type Mode = "quick" | "deep";

/** USD for a million tokens. Thinking is billed as output. */
export interface Price {
  input: number;
  output: number;
}

/** What each mode asks of a model. Token counts include thinking. */
export const MODES = {
  quick: {
    gemini: "gemini-flash-lite-latest",
    openai: "gpt-6-luna",
    anthropic: "claude-haiku-5-5",
    thinking: "low",
    typicalOutput: 450,
    maxOutput: 4096,
    timeoutSeconds: 60,
  },
  deep: {
    // Google's largest model that a free key may call.
    gemini: "gemini-flash-latest",
    openai: "gpt-6.2-sol",
    anthropic: "claude-sonnet-5-5",
    thinking: "high",
    typicalOutput: 2500,
    maxOutput: 16_384,
    timeoutSeconds: 180,
  },
} as const;

/** In either mode, for a server of the user's own: a small model thinks at length, on a slow machine, at no cost. */
export const LOCAL_LIMITS = { maxOutput: 16_384, timeoutSeconds: 600 };

/** Prices as of December 2026. Where a model has several, the last that has begun applies. */
const PRICES: readonly (readonly [id: string, input: number, output: number, from?: string])[] = [
  ["claude-haiku-4-5", 1, 5],
  ["claude-haiku-5-5", 0.1, 0.5],
  ["claude-sonnet-4-6", 3, 15],
  ["claude-sonnet-5", 2, 10],
  ["claude-sonnet-5-5", 2, 10],
  ["claude-opus-4-8", 5, 25],
  ["claude-opus-5", 5, 25],
  ["claude-opus-5-5", 4, 20],
  ["claude-fable-5-1", 10, 50],
  ["gemini-2.5-flash-lite", 0.1, 0.4],
  ["gemini-3-flash-preview", 0.5, 3],
  ["gemini-3.1-flash-lite", 0.25, 1.5],
  ["gemini-3.1-pro-preview", 2, 12],
  ["gemini-3.5-flash-lite", 0.3, 2.5],
  ["gemini-3.5-flash", 1.5, 9],
  ["gemini-3.6-flash", 0.75, 3.75],
  ["gemini-3.6-flash", 1.5, 7.5, "2027-01-01"],
  ["gemini-3.7-flash", 0.75, 3.75],
  ["gemini-3.7-flash", 1.5, 7.5, "2027-01-01"],
  ["gemini-3.8-flash", 0.75, 3.75],
  ["gemini-3.8-flash", 1.5, 7.5, "2027-01-01"],
  ["gemini-4-hydrogen", 1.5, 7.5],
  ["gemini-4-neon", 3, 15],
  ["gemini-4-argon", 4, 20],
  ["gemini-4-carbon", 4, 20],
  ["gpt-4o", 2.5, 10],
  ["gpt-4o-mini", 0.15, 0.6],
  ["gpt-4.1", 2, 8],
  ["gpt-4.1-mini", 0.4, 1.6],
  ["gpt-5.1", 1.25, 10],
  ["gpt-5.2", 1.75, 14],
  ["gpt-5.4", 2.5, 15],
  ["gpt-5.4-mini", 0.75, 4.5],
  ["gpt-5.4-nano", 0.2, 1.25],
  ["gpt-5.5", 5, 30],
  ["gpt-5.6-luna", 0.2, 1.2],
  ["gpt-5.6-terra", 2, 12],
  ["gpt-5.6-sol", 5, 30],
  ["gpt-6-luna", 0.1, 0.5],
  ["gpt-6-sol", 2, 10],
  ["gpt-6-astra", 10, 50],
  ["gpt-6.1-sol", 2, 10],
  ["gpt-6.1-terra", 1, 5],
  ["gpt-6.2-sol", 2, 10],
  ["gpt-6.3-astra", 8, 40],
];

/** What these ids last stood for. A reply names the version that answered, and is priced by that. */
const ALIASES = new Map([
  ["gemini-flash-lite-latest", "gemini-3.5-flash-lite"],
  ["gemini-flash-latest", "gemini-3.8-flash"],
  ["gemini-pro-latest", "gemini-3.1-pro-preview"],
  ["gemini-2.5-flash", "gemini-3.5-flash-lite"],
  ["gemini-2.5-pro", "gemini-3.8-flash"],
]);

const SNAPSHOT_SUFFIX = /-(\d{4}-\d{2}-\d{2}|\d{8}|\d{3})$/;

/** The listed price of a model or a dated snapshot of it, on a day. */
export function listPrice(id: string, day: string): Price | undefined {
  const version = ALIASES.get(id) ?? id.replace(SNAPSHOT_SUFFIX, "");
  const row = PRICES.findLast(([listed, , , from]) => listed === version && (from ?? day) <= day);
  return row && { input: row[1], output: row[2] };
}

/** Today's price of a version of the chosen model. One that the user has `given` comes before the list. */
export function priceOf(
  { provider, id }: { provider: string; id: string },
  version: string,
  given: Record<string, Price> = {},
): Price | undefined {
  const names = [`${provider}:${version}`, version, `${provider}:${id}`, id];
  const name = names.find((one) => Object.hasOwn(given, one));
  if (name) return given[name];
  if (provider === "ollama" || (provider === "openrouter" && id.endsWith(":free")))
    return { input: 0, output: 0 };
  // OpenRouter passes on the vendors' prices.
  return listPrice(version.replace(/^(openai|google)\//, ""), dayOf(Date.now()));
}

/** The requests a day that Gemini gives a free key, for the models where that is less than a few analyses need. */
const FREE_REQUESTS: readonly (readonly [ids: RegExp, perDay: number])[] = [
  [/^gemini-(3(\.\d)?-flash(-preview)?|4-hydrogen)$/, 20],
  [/^gemini-(3\.1-pro-preview|4-(neon|argon|carbon))$/, 0],
];

/** What a user should know before making so many calls of a model, named as `provider:id`, for each analysis. */
export function quotaNotice(name: string, calls: number): string | undefined {
  const id = name.replace(/^gemini:/, "");
  const [, perDay] = FREE_REQUESTS.find(([ids]) => ids.test(ALIASES.get(id) ?? id)) ?? [];
  if (perDay === undefined || calls * 2 <= perDay) return undefined;
  const quota = perDay
    ? `${perDay} requests a day of ${id}, and an analysis makes up to ${calls}`
    : `no requests of ${id}`;
  return `A free Gemini key has ${quota}. Unless yours is paid for, use --model gemini:${MODES.quick.gemini}, or give that as --fallback-model.`;
}

/** USD for so many tokens. */
export function costOf(price: Price, inputTokens: number, outputTokens: number): number {
  return (price.input * inputTokens + price.output * outputTokens) / 1e6;
}
