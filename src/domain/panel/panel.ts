import { z } from "zod";
import { checkSchema } from "../checks.js";
import type { SchoolsPolicy } from "../policy/schools.js";
import { claimSchema, gradeSchema, type Signal, signalSchema } from "../reports.js";
import { mean, sum, toFourPlaces } from "../statistics.js";
import { consensusOf } from "./consensus.js";

const testResultSchema = checkSchema
  .pick({ id: true, status: true, value: true, threshold: true, detail: true, evidence: true })
  .extend({ must: z.boolean().optional(), styled: z.boolean().optional() });
/** One test as it came out. Its `id` is its fact's. */
export type TestResult = z.infer<typeof testResultSchema>;

/** One member's part in its school's stance, which code makes of a turn's report and the member's tests. */
export const ballotSchema = z.object({
  school: z.string(),
  name: z.string(),
  /** `none` when it abstains. */
  signal: signalSchema,
  /** The share of its known tests that agree with the signal. */
  conviction: z.number(),
  weight: z.number(),
});
export type Ballot = z.infer<typeof ballotSchema>;

/** What an analysis has of its schools. With none, it has none of these fields. */
export const panelFieldsSchema = z.object({
  schools: z.array(
    z.object({
      name: z.string(),
      /** `none` when every member abstains. */
      stance: signalSchema,
      /** From −1 to 1: its members' signals, by conviction and weight. */
      lean: z.number().nullable(),
      /** The stance that its members' tests alone give. */
      twin: signalSchema,
      members: z.array(
        ballotSchema.omit({ school: true }).extend({
          title: z.string(),
          philosophy: z.string(),
          /** Where its tests were published. With none they are in its style, as is a test that is `styled`. */
          source: z.string().optional(),
          /** The signal that its tests alone give. */
          twin: signalSchema,
          /** With that signal in place of the model's, its school's stance would be another. */
          decisive: z.boolean(),
          abstains: z.string().optional(),
          /** A model's reason for the signal. */
          reason: claimSchema.optional(),
          tests: z.array(testResultSchema),
        }),
      ),
    }),
  ),
  /** The schools' mean lean from −1 to 1, and the entropy of their stances from 0 to 1. */
  panel: z.object({ tilt: z.number().nullable(), disagreement: z.number().nullable() }),
  /** The root of the split, when schools oppose each other. */
  moderator: claimSchema.nullable(),
  /** The warning, when they strongly agree: `against` is their stance, and `risk` that of its being wrong. */
  contrarian: claimSchema.extend({ against: signalSchema, risk: gradeSchema }).nullable(),
});
export type PanelFields = z.infer<typeof panelFieldsSchema>;

/** `opposed` calls the moderator, and `agreed` the contrarian. */
export const moodSchema = z.enum(["opposed", "agreed"]);

export interface Panel extends Readonly<PanelFields["panel"]> {
  schools: { name: string; stance: Signal; lean: number | null; ballots: Ballot[] }[];
  mood?: z.infer<typeof moodSchema>;
}

const DIRECTIONS = { bullish: 1, neutral: 0, bearish: -1, none: 0 } as const;

export function stanceOf(
  ballots: readonly Ballot[],
  { minLean }: SchoolsPolicy,
): { stance: Signal; lean: number | null } {
  if (ballots.every(({ signal }) => signal === "none")) return { stance: "none", lean: null };
  const total = sum(ballots.map(({ conviction, weight }) => conviction * weight));
  const net = sum(ballots.map(({ signal, conviction, weight }) => DIRECTIONS[signal] * conviction * weight));
  const lean = total ? toFourPlaces(net / total) : 0;
  return { stance: lean >= minLean ? "bullish" : lean <= -minLean ? "bearish" : "neutral", lean };
}

/** The schools' stances, and what they come to together, from the ballots that these turns cast. */
export function panelOf(turns: readonly { ballots?: Ballot[] }[], policy: SchoolsPolicy): Panel {
  const all = turns.flatMap(({ ballots = [] }) => ballots);
  const schools = [...new Set(all.map(({ school }) => school))].map((name) => {
    const ballots = all.filter(({ school }) => school === name);
    return { name, ...stanceOf(ballots, policy), ballots };
  });
  const leans = schools.flatMap(({ lean }) => lean ?? []);
  const count = (side: Signal): number => schools.filter(({ stance }) => stance === side).length;
  const [up, down] = [count("bullish"), count("bearish")];
  const agreed = up + down >= Math.max(2, leans.length * policy.minAgreement);
  const tilt = mean(leans);
  return {
    schools,
    tilt: tilt === undefined ? null : toFourPlaces(tilt),
    disagreement: consensusOf(Object.fromEntries(schools.map(({ name, stance }) => [name, stance])))
      .disagreement,
    mood: up && down ? "opposed" : agreed ? "agreed" : undefined,
  };
}

/** The side that the schools take, where none is on the other. */
export const panelSideOf = ({ schools }: Pick<Panel, "schools">): "bullish" | "bearish" =>
  schools.some(({ stance }) => stance === "bullish") ? "bullish" : "bearish";
