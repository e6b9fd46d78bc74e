import type { PolicyInput } from "./policy.js";

/** Each row has the conservative, the balanced and the aggressive value. */
function profile(column: 0 | 1 | 2) {
  const of = <Value>(...row: [Value, Value, Value]): Value => row[column];
  return {
    sizing: {
      maxPosition: of(0.08, 0.15, 0.25),
      maxLossAtStop: of(0.01, 0.02, 0.03),
      maxTurnoverShare: of(0.02, 0.05, 0.1),
      maxSector: of(0.25, 0.35, 0.5),
      maxCountry: of(0.5, 0.6, 0.8),
      fullSizeVolatility: of(0.3, 0.4, 0.6),
      safe: of({ min: 0.01, max: 0.03 }, { min: 0.02, max: 0.05 }, { min: 0.04, max: 0.08 }),
      neutral: of({ min: 0.02, max: 0.05 }, { min: 0.04, max: 0.08 }, { min: 0.07, max: 0.14 }),
      risky: of({ min: 0.04, max: 0.08 }, { min: 0.08, max: 0.15 }, { min: 0.12, max: 0.25 }),
    },
    brakes: {
      maxOrder: of(0.1, 0.2, 0.3),
      maxCycle: of(0.25, 0.5, 0.75),
      maxDailyLoss: of(0.02, 0.04, 0.06),
      maxDrawdown: of(0.12, 0.2, 0.3),
      haltDrawdown: of(0.15, 0.25, 0.35),
      maxChase: of(0.1, 0.15, 0.25),
      minRewardToRisk: of(0.85, 0.75, 0.6),
    },
  } satisfies PolicyInput;
}

/**
 * Three appetites for risk, each a policy. They set the same fields, which bound a position's size and set a
 * book's brakes, and change nothing in how a company is judged. `balanced` is the default policy.
 *
 * @example
 * const council = createCouncil({ policy: RISK_PROFILES.conservative });
 */
export const RISK_PROFILES = { conservative: profile(0), balanced: profile(1), aggressive: profile(2) };

export type RiskProfile = keyof typeof RISK_PROFILES;
