import { CouncilError } from "../../../domain/errors.js";
import type { Allocation } from "../../../domain/policy/strategies.js";
import { policyOf, type Setting, type Strategy } from "../../strategy.js";
import { holdIndices, indicesOf, spending } from "../controls.js";
import { referenceLinesOf, weighLines } from "./lines.js";
import { ordersTowards, type Reached } from "./orders.js";
import { manager } from "./seats.js";
import { type Tilter, tilted } from "./tilts.js";

interface State {
  reached: Reached;
  /** The lines that were last named, for a cycle that names none. */
  named?: Allocation[];
}

/** Each line at its base weight of the first day's cash, bought once it has a price and never traded again. */
function baseWeights(lines: readonly Allocation[]): Strategy<{ money: number; bought: string[] }> {
  const symbols = lines.map(({ ticker }) => ticker);
  return {
    ...{ id: "buyAndHold", label: "Base weights, held", symbols, unbraked: true },
    plan({ cash, quoteOf, state: { money, bought } = { money: cash, bought: [] } }) {
      const due = lines.filter(({ ticker }) => quoteOf(ticker) && !bought.includes(ticker));
      return {
        orders: due.map(({ ticker, weight }) => spending(money * weight, ticker, "Its base weight.")),
        state: { money, bought: [...bought, ...due.map(({ ticker }) => ticker)] },
      };
    },
  };
}

/** Base weights scaled by trend and tilted by a model, beside the same untilted, tilted by one prompt, and held. */
export function reference(setting: Setting): Strategy {
  const { engine, named: tickers, state } = setting;
  const equal = tickers?.map((ticker) => ({ ticker, weight: 1 / tickers.length }));
  const named = equal ?? (state as State | undefined)?.named;
  const lines = equal ?? referenceLinesOf(policyOf(setting), named);
  const symbols = lines.map(({ ticker }) => ticker);
  const tiltedBy = (tilter: Tilter, id: string, label: string): Strategy<State> => ({
    id,
    label,
    symbols,
    async plan(day) {
      const weighed = await tilted(setting, await weighLines(setting, lines, day), day.date, tilter);
      for (const { symbol: ticker, trend, note = "" } of tilter === "debate" ? weighed.lines : [])
        if (!trend) setting.onJudged?.({ ticker, error: new CouncilError("NO_PRICES", note) }, day.date);
      const plan = ordersTowards(setting, weighed.lines, { ...day, state: day.state?.reached });
      return { ...plan, notes: weighed.notes, state: { reached: plan.state, named } };
    },
  });
  const byRules = !engine.models?.nameFor(manager.like);
  // By rules these two are the reference itself. A book keeps them, since its next cycle may have a model.
  const rivals =
    byRules && engine.backtest
      ? []
      : [tiltedBy("nobody", "twins", "Untilted reference"), tiltedBy("single", "control", "Single agent")];
  return {
    ...tiltedBy("debate", "reference", byRules ? "Reference (rules)" : "Reference"),
    controls: [...rivals, holdIndices(indicesOf(symbols)), baseWeights(lines)],
  };
}
