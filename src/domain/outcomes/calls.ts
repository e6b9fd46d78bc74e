import type { Analysis } from "../analysis.js";
import type { Decision } from "../decision.js";
import { memberId, schoolId } from "../panel/member.js";
import type { Ballot } from "../panel/panel.js";
import { type Action, actionSchema, type Grade, type Signal } from "../reports.js";
import type { Turn } from "../turns.js";

/** What someone said of where a price would go. */
export interface Call {
  /** Null for no view, and for an advocate, whose side is fixed. */
  action: Action | null;
  conviction: Grade | null;
  /** Higher is more bullish. Only its order among one caller's calls is used. Null for no view. */
  strength: number | null;
}

/** Every call of one analysis. */
export interface Calls {
  /** Absent when the run was degraded: that decision is partly the twins'. */
  council?: Call;
  twins: Call;
  seats: Record<string, Call>;
  seatTwins: Record<string, Call>;
  /** For each school and member that a model judged: whether that changed the school's stance. */
  changedStance?: Record<string, boolean>;
}

const ACTIONS = { bullish: "BUY", neutral: "HOLD", bearish: "SELL", none: null } as const;
const DIRECTIONS = { BUY: 1, HOLD: 0, SELL: -1 } as const;
const STEPS = { low: 1, medium: 2, high: 3 } as const;

export function callOf(action: Action | null, conviction: Grade | null = null): Call {
  return { action, conviction, strength: action && DIRECTIONS[action] * STEPS[conviction ?? "low"] };
}

/** The council's own action. A person's or a guard's veto is no forecast of the council's, nor is a sale that code forced. */
export function proposedAction({ action, overrides, exit, trimmed }: Decision): Action {
  const veto = overrides.find((one) => one.field === "action" && (exit || trimmed || one.by !== "policy"));
  return actionSchema.safeParse(veto?.from).data ?? action;
}

const signalled = (signal: Signal): Call => callOf(ACTIONS[signal]);

/** The consultant, the trader and the risk seats forecast nothing, and have no call. */
function callIn({ role, report }: Turn, { contrarian }: Analysis): Call | undefined {
  if (role === "moderator") return signalled(report.favours);
  if (role === "contrarian") return callOf(contrarian?.against === "bullish" ? "SELL" : "BUY", report.risk);
  if (role === "analyst") return signalled(report.signal);
  if (role === "researchManager") return callOf(report.recommendation, report.confidence);
  if (role === "portfolioManager") return callOf(report.action, report.conviction);
  if (role === "bull" || role === "bear")
    return { action: null, conviction: null, strength: report.targetPercent };
  return undefined;
}

/** A school's or a member's. It is `decisive` when it changed the school's stance. */
type View = { signal: Signal; twin: Signal; decisive: boolean };

/** The schools' stances and their members' signals, on the same terms as a seat's. */
function panelCalls({ schools = [], turns, lineUp }: Analysis): Required<Omit<Calls, "council" | "twins">> {
  const calls = { seats: {}, seatTwins: {}, changedStance: {} } as ReturnType<typeof panelCalls>;
  function add(id: string, behind: (ballot: Ballot) => boolean, { signal, twin, decisive }: View): void {
    const own = turns.filter(({ ballots }) => ballots?.some(behind));
    calls.seatTwins[id] = signalled(twin);
    if (own.some(({ failure }) => failure !== undefined)) return;
    const byModel = own.some(({ by }) => by === "model");
    const wasHeard = byModel || own.some(({ seat }) => lineUp.models[seat] === "rules");
    calls.seats[id] = signalled(wasHeard ? signal : "none");
    if (byModel && signal !== "none") calls.changedStance[id] = decisive;
  }
  for (const { name, stance, twin, members } of schools) {
    add(schoolId(name), ({ school }) => school === name, { signal: stance, twin, decisive: stance !== twin });
    for (const one of members) add(memberId(one.name), (ballot) => ballot.name === one.name, one);
  }
  return calls;
}

/** The calls in an analysis. A seat's is its last, and a twin's answer is never put down to the seat's model. */
export function callsOf(analysis: Analysis): Calls {
  const { status, decision, turns, twins, lineUp } = analysis;
  const panel = panelCalls(analysis);
  const lastTurns = new Map(turns.map((turn) => [turn.seat, turn]));
  const seats = [...lastTurns].flatMap(([seat, turn]) => {
    const call = callIn(turn, analysis);
    if (!call || turn.failure !== undefined) return [];
    // A model is not asked when its seat has no data.
    return [[seat, turn.by === "model" || lineUp.models[seat] === "rules" ? call : callOf(null)]];
  });
  const lastAs = (role: Turn["role"]): string => turns.findLast((turn) => turn.role === role)?.seat ?? role;
  return {
    council:
      status === "complete" && turns.every(({ failure }) => failure === undefined)
        ? callOf(proposedAction(decision), decision.conviction)
        : undefined,
    twins: callOf(decision.exit || decision.trimmed ? twins.proposal : twins.action, twins.conviction),
    ...(lineUp.panel && { changedStance: panel.changedStance }),
    seats: { ...Object.fromEntries(seats), ...panel.seats },
    seatTwins: {
      ...panel.seatTwins,
      ...Object.fromEntries(Object.entries(twins.signals).map(([seat, signal]) => [seat, signalled(signal)])),
      ...(twins.recommendation && { [lastAs("researchManager")]: callOf(twins.recommendation) }),
      [lastAs("portfolioManager")]: callOf(twins.proposal),
    },
  };
}
