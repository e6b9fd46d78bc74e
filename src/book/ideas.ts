import { cashOf, type Movement, type Trade, tradesIn } from "../domain/account/account.js";
import type { Facts } from "../domain/facts.js";
import { groupBy } from "../domain/group-by.js";
import type { Claim } from "../domain/reports.js";
import { sum } from "../domain/statistics.js";
import type { Planned } from "./plan.js";

/** What one seat or check said of an idea. */
export interface IdeaStep {
  stage: "scout" | "gate" | "sceptic" | "wait" | "bull" | "bear" | "manager" | "size" | "brakes" | "fill";
  /** `failed` is a model that gave no usable answer, and `waits` a step that is not over. */
  outcome: "passed" | "died" | "waits" | "failed";
  text: string;
  claims?: Claim[];
}

/** How a trade ended. `gain` is a fraction of what was paid, after costs. */
export interface Ending {
  date: string;
  cause: Trade["cause"];
  gain: number;
}

/** A trade that was pitched, with how far it came. Prices are those of its day, in the listing's currency. */
export interface Idea {
  id: string;
  symbol: string;
  /** The session that it was pitched on. */
  date: string;
  close: number;
  stop: number;
  target: number;
  until: string;
  /** The last is where it stands. */
  steps: IdeaStep[];
  /** Those that its steps cite. */
  facts: Facts;
  /** Bought at the next open whatever the seats said. Absent while that is open, and null if its prices ended first. */
  paper?: Ending | null;
  /** The book's own trade, once it is sold. */
  result?: Ending;
}

/** A new idea, or only what has changed in an old one, so that a journal holds each once. */
export type IdeaChange = Pick<Idea, "id"> & Partial<Idea>;

function endingOf(bought: readonly Trade[], sold: readonly Trade[]): Ending | undefined {
  const last = sold.at(-1);
  return (
    last && { date: last.date, cause: last.cause, gain: sum(sold.map(cashOf)) / -sum(bought.map(cashOf)) - 1 }
  );
}

/**
 * Adds up the plans' ideas, oldest first, and follows those that were ordered through the brakes to their fills.
 * `whyUnfilled` gives nothing for an order that still waits.
 */
export function ideasOf(
  plans: readonly Pick<Planned, "ideas" | "orders" | "dropped">[],
  movements: readonly Movement[],
  whyUnfilled: (order: string) => string | undefined,
): Idea[] {
  const trades = groupBy(
    tradesIn(movements),
    ({ side, order, lot }) => `${side} ${side === "buy" ? order : lot}`,
  );
  const ideas = new Map<string, Idea>();
  for (const { ideas: changes = [], orders, dropped } of plans) {
    for (const change of changes) {
      const idea = { ...ideas.get(change.id), ...change } as Idea;
      ideas.set(idea.id, idea);
      const last = change.steps?.at(-1);
      if (last?.stage !== "size" || last.outcome !== "passed") continue;
      const isOwn = ({ side, symbol }: Pick<Trade, "side" | "symbol">) =>
        side === "buy" && symbol === idea.symbol;
      const id = orders.find(isOwn)?.id;
      const bought = trades.get(`buy ${id}`) ?? [];
      const why = id && whyUnfilled(id);
      const step: IdeaStep = !id
        ? { stage: "brakes", outcome: "died", text: dropped.find(isOwn)?.reason ?? "" }
        : bought[0]
          ? { stage: "fill", outcome: "passed", text: `Bought on ${bought[0].date} at ${bought[0].price}.` }
          : { stage: "fill", outcome: why ? "died" : "waits", text: why ?? "Its order has not filled yet." };
      idea.steps = [...idea.steps, step];
      idea.result = endingOf(bought, trades.get(`sell ${id}`) ?? []);
    }
  }
  return [...ideas.values()];
}
