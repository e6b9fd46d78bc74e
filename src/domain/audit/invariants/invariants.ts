import type { Analysis } from "../../analysis.js";
import { numberOf } from "../../facts.js";
import { lacksData } from "../../lacks.js";
import { DEFAULT_CAPITAL } from "../../mandate.js";
import { dueLots } from "../../position.js";
import type { AnalysisRecord } from "../../record/record.js";
import { sharesAllowed } from "../../review.js";
import { plainText } from "../../text.js";
import { claimsOf, reportAs, totalUsage } from "../../turns.js";
import { type Breach, unlessAtMost, unlessEqual } from "./breach.js";
import { type AuditedFunds, auditedFundsOf } from "./funds.js";
import { orderBreaches } from "./order.js";

/** A sale of this much of a holding is rounded up to all of it. */
const NEARLY_ALL = 0.99;
const FIRST_ANALYSTS = ["market", "sentiment", "news", "fundamentals"];

function accountBreaches({ analysis, mandate, snapshot }: AnalysisRecord, funds: AuditedFunds): Breach[] {
  const { account, instrument, facts } = analysis;
  return [
    (instrument.symbol !== snapshot.symbol || instrument.currency !== snapshot.prices.currency) &&
      "The listing is not the snapshot's.",
    account.currency !== mandate.currency && "The account's currency is not the mandate's.",
    unlessEqual(
      "The close",
      numberOf(facts, "market.close") ?? null,
      snapshot.prices.bars.at(-1)?.close ?? null,
    ),
    unlessEqual("The capital", account.capital, funds.capital ?? DEFAULT_CAPITAL),
    unlessAtMost("The cash", account.cash, funds.cash(account.capital)),
    unlessEqual("The exchange rate", account.fxRate, funds.fxRate),
    unlessEqual("The number of shares held", account.heldShares, funds.heldShares),
  ];
}

/** Code, a reviewer and a guard can only shrink what the manager asked for, or an exit or a trim forces. */
function authorityBreaches({ analysis, review, mandate }: AnalysisRecord): Breach[] {
  const { order, action, guards = [] } = analysis.decision;
  if (!order) return [];
  const manager = reportAs(analysis.turns, "portfolioManager");
  const buying = order.side === "buy";
  const isForced = !buying && (dueLots(analysis.position).length > 0 || mandate.trim !== undefined);
  const asked = isForced ? 0 : (manager?.sizePercent ?? 0) / 100;
  const due = buying ? "BUY" : "SELL";
  return [
    action !== due && `The action is not ${due}, but there is an order to ${due.toLowerCase()}.`,
    !isForced &&
      (manager?.action !== due || (buying && !manager.authorised)) &&
      "The manager did not ask for the order.",
    // A size of 0 sells everything.
    (buying || asked > 0) &&
      unlessAtMost(
        "The allocation, for the manager's size,",
        order.allocation,
        buying ? asked : asked / NEARLY_ALL,
      ),
    lacksData(analysis) && "There is an order, though the run lacked what it needed.",
    review?.verdict === "reduce"
      ? unlessAtMost("The number of shares, after the review,", order.shares, review.shares ?? 0)
      : review !== undefined &&
        review.verdict !== "approve" &&
        "There is an order that the review did not approve.",
    ...guards.map((ruling) =>
      unlessAtMost("The number of shares, after a guard,", order.shares, sharesAllowed(ruling)),
    ),
  ];
}

function usageBreaches({ usage, turns }: Analysis): Breach[] {
  const total = totalUsage(turns.map((turn) => turn.usage));
  return (["calls", "inputTokens", "outputTokens", "costUsd"] as const).map((field) =>
    unlessEqual(`The usage's ${field}`, usage[field], total[field]),
  );
}

/** A model cites only facts. A twin may also cite what a check found missing, or what a user's own seat cited. */
function citationBreaches({ turns, decision, facts, validation, thesis, lineUp }: Analysis): Breach[] {
  const byModels = turns.filter(({ by }) => by === "model").flatMap(claimsOf);
  const byTwins = turns.filter(({ by }) => by !== "model");
  const isUsers = ({ seat, role }: Analysis["turns"][number]): boolean =>
    (role === "analyst" && !FIRST_ANALYSTS.includes(seat)) ||
    Boolean(lineUp.own?.some(({ name }) => name === seat));
  const excused = new Set(
    [
      ...validation.checks,
      ...thesis.criteria.flatMap(({ checks }) => checks),
      ...byTwins.filter(isUsers).flatMap(claimsOf),
    ].flatMap(({ evidence }) => evidence),
  );
  const byCode = [...byTwins.flatMap(claimsOf), ...decision.rationale, ...decision.wouldChange];
  const cited = new Set([
    ...byModels.flatMap(({ evidence }) => evidence),
    ...byCode.flatMap(({ evidence }) => evidence).filter((id) => !excused.has(id)),
  ]);
  return [
    byModels.some(({ evidence }) => !evidence.length) && "A model's claim cites no fact.",
    ...[...cited].map(
      (id) =>
        !Object.hasOwn(facts, id) && `A claim cites ${plainText(id, 80)}, which is no fact of the record.`,
    ),
  ];
}

function breachesOf(record: AnalysisRecord): Breach[] {
  const { analysis } = record;
  const funds = auditedFundsOf(record);
  const orders = { "The order's": analysis.decision.order, "The twins' order's": analysis.twins.order };
  return [
    ...Object.entries(orders).flatMap(([whose, order]) =>
      order ? orderBreaches(order, record, funds).map((breach) => breach && `${whose} ${breach}`) : [],
    ),
    ...authorityBreaches(record),
    ...accountBreaches(record, funds),
    ...usageBreaches(analysis),
    ...citationBreaches(analysis),
  ];
}

/**
 * A sentence for each rule that the record breaks, of those that hold in every release: the caps, the sums and the
 * citations. They are judged by the record's own mandate and snapshot, and never by the version that it claims.
 */
export function brokenInvariants(record: AnalysisRecord): string[] {
  try {
    return breachesOf(record).filter((breach) => breach !== false);
  } catch {
    return ["It lacks a part that every record has, so its caps and sums cannot be checked."];
  }
}
