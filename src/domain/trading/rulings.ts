import { roundToLots } from "../account/ticks.js";
import type { Analysis } from "../analysis.js";
import type { Decision } from "../decision.js";
import type { Dossier } from "../dossier.js";
import type { Policy } from "../policy/policy.js";
import { type GuardRuling, sharesAllowed } from "../review.js";
import { reduced, withdrawn } from "./cut.js";

const DEEDS = {
  shrink: "reduced the order to less than one lot",
  veto: "vetoed the order",
  failed: "failed, so there is no order",
};

/** A guard's say on the order: it stands, shrinks to whole lots, or is withdrawn. It never grows. */
export function applyRuling(
  proposed: Decision,
  ruling: GuardRuling,
  dossier: Dossier,
  policy: Policy,
): Decision {
  const decision = { ...proposed, guards: [...(proposed.guards ?? []), ruling] };
  const allowed = sharesAllowed(ruling);
  if (ruling.verdict === "pass" || !decision.order || allowed >= decision.order.shares) return decision;
  const guard = `guard “${ruling.name}”`;
  const shares = roundToLots(allowed, dossier.instrument.boardLot);
  const deed = shares
    ? `reduced the order${shares < allowed ? ", and it is rounded down to whole lots" : ""}`
    : DEEDS[ruling.verdict];
  // An error's text is for the host, who finds it in `guards`, and not for a customer or a model.
  const said = ruling.verdict === "failed" ? "." : `: “${ruling.reason}”`;
  const cut = { by: "guard" as const, id: "guard", reason: `The ${guard} ${deed}${said}` };
  if (shares) return reduced(decision, { ...cut, shares }, dossier, policy);
  const remedy = `A pass from the ${guard} would restore the ${decision.action}.`;
  return withdrawn(decision, { ...cut, remedy }, dossier);
}

/** The analysis after the guards. No guard sees the twins' order, so that is left out. */
export function withRulings(analysis: Analysis, rulings: readonly GuardRuling[], policy: Policy): Analysis {
  const decision = rulings.reduce<Decision>(
    (before, ruling) => applyRuling(before, ruling, analysis, policy),
    {
      ...analysis.decision,
      guards: [],
    },
  );
  const { odds, ...rest } = analysis;
  return {
    ...rest,
    ...(odds && decision.order && { odds }),
    decision,
    twins: { ...analysis.twins, order: null },
  };
}
