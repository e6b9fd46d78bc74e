import { isDeepStrictEqual } from "node:util";
import { asRun, due, type Slot } from "../domain/agenda.js";
import type { Analysis } from "../domain/analysis.js";
import type { Analyst } from "../domain/contracts/analyst.js";
import type { ModelAnswer, ModelCall, Models } from "../domain/contracts/models.js";
import { deriveDossier } from "../domain/derive.js";
import type { Dossier } from "../domain/dossier.js";
import { areaOf, mergeFindings } from "../domain/facts.js";
import { mandateSchema } from "../domain/mandate.js";
import { chartOf } from "../domain/market/chart.js";
import type { AnalysisRecord } from "../domain/record/record.js";
import type { AnalystReport } from "../domain/reports.js";
import { withRulings } from "../domain/trading/rulings.js";
import { SELF_REPORTED, type Turn, totalUsage } from "../domain/turns.js";
import { agendaFor, FIRST_ANALYSTS } from "../graph/agenda.js";
import { conclude } from "../graph/conclude.js";
import type { Seating } from "../graph/context.js";
import { analystFindings, withFindings, withSchoolFacts } from "../graph/gather.js";
import { changesOf, type NamedSeat, type UsualReport } from "../graph/own-seats.js";
import { prepareTurn, takeTurn } from "../graph/turn.js";
import { parseReply } from "../models/reply.js";
import { ADDED_ANALYSTS } from "../nodes/analysts/index.js";
import { seatOf } from "../nodes/analysts/seat.js";
import { createPrompts } from "../nodes/prompts.js";

/** Models that give a record's own replies, to be audited again. */
function recordedModels({ analysis, replies }: AnalysisRecord): Models {
  return {
    nameFor(seat, round) {
      const name = analysis.lineUp.models[seat];
      // A host may leave a seat's later rounds to its twin.
      const left =
        name?.startsWith(SELF_REPORTED) && !replies.some((one) => one.seat === seat && one.round === round);
      return name === "rules" || left ? undefined : name;
    },
    async ask<Value>({ seat, round, vote, accept }: ModelCall<Value>): Promise<ModelAnswer<Value>> {
      const reply = replies.find((one) => one.seat === seat && one.round === round && one.vote === vote);
      const turn = analysis.turns.find((one) => one.seat === seat && one.round === round);
      const texts = reply?.texts ?? [];
      const verdicts = texts.map((text) => accept(parseReply(text)));
      const rest = {
        replies: texts,
        struck: verdicts.flatMap((verdict) => ("problem" in verdict && verdict.struck) || []),
        model: turn?.model ?? "",
        usage: totalUsage([]),
        cached: true,
      };
      const last = reply?.accepted ? verdicts.at(-1) : undefined;
      if (!last) return { ...rest, failure: turn?.failure ?? "The record has no reply." };
      return "value" in last ? { ...rest, value: last.value } : { ...rest, failure: last.problem };
    },
  };
}

/** The package's prompts, but for those that the record keeps. */
function recordedPrompts({ analysis, replies }: AnalysisRecord): Seating["promptOf"] {
  const builtIn = createPrompts({}, analysis.lineUp.language);
  return (seat) => {
    const text = replies.find((reply) => reply.seat === seat.name)?.system;
    return text === undefined ? builtIn(seat) : { version: "custom", text };
  };
}

/** A user's own analyst is code that a record does not hold, so its twin's answer is taken as recorded. */
function recordedAnalyst(name: string, { turns, twins }: Analysis): Analyst {
  const turn = turns.find((one) => one.seat === name && one.by === "rules");
  const report = (turn?.report ?? { findings: [], signal: twins.signals[name] ?? "none" }) as AnalystReport;
  return { name, facts: () => ({}), rules: () => report };
}

/** So it is with the twins of a user's own seats. */
function recordedSeats({ lineUp, turns }: Analysis): NamedSeat[] {
  return (lineUp.own ?? []).map(({ name, like, rules }) => {
    const said = turns.filter(({ seat, by }) => seat === name && by === "rules");
    const recorded: NamedSeat["rules"] = ({ round }) =>
      (said.find((turn) => turn.round === round)?.report ?? {}) as Partial<UsualReport>;
    return { name, like, ...(rules && { rules: recorded }) };
  });
}

/** One step of a run: what the record holds, and how to compute that again from what it holds of the earlier steps. */
export interface RecordedStep {
  step: "facts" | "agenda" | "turn" | "decision" | "twins";
  /** Whose turn it is. */
  turn?: Slot;
  recorded: object;
  again(): Promise<object> | object;
}

/** What only some runs conclude, beside their decision. */
const EXTRAS = ["schools", "panel", "moderator", "contrarian", "book"] as const;

