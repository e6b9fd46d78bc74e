import { z } from "zod";
import { costRates } from "../account/costs.js";
import type { Analysis } from "../analysis.js";
import { addDays } from "../dates.js";
import { numberOf, textOf } from "../facts.js";
import { exchangeOf } from "../listing/exchanges.js";
import { costsPolicy } from "../policy/trading.js";
import { pastOrderOf } from "../position/orders.js";
import type { PastOrder } from "../position.js";
import type { Turn } from "../turns.js";
import { type Calls, callsOf, proposedAction } from "./calls.js";
import { nextClosingDay } from "./closing.js";

/** For each seat that a model answered: the version that answered, and the version of its prompt. */
export const versionsSchema = z.record(z.string(), z.object({ model: z.string(), prompt: z.string() }));
export type Versions = z.infer<typeof versionsSchema>;

/** All that scoring needs of an analysis, which is small enough to hold a whole store's. */
export interface Forecast
  extends Pick<Analysis, "id" | "asOf" | "origin" | "lineUp" | "engineVersion">,
    Pick<Analysis["instrument"], "symbol" | "currency" | "benchmark">,
    Pick<Analysis["decision"], "action" | "conviction" | "horizonDays"> {
  /** The first day on whose close it could have been acted on. */
  from: string;
  /** Fractions of a trade's value, as they were reckoned when the decision was made. */
  costs: { buy: number; sell: number };
  /** What its lessons are sorted and measured by. `volatility` is yearly. */
  setting: { regime?: string; kind?: string; volatility?: number; held: boolean };
  versions: Versions;
  calls: Calls;
  /** Its purchase or renewal. */
  order?: PastOrder;
}

function firstDay({ origin, asOf, createdAt, instrument, facts }: Analysis): string {
  if (origin !== "live") return addDays(asOf, 1);
  const byClock = nextClosingDay(instrument.symbol, createdAt);
  // A half day closes before the usual hour, and a close that the council saw is never its entry.
  const seen = facts["market.close"]?.asOf;
  return seen && seen >= byClock ? addDays(seen, 1) : byClock;
}

function versionsOf(turns: readonly Turn[]): Versions {
  const answered = turns.filter((turn) => turn.by === "model");
  return Object.fromEntries(
    answered.map(({ seat, prompt }) => {
      // A fallback model may have taken one of a seat's rounds.
      const models = new Set(answered.filter((turn) => turn.seat === seat).map((turn) => turn.model));
      return [seat, { model: [...models].sort().join(" + "), prompt: prompt?.version ?? "" }];
    }),
  );
}

export function forecastOf(analysis: Analysis): Forecast {
  const { id, asOf, origin, lineUp, engineVersion, facts } = analysis;
  const { symbol, currency, benchmark } = analysis.instrument;
  const { conviction, horizonDays } = analysis.decision;
  const action = proposedAction(analysis.decision);
  const usual = costRates(symbol, { costs: costsPolicy.parse({}) });
  return {
    ...{ id, asOf, origin, lineUp, engineVersion, symbol, currency, action, conviction, horizonDays },
    // The index may only have been out of reach on the day.
    benchmark: benchmark ?? exchangeOf(symbol)?.index ?? null,
    from: firstDay(analysis),
    costs: {
      buy: numberOf(facts, "costs.purchase") ?? usual.buy,
      sell: numberOf(facts, "costs.sale") ?? usual.sell,
    },
    setting: {
      regime: textOf(facts, "forecast.regime"),
      kind: textOf(facts, "company.kind"),
      volatility: numberOf(facts, "market.volatility"),
      held: analysis.account.heldShares > 0,
    },
    versions: versionsOf(analysis.turns),
    calls: callsOf(analysis),
    order: pastOrderOf(analysis),
  };
}
