import { z } from "zod";
import type { Agenda } from "../agenda.js";
import { type Analysis, currentAnalysisSchema, FORMAT } from "../analysis.js";
import { CouncilError } from "../errors.js";
import { areaOf, type Fact, type Gap } from "../facts.js";
import { lacksOf } from "../lacks.js";
import { RISK_SEATS } from "../reports.js";

const reasoned = z.looseObject({ reason: z.string() });

/** What an upgrade reads of format 1, which release 0.1.0 wrote. The rest is as in format 2. */
const formatOneSchema = z.looseObject({
  formatVersion: z.literal(1),
  facts: z.record(z.string(), z.looseObject({ label: z.string(), asOf: z.string() })),
  gaps: z.array(reasoned),
  validation: z.looseObject({ route: z.string() }),
  lineUp: z.looseObject({
    analysts: z.array(z.string()),
    debateRounds: z.int().min(0).max(100),
    sizingRounds: z.int().min(0).max(100),
    consultant: z.boolean(),
  }),
  turns: z.array(z.looseObject({ seat: z.string(), failure: z.string().optional() })),
  decision: z.looseObject({
    blockedBy: z.array(reasoned.extend({ id: z.string() })),
    overrides: z.array(reasoned),
  }),
});
type FormatOne = z.infer<typeof formatOneSchema>;

function agendaOf({ lineUp, validation }: FormatOne): Agenda {
  const rounds = (count: number, ...stages: string[][]): Agenda =>
    Array.from({ length: count }, (_, index) => stages.map((seats) => ({ seats, round: index + 1 }))).flat();
  const middle = [
    ...rounds(lineUp.debateRounds, ["bull"], ["bear"]),
    ...rounds(1, ["researchManager"], ...(lineUp.consultant ? [["consultant"]] : []), ["trader"]),
    ...rounds(lineUp.sizingRounds, [...RISK_SEATS]),
  ];
  return [
    ...rounds(1, lineUp.analysts),
    ...middle.map((stage) =>
      validation.route === "reject" ? { ...stage, skipped: "criticalFlag" as const } : stage,
    ),
    ...rounds(1, ["portfolioManager"]),
  ];
}

function qualifiersOf(id: string, { label, asOf }: Pick<Fact, "label" | "asOf">): Partial<Fact> {
  const caveat = areaOf(id) === "fundamentals" && label.split(", ").slice(1).join(", ");
  return caveat ? { caveat, ...(caveat.includes(asOf) && { dated: true }) } : {};
}

function withRemedy(gap: Pick<Gap, "reason">): Pick<Gap, "reason" | "remedy"> {
  const [, reason, remedy] =
    /^(.*\.) ([^.]* --(?:peers|board-lot|currency [A-Z]{3})\.)$/.exec(gap.reason.slice(0, 1000)) ?? [];
  return reason ? { ...gap, reason, remedy } : gap;
}

/** Format 1 says in sentences and seats' names what format 2 has fields for. No other code reads those back. */
function fromFormatOne(old: FormatOne): Analysis {
  const { facts, gaps, lineUp, turns, decision } = old;
  const roleOf = (seat: string): string =>
    lineUp.analysts.includes(seat) ? "analyst" : RISK_SEATS.some((name) => name === seat) ? "risk" : seat;
  const overrides = decision.overrides.map((override) => {
    const block = decision.blockedBy.find(({ reason }) => override.reason.includes(reason))?.id;
    const by = override.reason.startsWith("The reviewer ") ? "reviewer" : "policy";
    return { ...override, by, ...(block && { block }) };
  });
  const lacks = lacksOf({}, turns);
  return {
    ...old,
    formatVersion: 2,
    facts: Object.fromEntries(
      Object.entries(facts).map(([id, fact]) => [id, { ...fact, ...qualifiersOf(id, fact) }]),
    ),
    gaps: gaps.map(withRemedy),
    ...(lacks.length > 0 && { lacks }),
    agenda: agendaOf(old),
    turns: turns.map((turn) => ({ ...turn, role: roleOf(turn.seat) })),
    decision: { ...decision, overrides },
  } as unknown as Analysis;
}

/** @throws `STORE_TOO_NEW` for an analysis in a format that this release does not know. */
export function refuseLaterFormat({ formatVersion }: { formatVersion: number }): void {
  if (formatVersion > FORMAT) {
    throw new CouncilError(
      "STORE_TOO_NEW",
      `An analysis is in format ${Number(formatVersion)}, which needs a newer release. Upgrade stock-council.`,
    );
  }
}

/** An analysis of any release in today's format. It keeps its `hash`, which is that of the record as it was stored. */
export function upgrade(analysis: { formatVersion: number }): Analysis {
  refuseLaterFormat(analysis);
  return analysis.formatVersion === 1 ? fromFormatOne(analysis as FormatOne) : (analysis as Analysis);
}

/** Parses an analysis of this release or an earlier one, and gives it in today's format. */
export const analysisSchema = z.preprocess((value: Analysis, context) => {
  if (Number(value?.formatVersion) !== 1) return value;
  const { data, error } = formatOneSchema.safeParse(value);
  for (const { path, message } of error?.issues ?? []) context.addIssue({ code: "custom", path, message });
  return data ? fromFormatOne(data) : value;
}, currentAnalysisSchema);