/** What follows from a reply. Times, costs and the wording of prompts do not. */
function saidIn({ seat, role, round, by, report, ballots, struck, failure }: Turn): object {
  return { seat, role, round, by, report, ballots, struck, failed: failure !== undefined };
}

/** The steps of a record's run, in order. None needs a network. */
export function stepsOf(record: AnalysisRecord): RecordedStep[] {
  const { analysis, snapshot, supplied, review } = record;
  const { formatVersion, engineVersion, hash, usage, id, createdAt, ms, ...result } = analysis;
  const { lineUp, agenda, turns, status, lacks, decision, odds, twins, chart, ...rest } = result;
  const { schools, panel, moderator, contrarian, book, ...known } = rest;
  const areTheAccounts = !snapshot.lacks && isDeepStrictEqual(lacks, known.account.lacks);
  const ofData = areTheAccounts ? [] : lacks?.filter(({ kind }) => kind !== "model");
  const dossier: Dossier = { ...known, ...(ofData?.length && { lacks: ofData }) };
  const subject = { snapshot, mandate: mandateSchema.parse(record.mandate), dossier, agenda };
  const builtIn = ADDED_ANALYSTS.filter(({ name }) => lineUp.analysts.includes(name));
  const own = recordedSeats(analysis);
  const usual = new Set(lineUp.analysts.map((name) => own.find((seat) => seat.name === name)?.like ?? name));
  // What a user's twin would have said in a model's place, or after one, is not in the record.
  const twinsKnown = !own.some(({ rules }) => rules) || turns.every(({ by }) => by === "rules");
  const seating: Seating = {
    lineUp,
    changes: changesOf(lineUp.removed ?? [], own),
    analysts: [...usual].map(
      (name) =>
        FIRST_ANALYSTS.find((seat) => seat.name === name) ??
        seatOf(builtIn.find((one) => one.name === name) ?? recordedAnalyst(name, analysis)),
    ),
    models: recordedModels(record),
    promptOf: recordedPrompts(record),
    strict: false,
  };

  async function factsAgain(): Promise<object> {
    const derived = deriveDossier(snapshot, subject.mandate);
    const given = { snapshot, facts: derived.facts };
    const findings = await Promise.all(builtIn.map((one) => analystFindings(one, given)));
    const { facts } = mergeFindings(...findings);
    const added = { facts: { ...supplied.facts, ...facts }, gaps: supplied.gaps };
    const ofAnalysts = Object.entries(added.facts).filter(([fact]) => lineUp.analysts.includes(areaOf(fact)));
    const judged = ofAnalysts.length
      ? deriveDossier(snapshot, subject.mandate, Object.fromEntries(ofAnalysts))
      : derived;
    return { ...withFindings(withSchoolFacts(lineUp, subject, judged), added), chart: chartOf(snapshot) };
  }

  // One place more than there are turns, at which nobody may still be due.
  const turnSteps = [...turns, undefined].map((turn, index): RecordedStep => {
    const earlier = turns.slice(0, index);
    const [slot] = due(agenda, earlier);
    return {
      step: "turn",
      turn: slot ?? (turn && { seat: turn.seat, round: turn.round }),
      recorded: { turns: { [index]: turn && saidIn(turn) } },
      async again() {
        if (!slot) return { turns: {} };
        const { seat, input } = prepareTurn(seating, subject, earlier, slot);
        const taken = await takeTurn(seat, input, seating, { fresh: false, config: {} });
        return { turns: { [index]: saidIn(taken.turn) } };
      },
    };
  });

  let conclusion: Promise<Analysis> | undefined;
  const concluded = (...fields: (keyof Analysis)[]): Pick<RecordedStep, "recorded" | "again"> => {
    const partOf = (one: Analysis) => Object.fromEntries(fields.map((field) => [field, one[field]]));
    return {
      recorded: partOf(analysis),
      again() {
        conclusion ??= conclude(seating, subject, turns, { id, createdAt, ms, review }).then((proposed) =>
          decision.guards ? withRulings(proposed, decision.guards, subject.mandate.policy) : proposed,
        );
        return conclusion.then(partOf);
      },
    };
  };
  return [
    { step: "facts", recorded: { ...dossier, chart }, again: factsAgain },
    {
      step: "agenda",
      recorded: { agenda },
      again: () => ({ agenda: asRun(agendaFor(seating, dossier, subject.mandate), turns) }),
    },
    ...turnSteps,
    { step: "decision", ...concluded("decision", "odds", "status", "lacks", ...EXTRAS) },
    ...(twinsKnown ? [{ step: "twins" as const, ...concluded("twins") }] : []),
  ];
}
