import { z } from "zod";
import { CouncilError } from "../domain/errors.js";
import { formatMoney } from "../domain/format.js";
import { portfolioSchema } from "../domain/mandate.js";
import { mergePolicies } from "../domain/policy/policy.js";
import type { AnalyzeOptions } from "../graph/run.js";
import type { Call } from "./tool.js";

const MOST_HOLDINGS = 200;

export const tickerSchema = z
  .string()
  .max(40)
  .describe("In Yahoo's spelling, with the exchange's suffix outside the US: AAPL, HSBA.L, 7203.T, 0700.HK");

/** The terms that a call may set. Those that it leaves out are the server's. */
export const termsSchema = z
  .strictObject({
    thesis: z
      .enum(["undiscovered", "open"])
      .describe(
        "What may be bought: undiscovered allows only little-covered companies outside the US; open, any",
      ),
    capital: z.number().positive().max(1e15).describe("The whole account, holdings included"),
    currency: z
      .string()
      .regex(/^[A-Z]{3}$/)
      .describe("The account's currency, such as USD"),
    horizonDays: z.int().min(1).max(1825).describe("How long the shares would be held"),
    portfolio: portfolioSchema
      .refine(({ holdings }) => holdings.length <= MOST_HOLDINGS, `at most ${MOST_HOLDINGS} holdings`)
      .describe("What the investor holds, and cash by currency"),
    asOf: z
      .string()
      .regex(/^\d{4}-\d\d-\d\d$/)
      .describe("A past day, YYYY-MM-DD: only what was public by then is used"),
  })
  .partial();

export function runOf(
  { thesis, ...terms }: z.output<typeof termsSchema>,
  { run = {}, signal }: Call,
): AnalyzeOptions {
  const { capital, currency = "USD" } = run;
  if (capital && !terms.capital && (terms.currency ?? currency) !== currency) {
    throw new CouncilError(
      "BAD_OPTION",
      `The account is set to ${formatMoney(capital, currency)}. With another currency, give the capital too.`,
    );
  }
  return {
    ...run,
    ...terms,
    policy: mergePolicies(run.policy, thesis && { thesis: { preset: thesis } }),
    signal,
  };
}
