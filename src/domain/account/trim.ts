import { formatPercent } from "../format.js";
import type { Mandate } from "../mandate.js";
import type { Policy } from "../policy/policy.js";
import { sum } from "../statistics.js";
import { type Stake, totalsBy } from "./exposure.js";
import { exact } from "./ticks.js";
import type { ValuedHolding } from "./valuation.js";

const capsIn = ({ sizing }: Policy) =>
  [
    ["symbol", sizing.maxPosition],
    ["sector", sizing.maxSector],
    ["country", sizing.maxCountry],
  ] as const;

const aboveCap = (name: string, part: number, max: number): string =>
  `${name} is ${formatPercent(part)} of capital, above its cap of ${formatPercent(max)}.`;

/** The caps that these holdings are above, a sentence each. */
export function capsPassed(stakes: readonly Stake[], capital: number, policy: Policy): string[] {
  return capsIn(policy).flatMap(([field, max]) =>
    [...totalsBy(field, stakes)].flatMap(([name, held]) =>
      capital > 0 && held > max * capital ? aboveCap(name, held / capital, max) : [],
    ),
  );
}

/** The height to which the largest values must be cut, to take `excess` off their sum. */
function levelFor(values: readonly number[], excess: number): number {
  const largest = values.toSorted((a, b) => b - a);
  return Math.max(0, ...largest.map((_, at) => (sum(largest.slice(0, at + 1)) - excess) / (at + 1)));
}

/**
 * The least to sell of each company, by symbol, so that none is above its cap, and then no sector or country is.
 * A sector's or a country's excess comes off its largest holdings. Only holdings that `canSell` are cut.
 */
export function trimsOf(
  positions: readonly ValuedHolding[],
  capital: number,
  policy: Policy,
  canSell: (position: ValuedHolding) => boolean,
): Map<string, NonNullable<Mandate["trim"]>> {
  const kept = positions.map((position) => ({ ...position, before: position.value, reason: "" }));
  for (const [field, max] of capsIn(policy)) {
    const before = totalsBy(field, positions);
    for (const [name, held] of totalsBy(field, kept)) {
      const members = kept.filter((one) => one[field] === name && canSell(one));
      const level = levelFor(
        members.map(({ value }) => value),
        held - max * capital,
      );
      for (const member of members.filter(({ value }) => value > level * (1 + 1e-9))) {
        member.value = level;
        member.reason ||= `It is trimmed because ${aboveCap(name, (before.get(name) ?? held) / capital, max)}`;
      }
    }
  }
  return new Map(
    kept.flatMap(({ symbol, shares, value, before, reason }) =>
      reason ? [[symbol, { shares: exact(shares * (1 - value / before)), reason }]] : [],
    ),
  );
}
