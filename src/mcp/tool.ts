import { z } from "zod";
import type { Council } from "../council.js";
import type { Store } from "../domain/contracts/store.js";
import { CouncilError, refuseOption } from "../domain/errors.js";
import { formatMoney } from "../domain/format.js";
import { portfolioSchema } from "../domain/mandate.js";
import { mergePolicies } from "../domain/policy/policy.js";
import type { AnalyzeOptions } from "../graph/run.js";
import { COMMAND_OPTIONS } from "../options/command.js";
import { RUN_OPTIONS, type RunOptions } from "../options/run.js";
import { openToMcp } from "../options/schemas.js";

/** What the server's owner has set up. A call can change the terms of a run, but not the models or the limits. */
export interface ServerSetup {
  council: Council;
  store?: Store;
  run?: RunOptions;
}

export interface ToolRequest extends ServerSetup {
  /** The name that the host gave for itself. */
  client?: string;
  /** Aborted when the host cancels the call or leaves. */
  signal: AbortSignal;
  /** Tells the host of one more finished step. */
  progress(message: string, total?: number): void;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  name: string;
  title: string;
  description: string;
  /** False when it may spend money on models and add to the store. */
  readOnly: boolean;
  input: Input;
  output: Output;
  answer(input: z.output<Input>, call: ToolRequest): Promise<z.input<Output>>;
}

/** Infers the types of `answer` from the two schemas. */
export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  tool: Tool<Input, Output>,
): Tool<Input, Output> {
  return tool;
}

export function serverStore({ store, run }: ServerSetup): Store {
  if (store) return run?.scope ? store.scoped(run.scope) : store;
  throw new CouncilError("STORE_FAILED", 'The store could not be opened. "stock-council doctor" says why.');
}

const MOST_HOLDINGS = 200;

export const tickerSchema = z
  .string()
  .max(40)
  .describe("In Yahoo's spelling, with the exchange's suffix outside the US: AAPL, HSBA.L, 7203.T, 0700.HK");

/** The terms that a call may set. Those that it leaves out are the server's. */
export const termsSchema = z.strictObject({
  ...openToMcp(COMMAND_OPTIONS),
  ...openToMcp(RUN_OPTIONS),
  // The flag takes a file, of any length, and a call takes the holdings themselves.
  portfolio: portfolioSchema
    .refine(({ holdings }) => holdings.length <= MOST_HOLDINGS, `at most ${MOST_HOLDINGS} holdings`)
    .optional()
    .describe("What the investor holds, and cash by currency"),
});

export function runOf(
  { thesis, ...terms }: z.output<typeof termsSchema>,
  { run = {}, signal }: ToolRequest,
): AnalyzeOptions {
  const { capital, currency = "USD" } = run;
  if (capital && !terms.capital && (terms.currency ?? currency) !== currency)
    refuseOption(
      `The account is set to ${formatMoney(capital, currency)}. With another currency, give the capital too.`,
    );
  return {
    ...run,
    ...terms,
    policy: mergePolicies(run.policy, thesis && { thesis: { preset: thesis } }),
    signal,
  };
}
