import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Guard } from "../../domain/contracts/guard.js";
import { CouncilError, messageOf, refuseOption } from "../../domain/errors.js";
import { formatMoney } from "../../domain/format.js";
import { mergePolicies } from "../../domain/policy/policy.js";
import { RISK_PROFILES } from "../../domain/policy/profiles.js";
import { plainText } from "../../domain/text.js";
import { OPTIONS } from "../../options/command.js";
import { COUNCIL_OPTIONS, type CouncilOptions } from "../../options/council.js";
import type { Declarations } from "../../options/option.js";
import { RUN_OPTIONS, type RunOptions } from "../../options/run.js";
import type { Flags } from "../flags.js";
import { notify, notifyAll } from "../output.js";
import type { Settings } from "./schema.js";

/** The guards that a module of the user's exports by default. `createCouncil` checks each. */
async function guardsIn(path: string): Promise<Guard[]> {
  const refusal = (cause: string): CouncilError =>
    new CouncilError(
      "BAD_FILE",
      `The guards in ${plainText(path)} could not be loaded: ${plainText(cause, 200)}. Give a JavaScript module whose default export is a list of { name, check }.`,
    );
  const module = await import(pathToFileURL(resolve(path)).href).catch((error: unknown) => {
    throw refusal(messageOf(error));
  });
  if (!Array.isArray(module.default)) throw refusal("it exports no list by default");
  return module.default;
}

function inSettings(settings: Settings, path: string): unknown {
  return path.split(".").reduce<unknown>((table, key) => Object(table)[key], settings);
}

/** Each option by its name: its flag, or else its variable, or else its setting. */
export function chosen(flags: Flags, settings: Settings): Flags {
  const { model } = flags;
  const options: Flags = Object.fromEntries(
    Object.entries(OPTIONS).map(([name, { variable, setting }]) => {
      const fromVariable = (variable && process.env[variable]) || undefined;
      return [name, flags[name as keyof Flags] ?? fromVariable ?? (setting && inSettings(settings, setting))];
    }),
  );
  // `--model` names the model of every seat: `--model rules` must cost nothing, whatever the file says.
  if (model) options.seats = undefined;
  if (model === "rules") Object.assign(options, { fallbackModel: flags.fallbackModel, embedder: undefined });
  if (flags.rpm) options.rateLimit = { ...options.rateLimit, requestsPerMinute: flags.rpm };
  options.policy = mergePolicies(
    settings.risk && RISK_PROFILES[settings.risk],
    settings.policy,
    flags.risk && RISK_PROFILES[flags.risk],
    flags.thesis && { thesis: { preset: flags.thesis } },
  );
  return options;
}

/** Those of the options that a table declares and that have a value. */
function within(table: Declarations, options: object): object {
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => name in table && value !== undefined),
  );
}

async function memoryOf({ recall, embedder }: Flags): Promise<CouncilOptions["memory"]> {
  if (recall === false) return false;
  if (!embedder) return undefined;
  const { embedderFor } = await import("../../models/embedders.js");
  return { embedder: embedderFor(embedder, { env: process.env }) };
}

/** The council that the flags, laid over the settings, ask for. */
export async function councilOptions(flags: Flags, settings: Settings): Promise<CouncilOptions> {
  const options = chosen(flags, settings);
  const guards = options.guardsFile === undefined ? undefined : await guardsIn(options.guardsFile);
  return within(COUNCIL_OPTIONS, { ...options, guards, memory: await memoryOf(options) });
}

/** The file's capital is in the file's currency: 5,000,000 yen must not become as many euros. */
function capitalOf(flags: Flags, { account = {} }: Settings): number | undefined {
  const { capital, currency = "USD" } = account;
  if (flags.capital || !capital || (flags.currency ?? currency) === currency) return flags.capital ?? capital;
  return refuseOption(
    `The settings give a capital of ${formatMoney(capital, currency)}. With --currency ${flags.currency}, give --capital too.`,
  );
}

async function portfolioIn({ portfolio: path, exchange, asOf }: Flags): Promise<RunOptions["portfolio"]> {
  if (path === undefined) return undefined;
  const { readPortfolio } = await import("../../portfolio/read-portfolio.js");
  return readPortfolio(path, { exchange, asOf, warn: notify, onRead: notifyAll });
}

/** The terms of each run, likewise. The policy is among them, so that a queued run takes it along. */
export async function runOptions(flags: Flags, settings: Settings): Promise<RunOptions> {
  const { budgetUsd: _councils, ...options } = chosen(flags, settings);
  const capital = capitalOf(flags, settings);
  return within(RUN_OPTIONS, { ...options, capital, portfolio: await portfolioIn(options) });
}
