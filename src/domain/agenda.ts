import { z } from "zod";
import { type Ballot, moodSchema, panelOf } from "./panel/panel.js";
import { schoolsPolicy } from "./policy/schools.js";

/** Why seats are not asked: `criticalFlag` ends the debate, and with `noPurchase` there is no order to plan or size. */
export const skipSchema = z.enum(["criticalFlag", "noPurchase"]);
export type Skip = z.infer<typeof skipSchema>;

/** Seats that speak at the same time, and so do not hear each other. */
const stageSchema = z.object({
  seats: z.array(z.string()),
  round: z.number(),
  skipped: skipSchema.optional(),
  /** Those of its seats that sit only if the schools turn out in a certain mood, by these thresholds. */
  onCall: z.object({ seats: z.record(z.string(), moodSchema), policy: schoolsPolicy.unwrap() }).optional(),
});
type Stage = z.infer<typeof stageSchema>;

/** The stages of one run, in order. */
export const agendaSchema = z.array(stageSchema);
export type Agenda = readonly Stage[];

/** One seat's place on an agenda. */
export interface Slot {
  seat: string;
  round: number;
}

const slotsIn = ({ seats, round, skipped }: Stage): Slot[] =>
  skipped ? [] : seats.map((seat) => ({ seat, round }));

/** Every turn that an agenda may call for, in order. */
export function slotsOf(agenda: Agenda): Slot[] {
  return agenda.flatMap(slotsIn);
}

/** As much of a turn as the agenda reads. */
type Taken = Slot & { ballots?: Ballot[] };

/** The agenda as it is run after these turns: without the seats on call that the schools did not call. */
export function asRun(agenda: Agenda, turns: readonly Taken[]): Stage[] {
  return agenda.map(({ onCall, ...stage }) => {
    if (!onCall) return stage;
    const { mood } = panelOf(turns, onCall.policy);
    return { ...stage, seats: stage.seats.filter((seat) => (onCall.seats[seat] ?? mood) === mood) };
  });
}

/** Who speaks next: the seats of the first unfinished stage that have not spoken in it. Nobody, at the end. */
export function due(agenda: Agenda, turns: readonly Taken[]): Slot[] {
  for (const stage of asRun(agenda, turns)) {
    const waiting = slotsIn(stage).filter(
      ({ seat, round }) => !turns.some((turn) => turn.seat === seat && turn.round === round),
    );
    if (waiting.length) return waiting;
  }
  return [];
}

const stageOf = (agenda: Agenda, { seat, round }: Slot): number =>
  agenda.findIndex((stage) => stage.round === round && stage.seats.includes(seat));

/** The turns of the stages that come before a slot's own. */
export function slotsBefore(agenda: Agenda, slot: Slot): Slot[] {
  return slotsOf(agenda.slice(0, stageOf(agenda, slot)));
}

/** The turns that the next stage after a slot's own may call for; with no slot, the first stage. */
export function slotsAfter(agenda: Agenda, slot?: Slot): Slot[] {
  const later = agenda.slice(slot ? stageOf(agenda, slot) + 1 : 0);
  return later.map(slotsIn).find((slots) => slots.length) ?? [];
}

/** Why the agenda skips the stages that it does, if it skips any. */
export function skipOf(agenda: Agenda): Skip | undefined {
  return agenda.find(({ skipped }) => skipped)?.skipped;
}
