import { gradeSchema, type Reports } from "../domain/reports.js";
import { sum } from "../domain/statistics.js";

type Vote = Pick<Reports["portfolioManager"], "action" | "conviction" | "sizePercent">;

/** A step of conviction counts as much as five points of size. */
function distance(a: Vote, b: Vote): number {
  const steps = gradeSchema.options.indexOf(a.conviction) - gradeSchema.options.indexOf(b.conviction);
  return Math.abs(steps) + Math.abs(a.sizePercent - b.sizePercent) / 5;
}

/**
 * The most typical of the answers that share the most common action, provided that they are more than half
 * of those asked for. It is always one real answer, so its rationale is the one that led to its size.
 */
export function tally<Answer extends Vote>(
  answers: readonly Answer[],
  asked: number,
): { agreed: number; medoid?: Answer } {
  const [camp = []] = answers
    .map(({ action }) => answers.filter((answer) => answer.action === action))
    .sort((a, b) => b.length - a.length);
  if (camp.length * 2 <= asked) return { agreed: camp.length };
  const remoteness = (answer: Answer): number => sum(camp.map((other) => distance(answer, other)));
  // Between equally typical answers, the smaller size is the cheaper one to be wrong about.
  const [medoid] = camp.toSorted((a, b) => remoteness(a) - remoteness(b) || a.sizePercent - b.sizePercent);
  return { agreed: camp.length, medoid };
}
