import type { CouncilOptions } from "../../council-options.js";
import { CouncilError } from "../../domain/errors.js";
import { formatMoney } from "../../domain/format.js";
import { mergePolicies, type PolicyInput } from "../../domain/policy/policy.js";
import { RISK_PROFILES } from "../../domain/policy/profiles.js";
import type { RunOptions } from "../../graph/request.js";
import type { Flags } from "../flags.js";
import { notify } from "../output.js";
import type { LoadedSettings } from "./load.js";

function given<Options extends object>(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;
}

function policyOf({ risk, thesis }: Flags, settings: LoadedSettings): PolicyInput {
  return mergePolicies(
    settings.risk && RISK_PROFILES[settings.risk],
    settings.policy,
    risk && RISK_PROFILES[risk],
    thesis && { thesis: { preset: thesis } },
  );
}

async function memoryOf({ model }: Flags, { memory }: LoadedSettings): Promise<CouncilOptions["memory"]> {
  if (memory?.recall === false) return false;
  if (!memory?.embedder || model === "rules") return undefined;
  const { embedderFor } = await import("../../models/embedders.js");
  return { embedder: embedderFor(memory.embedder, { env: process.env }) };
}

/** The council that the flags, laid over the settings, ask for. */
export async function councilOptions(flags: Flags, settings: LoadedSettings): Promise<CouncilOptions> {
  // `--model` names the model of every seat: `--model rules` must cost nothing, whatever the file says.
  const { seats, ...models } = settings.models ?? {};
  const rateLimit = given({ ...models.rateLimit, ...given({ requestsPerMinute: flags.rpm }) });
  return given({
    mode: flags.mode ?? settings.mode,
    consultant: flags.consultant ?? settings.consultant,
    analysts: flags.analysts ?? settings.analysts,
    debateRounds: flags.rounds ?? settings.debateRounds,
    sizingRounds: settings.sizingRounds,
    votes: flags.votes ?? settings.votes,
    language: flags.language ?? settings.language,
    strict: flags.strict ?? settings.strict,
    model: flags.model ?? models.default,
    seats: flags.model ? undefined : (seats as CouncilOptions["seats"]),
    fallbackModel: flags.fallbackModel ?? (flags.model === "rules" ? undefined : models.fallback),
    timeoutSeconds: flags.timeout ?? models.timeoutSeconds,
    budgetUsd: flags.budget ?? models.budgetUsd,
    rateLimit: Object.keys(rateLimit).length ? rateLimit : undefined,
    prices: models.prices,
    prompts: settings.prompts,
    memory: await memoryOf(flags, settings),
    policy: policyOf(flags, settings),
  });
}

/** The file's capital is in the file's currency: 5,000,000 yen must not become as many euros. */
function capitalOf(flags: Flags, { account = {} }: LoadedSettings): number | undefined {
  const { capital, currency = "USD" } = account;
  if (flags.capital || !capital || (flags.currency ?? currency) === currency) return flags.capital ?? capital;
  throw new CouncilError(
    "BAD_OPTION",
    `The settings give a capital of ${formatMoney(capital, currency)}. With --currency ${flags.currency}, give --capital too.`,
  );
}

async function portfolioIn(path: string | undefined): Promise<RunOptions["portfolio"]> {
  if (path === undefined) return undefined;
  const { readPortfolio } = await import("../../portfolio/read-portfolio.js");
  return readPortfolio(path, notify);
}

/** The terms of each run, likewise. The policy is among them, so that a queued run takes it along. */
export async function runOptions(flags: Flags, settings: LoadedSettings): Promise<RunOptions> {
  const { asOf, peers, boardLot, foreignRevenue, fresh } = flags;
  const { account = {} } = settings;
  return given({
    ...{ asOf, peers, boardLot, foreignRevenue, fresh },
    capital: capitalOf(flags, settings),
    currency: flags.currency ?? account.currency,
    horizonDays: flags.horizon ?? account.horizonDays,
    portfolio: await portfolioIn(flags.portfolio ?? account.portfolio),
    policy: policyOf(flags, settings),
  });
}
