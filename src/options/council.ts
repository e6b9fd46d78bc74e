import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { BaseCheckpointSaver } from "@langchain/langgraph";
import type { ZodType } from "zod";
import type { Analyst } from "../domain/contracts/analyst.js";
import type { Guard } from "../domain/contracts/guard.js";
import type { AgendaChanges } from "../domain/contracts/seat.js";
import type { Source } from "../domain/contracts/source.js";
import type { Store } from "../domain/contracts/store.js";
import type { Member } from "../domain/panel/member.js";
import type { PolicyInput } from "../domain/policy/policy.js";
import { listOf } from "../domain/text.js";
import type { Declarations, FileParts, OptionsOf, Value } from "./option.js";
import { aboveZero, having, itemsOf, nonEmpty, oneOf, shaped, toggle, whole } from "./values.js";

export const LONGEST_PROMPT = 20_000;

/** Turns text into a vector. Any LangChain embedder is one. */
export interface Embedder {
  /** Tells its vectors from another embedder's of the same size. */
  name?: string;
  embedQuery(text: string): Promise<number[]>;
}

export interface MemoryOptions {
  /** A Chroma server to use as the index, such as `http://localhost:8000`. */
  chromaUrl?: string;
  /** Compares situations by this embedder's vectors of their descriptions. */
  embedder?: Embedder;
}

const callable = having<typeof fetch>("call", "a function");
const model = shaped<string | BaseChatModel>((parts) =>
  parts.z.union(
    [parts.z.string(), having("invoke", "a chat model").schema(parts)],
    "expected a name or a LangChain chat model",
  ),
);
const analysts: Value<"all" | readonly (string | Analyst)[]> = {
  schema: ({ z }) =>
    z.union(
      [z.literal("all"), z.array(z.union([z.string(), z.looseObject({})]))],
      'expected "all" or a list',
    ),
  read: itemsOf,
};
const schools: Value<"all" | "regime" | readonly string[]> = {
  schema: ({ z }) =>
    z.union([z.enum(["all", "regime"]), z.array(z.string())], 'expected "all", "regime" or a list'),
  read: (given) => (given === "none" ? [] : itemsOf(given)),
};
const bySeat = ({ z, seats }: FileParts, value: ZodType): ZodType =>
  z.strictObject(Object.fromEntries(seats.map((seat) => [seat, value]))).partial();

