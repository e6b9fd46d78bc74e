import { z } from "zod";
import type { Condition } from "../domain/decision.js";
import { formatPercent } from "../domain/format.js";
import { offeredConditions } from "../domain/position/conditions.js";
import { conditionText } from "../domain/position/wording.js";
import { type Action, type Claim, type Grade, reportSchemas } from "../domain/reports.js";
import { priceBlock } from "../domain/trading/price-block.js";
import { SEAT_AT } from "../domain/trading/purchase.js";
import { riskReportOf } from "../domain/trading/sizes.js";
import { midSentence } from "../domain/trading/thresholds.js";
import { repeats } from "../domain/trading/topics.js";
import { reportAs, turnsAs } from "../domain/turns.js";
import { bounded } from "./bounds.js";
import { findingsFor, KEY_FACTS } from "./debate.js";
import { PANEL_ROLES } from "./panel.js";
import { rationaleOf, scoreClaim } from "./rationale.js";
import { reportOf } from "./report-of.js";
import { researchManager } from "./research-manager.js";
import { first, noView, voice } from "./say.js";
import type { Seat, SeatInput } from "./seat.js";
import { percentOf, RISK_FACTS, showSizes } from "./sizing.js";
import { showPlan, showSignals, showSynthesis } from "./synthesis.js";

function verdictOf(input: SeatInput): { action: Action; conviction: Grade } {
  const { dossier, mandate, turns } = input;
  if (dossier.validation.route === "reject") return { action: "SELL", conviction: "high" };
  // A council may have no research manager.
  const research = reportAs(turns, "researchManager") ?? researchManager.rules(input);
  const blocked =
    research.recommendation === "BUY" && (!dossier.thesis.passed || priceBlock(dossier, mandate));
  return { action: blocked ? "HOLD" : research.recommendation, conviction: research.confidence };
}

function mitigationOf(action: Action, { dossier }: SeatInput): Claim {
  if (action === "BUY")
    return noView(
      "The stop and the size cap what a wrong call costs, unless the price gaps through the stop.",
    );
  const review = voice(dossier.facts).say("Look again after the results on {news.nextResults}.");
  if (review) return review;
  return noView(
    dossier.account.heldShares
      ? "Look again when the next results are out."
      : "Staying out puts no capital at risk.",
  );
}

/** With no trader there is no purchase, and nothing to choose. */
const offeredTo = ({ dossier, mandate, turns }: SeatInput): Condition[] =>
  reportAs(turns, "trader") ? offeredConditions(dossier, mandate.policy) : [];

const replyUpTo = bounded((most: number, facts: string[]) => {
  const reply = reportSchemas.portfolioManager
    .omit({ conditions: true })
    .extend({ sizePercent: z.number().min(0).max(most) });
  // A poor choice is no reason to ask again: the twin's conditions stand in.
  return facts.length ? reply.extend({ conditions: z.array(z.enum(facts)).max(3).catch([]) }) : reply;
});

/** Decides. Whatever it says, the guard in `domain/trading` holds the decision to the policy. */
export const portfolioManager: Seat<"portfolioManager"> = {
  name: "portfolioManager",
  role: "portfolioManager",
  hears: ["analyst", ...PANEL_ROLES, "bull", "bear", "researchManager", "consultant", "trader", "risk"],
  show(brief, input) {
    const { dossier, mandate, turns } = input;
    showSignals(brief.facts("Key facts", KEY_FACTS).flags(), input);
    if (dossier.validation.route === "reject") {
      brief.section("No debate was held", ["A critical red flag forbids a purchase."]);
      for (const turn of turnsAs(turns, "analyst")) brief.turn(turn);
    }
    showSizes(showPlan(showSynthesis(brief, input), input), input)
      .facts("Risk and the account", RISK_FACTS)
      .reading()
      .position()
      .thesis()
      .section(
        "Conditions that a purchase can rest on",
        offeredTo(input).map((one) => `${one.fact}: ${conditionText(one)}`),
      )
      .gaps()
      .facts("Recalled: other days and other companies", ["memory"])
      .section("Your limits", [
        dossier.account.heldShares
          ? `The account holds these shares. The policy's cap on one company is ${formatPercent(mandate.policy.sizing.maxPosition)} of capital.`
          : "The account does not hold these shares.",
        `Code scales a purchase down for high volatility or correlation, and cuts it to the account's room, to what the market can take and to a loss of ${formatPercent(mandate.policy.sizing.maxLossAtStop)} of capital at the stop.`,
      ]);
  },
  reply(input) {
    const { dossier, mandate } = input;
    // A holding that has outgrown the cap can be trimmed by more than could be bought.
    const most = Math.max(
      mandate.policy.sizing.maxPosition,
      Number(dossier.facts["portfolio.held"]?.value ?? 0),
    );
    return replyUpTo(
      Math.min(100, Math.ceil(percentOf(most))),
      offeredTo(input).map(({ fact }) => fact),
    );
  },
  rules(input) {
    const { dossier, turns } = input;
    const { action, conviction } = verdictOf(input);
    const rationale = rationaleOf(action, input);
    const unsaid = (claim: Claim): boolean => !repeats(claim, rationale);
    const bear = reportAs(turns, "bear");
    // The risk in selling is that the company's strengths win out; in any other case, that its weaknesses do.
    const risks =
      action === "SELL"
        ? findingsFor("bullish", turns).map((claim) => ({
            ...claim,
            text: `Against selling: ${midSentence(claim.text)}`,
          }))
        : [...(bear?.risks ?? []), ...(bear?.threats ?? [])];
    const sizer = SEAT_AT[conviction];
    // A council may lack that risk seat, whose least size is then the cap.
    const least = reportAs(turns, "trader") ? percentOf(input.mandate.policy.sizing[sizer].min) : 0;
    const [mainRisk] = first(1, risks.filter(unsaid));
    return {
      rationale: rationale.length ? rationale : [noView("The facts give no reason to act.")],
      keyFactors: first(2, scoreClaim(dossier.facts), reportOf(turns, "market")?.findings[0]).filter(unsaid),
      mainRisk: mainRisk ?? noView("The price could move against the verdict before the facts change."),
      mitigation: mitigationOf(action, input),
      action,
      conviction,
      sizePercent: action === "BUY" ? (riskReportOf(turns, sizer)?.sizePercent ?? least) : 0,
      authorised: action !== "HOLD",
    };
  },
};
