import { RISK_PROFILES, type RiskProfile } from "../domain/policy/profiles.js";
import { COUNCIL_OPTIONS } from "./council.js";
import type { Declarations } from "./option.js";
import { RUN_OPTIONS } from "./run.js";
import { aboveZero, nonEmpty, oneOf, toggle, whole } from "./values.js";

/** Options that `createCouncil` and `analyze` do not have. The CLI and MCP turn them into ones that they do. */
// biome-ignore format: the ways to set an option share a line
export const COMMAND_OPTIONS = {
  risk: {
    value: oneOf(Object.keys(RISK_PROFILES) as RiskProfile[]),
    help: "the limits on size", byDefault: "balanced",
    flag: "--risk <profile>", group: "account", setting: "risk",
  },
  thesis: {
    value: oneOf(["undiscovered", "open"]),
    help: "what may be bought: only little-covered companies outside the US, or any",
    byDefault: "undiscovered",
    flag: "--thesis <name>", group: "account", mcp: true,
  },
  exchange: {
    value: nonEmpty,
    help: "where a file's tickers are listed when it does not say, such as L, NS or US",
    flag: "--exchange <suffix>", group: "account",
  },
  rpm: {
    value: aboveZero(),
    help: "model requests a minute, for each provider",
    flag: "--rpm <n>", group: "council",
  },
  weighted: {
    value: toggle,
    help: "weigh each analyst by its scored record",
    flag: "--weighted", group: "council",
  },
  // It has no setting, since a working folder's file must not be able to run code.
  guardsFile: {
    value: nonEmpty,
    help: "a JavaScript module whose default export is your guards, which can shrink or veto an order",
    flag: "--guards <file>", group: "council",
  },
  recall: {
    value: toggle,
    help: "show the seats past analyses", byDefault: "true",
    setting: "memory.recall", tightest: false,
  },
  embedder: {
    value: nonEmpty,
    help: "find similar cases with gemini, openai or PROVIDER:ID, rather than by their facts",
    setting: "memory.embedder",
  },
  settings: {
    value: nonEmpty,
    help: "settings to lay over the home's, in place of this folder's",
    flag: "--settings <file>",
  },
  concurrency: { value: whole(1, 500), help: "tickers at once", byDefault: "4", flag: "--concurrency <n>" },
  webhook: {
    value: nonEmpty,
    help: "post alerts here, as JSON",
    flag: "--webhook <url>", variable: "STOCK_COUNCIL_WEBHOOK_URL",
  },
} satisfies Declarations;

/** Every option. The policy and the budget, which both a council and a run have, are the council's here. */
export const OPTIONS: Declarations = {
  ...COUNCIL_OPTIONS,
  ...RUN_OPTIONS,
  ...COMMAND_OPTIONS,
  policy: COUNCIL_OPTIONS.policy,
  budgetUsd: COUNCIL_OPTIONS.budgetUsd,
};