// biome-ignore format: the ways to set an option share a line
export const COUNCIL_OPTIONS = {
  /** `quick` (the default): small models and one round of each debate. `deep`: large models and two. */
  mode: {
    value: oneOf(["quick", "deep"]),
    help: "small models and one round, or large and two", byDefault: "quick",
    flag: "--mode <mode>", group: "council", setting: "mode",
  },
  /** For every seat. By default Gemini when its key is set, else OpenAI, else Anthropic, else the rules twins. */
  model: {
    value: model,
    help: "rules, gemini, openai, anthropic or PROVIDER:ID", byDefault: "by the keys that are set",
    flag: "--model <name>", group: "council", setting: "models.default",
    inFile: nonEmpty.schema,
  },
  /** Models for single seats, by name. */
  seats: {
    value: shaped<Record<string, string | BaseChatModel>>((parts) =>
      parts.z.record(parts.z.string(), model.schema(parts)),
    ),
    help: "a model for each seat named",
    setting: "models.seats",
    inFile: (parts): ZodType => bySeat(parts, nonEmpty.schema(parts).describe("This seat's model.")),
  },
  /** Asked when a seat's model fails or has no quota left, before the twin stands in. */
  fallbackModel: {
    value: model,
    help: "a model to ask when the first one fails",
    flag: "--fallback-model <name>", group: "council", setting: "models.fallback",
    inFile: nonEmpty.schema,
  },
  /** Ask a model from another vendor for a second opinion. */
  consultant: {
    value: toggle,
    help: "add a second opinion from another vendor",
    flag: "--consultant", group: "council", setting: "consultant",
  },
  /** Analysts to seat beside the first four: built-in ones by name, or your own from `defineAnalyst`. */
  analysts: {
    value: analysts,
    help: "add macro, options, insiders, shortInterest, filings, or all",
    flag: "--analysts <list>", group: "council", setting: "analysts",
    inFile: ({ z, analysts: names }): ZodType =>
      z.union(
        [z.literal("all"), z.array(z.enum([...names, "all"]))],
        `expected "all", or a list from ${listOf(names)}`,
      ),
  },
  /** Schools of investing to seat beside the analysts: all, those that suit the local index's regime, or these. */
  schools: {
    value: schools,
    help: "seat schools of investors: all, regime, none, or from value, quality, growth, macro, quant, sentiment",
    flag: "--schools <list>", group: "council", setting: "schools",
  },
  /** A model call for each member of a school, in place of one for the school. */
  memberCalls: {
    value: toggle,
    help: "give each member of a school a call of its own",
    flag: "--member-calls", group: "council", setting: "memberCalls",
  },
  /** Members of your own. One with a built-in member's name takes its place, and a new `school` founds that. */
  personas: {
    value: shaped<readonly Member[]>(({ z, member }) => z.array(member).max(50)),
    help: "your own members of schools, each with its tests of facts",
    setting: "personas",
  },
  /** Seats to remove, replace or add, at any stage. */
  agenda: { value: shaped<AgendaChanges>(({ z }) => z.looseObject({})) },
  /** Rounds between bull and bear, in place of the mode's. */
  debateRounds: {
    value: whole(1, 5),
    help: "rounds between bull and bear",
    flag: "--rounds <n>", group: "council", setting: "debateRounds",
  },
  /** Rounds among the risk seats, in place of the mode's. */
  sizingRounds: { value: whole(1, 4), help: "rounds among the risk seats", setting: "sizingRounds" },
  /** How many times the portfolio manager is asked. The most typical answer is used. */
  votes: {
    value: whole(1, 9),
    help: "ask the portfolio manager this many times",
    flag: "--votes <n>", group: "council", setting: "votes",
  },
  /** Each analyst's weight in the consensus, and each member's (`member.graham`) in its school; 1 where none is given. */
  weights: {
    value: shaped<Record<string, number>>(({ z }) => z.record(z.string(), z.number().nonnegative())),
  },
  /** The language of the models' prose, such as "German" or "ja". */
  language: {
    value: shaped<string>(({ z }) =>
      z
        .string()
        .regex(/^[\p{L}\p{M}][\p{L}\p{M} ()-]{1,39}$/u, 'expected a language, such as "German" or "ja"'),
    ),
    help: "the language of the models' prose",
    flag: "--language <name>", group: "council", setting: "language",
    // Editors cannot all read that pattern.
    inFile: nonEmpty.schema,
  },
  /** Markdown that replaces a seat's prompt, by seat. The house rules are still added. */
  prompts: {
    value: shaped<Record<string, string>>(({ z }) =>
      z.record(z.string(), z.string().trim().min(1).max(LONGEST_PROMPT)),
    ),
    help: `for each seat named, a Markdown file of up to ${LONGEST_PROMPT} characters in place of its prompt; the house rules are still added`,
    setting: "prompts",
    inFile: (parts): ZodType =>
      bySeat(
        parts,
        parts.z
          .string()
          .regex(/\.(md|markdown)$/i, "expected the path of a Markdown file, such as prompts/bear.md")
          .describe("A Markdown file, relative to this one."),
      ),
  },
  /** For one request: 60 in quick mode and 180 in deep mode by default. */
  timeoutSeconds: {
    value: aboveZero(86_400),
    help: "the most that one model call may take",
    flag: "--timeout <seconds>", group: "council", setting: "models.timeoutSeconds", tightest: "lowest",
  },
  /** For all runs of the council together. It stops before the call that would pass this. */
  budgetUsd: {
    value: aboveZero(),
    help: "stop before the model call that would pass this",
    flag: "--budget <usd>", group: "council", setting: "models.budgetUsd", tightest: "lowest",
  },
  /** For each provider, shared by all runs of the council. The rate also tightens by itself on a 429. */
  rateLimit: {
    value: shaped<{ requestsPerMinute?: number; concurrency?: number }>(({ z }) =>
      z
        .strictObject({
          requestsPerMinute: z.number().positive().describe("Requests started in a minute."),
          concurrency: z.int().positive().describe("Requests under way at once."),
        })
        .partial(),
    ),
    help: "requestsPerMinute and concurrency, for each provider",
    setting: "models.rateLimit", tightest: "lowest",
  },
  /** USD for a million tokens, by `provider:id` or id. These come before the built-in prices. */
  prices: {
    value: shaped<Record<string, { input: number; output: number }>>(({ z }) =>
      z.record(
        z.string(),
        z.strictObject({ input: z.number().nonnegative(), output: z.number().nonnegative() }),
      ),
    ),
    help: "input and output in USD for a million tokens, by PROVIDER:ID or id, before the built-in prices",
    setting: "models.prices",
  },
  /** Fail with `SEAT_FAILED`, at the first seat whose model fails, rather than give a degraded analysis. */
  strict: {
    value: toggle,
    help: "end the run at the first seat whose model fails",
    flag: "--strict", group: "council", setting: "strict", tightest: true,
  },
  /** The policy of every run; a run's own is laid over it. */
  policy: {
    value: shaped<PolicyInput>((parts) => parts.policy),
    help: "thresholds and limits, with shares of a whole as fractions: 0.15 is 15%",
    setting: "policy",
  },
  /** The sources in order of preference, or a function that edits the default list. */
  sources: {
    value: shaped<readonly Source[] | ((defaults: Source[]) => readonly Source[])>((parts) =>
      parts.z.union(
        [callable.schema(parts), parts.z.array(parts.z.looseObject({ name: parts.z.string() }))],
        "expected a list of sources or a function",
      ),
    ),
  },
  /** Keeps analyses, caches replies and enables recall. Without one, nothing is written anywhere. */
  store: { value: having<Store>("save", "a store: await openStore(path)") },
  /** How past analyses are recalled, or `false` for not at all. */
  memory: {
    value: shaped<MemoryOptions | false>((parts) => {
      const { z } = parts;
      const embedder = having("embedQuery", "an embedder").schema(parts);
      return z.union([z.literal(false), z.strictObject({ chromaUrl: z.string(), embedder }).partial()]);
    }),
  },
  /** For `council.graph` alone. As a subgraph it uses its host's checkpointer. */
  checkpointer: { value: having<BaseCheckpointSaver>("getTuple", "a LangGraph checkpointer") },
  /**
   * No order is final until a person approves it, within a day. Only `council.graph` can pause for that, with
   * its own checkpointer or its host's: the other ways to run the council refuse.
   */
  review: { value: toggle },
  /** Your own checks, which see each order last and in turn, and may pass, shrink or veto it. */
  guards: {
    value: shaped<readonly Guard[]>((parts) => {
      const { z } = parts;
      const guard = z.object({
        name: z.string().regex(/^\S\P{C}{0,79}$/u, "expected a name of up to 80 characters"),
        check: callable.schema(parts),
        timeoutSeconds: z.number().positive().max(3600).optional(),
      });
      return z
        .array(guard)
        .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "give each guard its own name");
    }),
  },
  /** Where keys and addresses are read from; `process.env` by default. */
  env: {
    value: shaped<Record<string, string | undefined>>(({ z }) =>
      z.custom((value) => typeof value === "object" && value !== null, "expected an object"),
    ),
  },
  /** Makes every HTTP request, in place of the global one. */
  fetch: { value: callable },
} satisfies Declarations;

/** How a council is made up. Every option has a default. */
export interface CouncilOptions extends OptionsOf<typeof COUNCIL_OPTIONS> {}
