import { z } from "zod";
import type { LineUp } from "../domain/analysis.js";
import type { AgendaChanges, OwnSeat } from "../domain/contracts/seat.js";
import { CouncilError, messageOf, parseInput, refuseOption } from "../domain/errors.js";
import { type Report, type Role, reportSchemas } from "../domain/reports.js";
import { spaced } from "../domain/spelling.js";
import { plainText } from "../domain/text.js";
import { lastTurn } from "../nodes/debate.js";
import type { Seat, SeatInput } from "../nodes/seat.js";
import { LONGEST_PROMPT } from "../options/council.js";
import { type CouncilSeats, LAST_WORD, SEAT_NAMES, seatsOf, USUAL_SEATS } from "./agenda.js";
import { aFunction, seatNameSchema } from "./analysts.js";

/** A seat of the user's, under a usual seat's name when it replaces that. */
export interface NamedSeat extends OwnSeat {
  name: string;
  like: string;
}

/** What a usual seat reports. */
export type UsualReport = Parameters<NonNullable<OwnSeat["rules"]>>[0]["usual"];

const usualName = z.enum(SEAT_NAMES);
const ownSchema = z.strictObject({
  version: z.string().min(1).optional(),
  prompt: z.string().trim().min(1).max(LONGEST_PROMPT).optional(),
  rules: aFunction.optional(),
});
const changesSchema = z.object({
  agenda: z.strictObject({
    remove: z.array(usualName).optional(),
    replace: z
      .strictObject(Object.fromEntries(SEAT_NAMES.map((name) => [name, ownSchema.optional()])))
      .optional(),
    add: z
      .array(ownSchema.extend({ name: seatNameSchema, like: usualName }))
      .max(20)
      .optional(),
  }),
});

/** The `agenda` option, checked: the seats to remove, and the user's own. */
export function readChanges(agenda: AgendaChanges = {}): { removed: string[]; own: NamedSeat[] } {
  parseInput(changesSchema, { agenda }, "option");
  const { remove = [], replace = {}, add = [] } = agenda;
  const replacing = Object.entries(replace).flatMap(([name, seat]) =>
    seat ? { ...seat, name, like: name } : [],
  );
  const both = remove.find((name) => replace[name]);
  if (both) refuseOption(`The agenda both removes and replaces the ${both} seat.`);
  return {
    removed: SEAT_NAMES.filter((name) => remove.some((one) => one === name)),
    own: [...replacing, ...add] as NamedSeat[],
  };
}

/** The user's code works on copies, and its report is held to its role's form. */
function reportBy({ name, rules }: NamedSeat, like: Seat, input: SeatInput): Report {
  const usual = like.rules(input);
  if (!rules) return usual;
  const { dossier, turns, round } = input;
  const schema: z.ZodType<Report> = like.role === "analyst" ? like.reply(input) : reportSchemas[like.role];
  try {
    const changed = rules(
      structuredClone({ facts: dossier.facts, turns, round, usual: usual as UsualReport }),
    );
    if (changed instanceof Promise) {
      changed.catch(() => undefined);
      throw new Error("They must give a report, not a promise of one.");
    }
    return parseInput(schema, { ...usual, ...changed }, "report");
  } catch (error) {
    const cause = plainText(messageOf(error), 300);
    throw new CouncilError("SEAT_FAILED", `The rules of your ${spaced(name)} seat failed. ${cause}`);
  }
}

function seatOf(own: NamedSeat, like: Seat): Seat {
  const follows = own.name !== like.name && LAST_WORD.includes(like.role);
  return {
    ...like,
    name: own.name,
    like: like.name,
    prompt: own.prompt,
    hears: follows ? [...like.hears, like.role] : like.hears,
    show(brief, input) {
      like.show(brief, input);
      if (follows) brief.turn(lastTurn(input.turns, like.role));
    },
    rules: (input) => reportBy(own, like, input),
  };
}

/** Who sits in each usual seat's place, and beside it. */
export function changesOf(removed: readonly string[], own: readonly NamedSeat[]): CouncilSeats["changes"] {
  const seats = own.flatMap((one) =>
    USUAL_SEATS.filter(({ name }) => name === one.like).map((like) => seatOf(one, like)),
  );
  return { removed, seats };
}

/** The part of a line-up that tells this council from the usual one. */
export function recordOf(removed: string[], own: readonly NamedSeat[]): Pick<LineUp, "removed" | "own"> {
  const seats = own.map(({ name, like, version, rules }) => ({
    name,
    like,
    rules: Boolean(rules),
    ...(version && { version }),
  }));
  return { ...(removed.length > 0 && { removed }), ...(own.length > 0 && { own: seats }) };
}

const NEEDED: Partial<Record<Role, string>> = {
  analyst: "an analyst, nobody reads the facts",
  trader: "a trader, no order has an entry or a stop",
  portfolioManager: "a portfolio manager, nobody proposes an action",
};

/** Throws `BAD_OPTION` for a council that could reach no decision, or whose seats could not be told apart. */
export function checkMembers(members: CouncilSeats): void {
  const seats = seatsOf(members);
  for (const [role, why] of Object.entries(NEEDED)) {
    if (!seats.some((seat) => seat.role === role))
      refuseOption(`This council cannot decide: without ${why}. Keep that seat, or replace it.`);
  }
  const twice = seats.find(({ name }, index) => seats.findIndex((seat) => seat.name === name) < index);
  if (twice) refuseOption(`Two seats are named "${twice.name}". Rename one.`);
  if (!members.lineUp.consultant && members.changes?.seats.some(({ name }) => name === "consultant"))
    refuseOption("The agenda replaces the consultant, who does not sit. Set consultant: true.");
}
