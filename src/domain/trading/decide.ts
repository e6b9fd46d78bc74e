import { isBoundByUnplaced } from "../account/commitments.js";
import type { Decision, Order } from "../decision.js";
import { type Dossier, hasCriticalFlag } from "../dossier.js";
import { formatPercent } from "../format.js";
import { explainLacks, type Lack, lacksOf, whyUnchecked } from "../lacks.js";
import type { Mandate } from "../mandate.js";
import { consensusOf } from "../panel/consensus.js";
import { conditionsFor } from "../position/conditions.js";
import { exitText } from "../position/wording.js";
import { dueLots } from "../position.js";
import { type Action, actionSchema, type Claim, gradeSchema, type Reports } from "../reports.js";
import { reportAs, signalsOf, turnsAs } from "../turns.js";
import { cannotBuy, type PurchaseBlock, standingBlocks } from "./blocks.js";
import { convictionOf } from "./conviction.js";
import { forcedSale, renewalOf } from "./holding.js";
import { within } from "./plan.js";
import { type Bid, sizePurchase } from "./purchase.js";
import { sizeSale } from "./sale.js";
import { planOf, proposedSizes, type Turns } from "./sizes.js";
import { meritsOf, objectionToSale, unarguedPurchase } from "./story.js";
import { claim, intentOf } from "./verdict.js";
import { wouldChange } from "./would-change.js";

export { costRates, lossPerShare } from "../account/costs.js";
export { roundToLots, roundToTick } from "../account/ticks.js";
export { priceOrder } from "./order.js";
export { applyReview } from "./review.js";

type Manager = Reports["portfolioManager"];

/** What the policy makes of a proposal. `reason` is there when that is not what was asked. */
interface Ruling {
  action: Action;
  order: Order | null;
  blocks: PurchaseBlock[];
  reason?: string;
}

/** The final guard: the manager's proposal, held to the policy. It is safe whatever the reports say. */
export function decide(
  dossier: Dossier,
  mandate: Mandate,
  turns: Turns,
  weights?: Record<string, number>,
): Decision {
  const lacks = lacksOf(dossier, turns);
  if (lacks.length) return undecided(lacks, dossier, mandate);
  const decision = guarded(dossier, mandate, turns, weights);
  const outages = dossier.account.lacks;
  return outages && wantedTheAccount(decision, dossier, turns)
    ? undecided(outages, dossier, mandate)
    : decision;
}

/** Whether an order was blocked or cut for want of a holding's value, sector or country. */
function wantedTheAccount(decision: Decision, dossier: Dossier, turns: Turns): boolean {
  const { unvalued, heldShares } = dossier.account;
  if (decision.action === "SELL") return Boolean(unvalued && heldShares && !decision.order);
  // A manager who is shown no room may not ask for any.
  const liked = decision.merits === "attractive" || reportAs(turns, "portfolioManager")?.action === "BUY";
  const eligible = liked && dossier.thesis.passed && !hasCriticalFlag(dossier);
  return eligible && (unvalued !== undefined || isBoundByUnplaced(dossier, decision));
}

function guarded(
  dossier: Dossier,
  mandate: Mandate,
  turns: Turns,
  weights?: Record<string, number>,
): Decision {
  const manager = reportAs(turns, "portfolioManager");
  const plan = planOf(dossier, mandate, turns);
  const sizes = proposedSizes(dossier, mandate, turns);
  const stated = gradeSchema.safeParse(manager?.conviction).data ?? "low";
  const dissent = turnsAs(turns, "consultant").some(({ report }) => report.agrees === false);
  const { recommendation } = reportAs(turns, "researchManager") ?? {};
  const stance = { action: manager?.action, recommendation, dissent };
  const { conviction, reason: doubt } = convictionOf(stated, dossier, mandate, stance);
  const unplanned = !reportAs(turns, "trader") && cannotBuy(dossier, mandate);
  const standing = standingBlocks(dossier, mandate, unplanned ? undefined : plan);
  const terms = { stated, conviction, sizes, plan };
  const ruling = rule(manager, terms, standing, dossier, mandate);
  // A twin that stood in for a failed model has no say in the size.
  const isHeard = ruling.action === "SELL" && turns.every(({ failure }) => failure === undefined);
  const forced = forcedSale(isHeard ? ruling.order : null, dossier, mandate);
  const { action, order, blocks, reason }: Ruling = forced
    ? { ...forced, action: "SELL", blocks: standing }
    : ruling;

  const intent = intentOf(action, order, dossier);
  const merits = meritsOf(intent, dossier, mandate, turns);

  const overrides: Decision["overrides"] = [];
  const rationale: Claim[] = [...(manager?.rationale ?? [])];
  const proposed = actionSchema.safeParse(manager?.action).data ?? "no valid action";
  if (reason && action !== proposed) {
    const block = proposed === "BUY" && !forced && blocks[0];
    overrides.push({
      field: "action",
      from: proposed,
      to: action,
      reason,
      by: "policy",
      ...(block && { block: block.id }),
    });
    const evidence = proposed === "BUY" ? (blocks[0]?.evidence ?? []) : ["portfolio.held"];
    if (!forced)
      rationale.unshift(
        claim(`The manager proposed ${proposed}, but the verdict is ${action}. ${reason}`, evidence, dossier),
      );
  }
  if (forced)
    rationale.unshift(claim(forced.reason, [forced.exit ? "position.reached" : "portfolio.held"], dossier));
  if (conviction !== manager?.conviction) {
    const from = stated === manager?.conviction ? stated : "no valid conviction";
    overrides.push({
      field: "conviction",
      from,
      to: conviction,
      reason: doubt ?? "The manager stated none.",
      by: "policy",
    });
  }
  if (manager && action === proposed && !forced) {
    const asked = sizeOf(manager);
    const why = reason ?? lotRounding(asked, order);
    const to = order ? formatPercent(order.allocation) : "no order";
    if (why)
      overrides.push({
        field: "size",
        from: asked ? formatPercent(asked) : "all",
        to,
        reason: why,
        by: "policy",
      });
    if (why && !order) rationale.unshift(claim(why, [], dossier));
  }

  const blockedBy = blocks.map(({ id, reason }) => ({ id, reason }));
  const wanted = proposed === "BUY" || merits === "attractive";
  const renewal = renewalOf({ action, plan, blockedBy }, wanted, dossier, mandate);
  return {
    action,
    intent,
    conviction,
    horizonDays: mandate.horizonDays,
    rationale,
    merits,
    blockedBy,
    overrides,
    wouldChange: wouldChange(
      { action, plan, merits, rationale, blocks, exit: forced?.exit, renewal, signals: signalsOf(turns) },
      dossier,
      mandate,
    ),
    order,
    ...(action === "BUY" && {
      conditions: conditionsFor(dossier, mandate.policy, manager?.conditions),
    }),
    ...(renewal && { renewal }),
    ...(forced && (forced.exit ? { exit: forced.exit } : { trimmed: true })),
    plan,
    sizes,
    ...consensusOf(signalsOf(turns), weights),
  };
}

/** A run that lacks what it needs says so, and says nothing of the company. */
function undecided(lacks: readonly Lack[], dossier: Dossier, mandate: Mandate): Decision {
  // The account's limits hold whatever is lacking. A flag or a criterion read from part of the data does not.
  const standing = standingBlocks(dossier, mandate).filter(({ remedy }) => remedy || !dossier.lacks?.length);
  const awaited = lacks.some(({ kind }) => kind === "event")
    ? "the price and the statements describe one freely traded company"
    : "what is lacking can be had";
  const exits = dueLots(dossier.position)
    .slice(0, 1)
    .map((lot) =>
      claim(
        `${exitText(lot, dossier.instrument.currency)} That is a sale, but no order is given while data is lacking.`,
        ["position.reached"],
        dossier,
      ),
    );
  return {
    action: "HOLD",
    intent: dossier.account.heldShares ? "keep" : "watch",
    conviction: "low",
    horizonDays: mandate.horizonDays,
    rationale: [...exits, claim(whyUnchecked(lacks), [], dossier)],
    merits: "unknown",
    blockedBy: [...explainLacks(lacks), ...standing.map(({ id, reason }) => ({ id, reason }))],
    overrides: [],
    wouldChange: [claim(`Run it again once ${awaited}.`, [], dossier)],
    order: null,
    plan: null,
    sizes: [],
    consensus: null,
    disagreement: null,
  };
}

function rule(
  manager: Manager | undefined,
  terms: Pick<Bid, "stated" | "conviction" | "sizes"> & Pick<Decision, "plan">,
  standing: PurchaseBlock[],
  dossier: Dossier,
  mandate: Mandate,
): Ruling {
  const hold = (reason?: string, blocks = standing): Ruling => ({
    action: "HOLD",
    order: null,
    blocks,
    reason,
  });
  const { plan } = terms;
  const { fxRate, heldShares, unvalued } = dossier.account;
  const size = sizeOf(manager);

  if (manager?.action === "HOLD") return hold();
  if (manager?.action === "SELL") {
    const objection = objectionToSale(manager.rationale, dossier, mandate);
    if (objection) return hold(objection);
    if (!heldShares) return { action: "SELL", order: null, blocks: standing };
    // A size of 0 sells everything, so a broken size must not become 0.
    if (!(Number.isFinite(manager.sizePercent) && manager.sizePercent >= 0)) {
      return hold("The size of the sale is not a valid share of capital.");
    }
    const sale = sizeSale(size, plan, dossier, mandate);
    return sale.order || fxRate === null || unvalued
      ? { action: "SELL", blocks: standing, ...sale }
      : hold(sale.reason);
  }
  if (manager?.action !== "BUY") return hold("An action must be BUY, HOLD or SELL.");

  const refusal = {
    id: "authorisation",
    reason: "The manager did not authorise the purchase.",
    evidence: [],
  };
  const barred = [
    ...standing,
    ...(manager.authorised === true ? [] : [refusal]),
    ...unarguedPurchase(manager.rationale, dossier),
  ];
  if (barred.length || !plan || fxRate === null) {
    return hold(barred[0]?.reason ?? "The trader set no entry or stop.", barred);
  }
  const purchase = sizePurchase({ ...terms, size, plan, fxRate }, dossier, mandate);
  return purchase.order ? { action: "BUY", ...purchase } : hold(purchase.blocks[0]?.reason, purchase.blocks);
}

function sizeOf(manager: Manager | undefined): number {
  return within(manager?.sizePercent, { min: 0, max: 100 }) / 100;
}

/** Whole shares nearly always come to a little less than was asked; under 2% less is no change to report. */
function lotRounding(asked: number, order: Order | null): string | undefined {
  if (order?.limitedBy !== "manager" || order.allocation >= asked * 0.98) return undefined;
  return "The order is rounded down to whole lots.";
}
