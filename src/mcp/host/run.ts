import { isDeepStrictEqual } from "node:util";
import { due, type Slot, slotsOf } from "../../domain/agenda.js";
import type { Analysis } from "../../domain/analysis.js";
import type { Store } from "../../domain/contracts/store.js";
import { CouncilError, refuseOption } from "../../domain/errors.js";
import { listOf, plainText } from "../../domain/text.js";
import type { Turn } from "../../domain/turns.js";
import { newId } from "../../graph/conclude.js";
import type { RunContext } from "../../graph/context.js";
import { decideNode } from "../../graph/decide-node.js";
import { gatherNode } from "../../graph/gather-node.js";
import { ORDER_LIFE_MS } from "../../graph/review.js";
import { type GraphState, HOOKS, type State, turnKey } from "../../graph/state.js";
import { modelsFor, prepareTurn, questionFor, type TurnRecord, takeTurn } from "../../graph/turn.js";
import { type JsonSchema, wireSchema } from "../../models/schema.js";
import type { RunOptions } from "../../options/run.js";
import { loadRun, noteKey, type SavedRun, saveRun } from "./saved-runs.js";
import { councilHash, withHost } from "./seating.js";

/** A seat may try any number of times, and the record keeps this many of its refused replies. */
const REFUSALS_KEPT = 3;

/** The seats that are due, or the analysis once none is. */
export type HostedProgress =
  { seats: { seat: string; prompt: string; schema: JsonSchema }[] } | { analysis: Analysis };

/** A later round has its own name, so that an answer which is sent twice cannot count for it. */
const nameOf = (slot: Slot): string => (slot.round > 1 ? turnKey(slot) : slot.seat);

/**
 * A run whose seats the host's model takes, through the graph's own first and last steps and turns. Each turn is a
 * note that only one writer can claim, so any server on the store may take any step, at any time.
 */
export class HostedRun {
  private readonly context: RunContext;
  private readonly records: Record<string, TurnRecord> = {};

  private constructor(
    private readonly council: RunContext,
    private readonly store: Store,
    private readonly saved: SavedRun,
    private readonly signal: AbortSignal,
  ) {
    this.context = withHost(council, saved.model);
  }

  static async begin(
    council: RunContext,
    store: Store,
    { model, ...question }: { ticker: string; options: RunOptions; model: string },
    signal: AbortSignal,
  ): Promise<HostedRun> {
    const context = withHost(council, model);
    const { run } = await gatherNode(context)(question as GraphState, { signal });
    const saved = { id: newId(), model, councilHash: councilHash(context), run };
    await saveRun(store, saved);
    return new HostedRun(council, store, saved, signal);
  }

  static async resume(
    council: RunContext,
    store: Store,
    id: string,
    signal: AbortSignal,
  ): Promise<HostedRun> {
    const run = new HostedRun(council, store, await loadRun(store, id), signal);
    if (run.saved.councilHash === councilHash(run.context)) return run;
    refuseOption(
      "This run was begun by another release, or with other seats, prompts or rounds. Start the server with those, or convene again.",
    );
  }

  get id(): string {
    return this.saved.id;
  }

  /** Where the run stands. With `byTwins`, they take every seat that is left. */
  async progress({ byTwins = false } = {}): Promise<HostedProgress> {
    const waiting = await this.walk(byTwins);
    if (!waiting.length) return { analysis: await this.decide() };
    this.refuseIfOld();
    const seats = waiting.map((slot) => {
      const { seat, input } = this.prepare(slot);
      const { system, user, schema } = questionFor(seat, input, this.context).question;
      return { seat: nameOf(slot), prompt: `${system}\n\n${user}`, schema: wireSchema(schema) };
    });
    return { seats };
  }

  /** Audits a reply and makes it the seat's turn. The same reply again changes nothing. */
  async answer(name: string, reply: object): Promise<void> {
    const waiting = await this.walk(false);
    const slot = slotsOf(this.saved.run.agenda).find((one) => nameOf(one) === name);
    const text = JSON.stringify(reply);
    if (slot && waiting.some((one) => nameOf(one) === name)) await this.hear(slot, text);
    const taken = slot && this.records[turnKey(slot)];
    if (isDeepStrictEqual(JSON.parse(taken?.replies[0]?.texts.at(-1) ?? "null"), JSON.parse(text))) return;
    const others = waiting.map(nameOf).filter((one) => one !== name);
    const cause = taken ? "has had its turn, which stands" : slot ? "is not due yet" : "is not in this run";
    const next = others.length ? `Due now: ${listOf(others)}.` : "The seats tool says where the run stands.";
    refuseOption(`The seat "${plainText(name, 60)}" ${cause}. ${next}`);
  }

  private async hear(slot: Slot, text: string): Promise<void> {
    this.refuseIfOld();
    const { notes } = this.store;
    const { seat, input } = this.prepare(slot);
    const key = (index: number): string => noteKey(this.saved, `${turnKey(slot)}:${index}`);
    const keys = Array.from({ length: REFUSALS_KEPT }, (_, index) => key(index));
    const verdict = questionFor(seat, input, this.context).question.accept(JSON.parse(text));
    if ("problem" in verdict) {
      for (const one of keys) if ((await notes.claim(one, text)) || (await notes.get(one)) === text) break;
      const reason = [verdict.problem, verdict.advice].filter(Boolean).join(" ");
      throw new CouncilError("BAD_REPLY", `${reason} The seat is still due: answer again, in full.`);
    }
    const refused = (await Promise.all(keys.map((one) => notes.get(one)))).flatMap((one) => one ?? []);
    await this.take(slot, withHost(this.council, this.saved.model, { texts: [...refused, text] }));
  }

  /** Reads the turns so far, and lets the twins take theirs. Gives the slots that wait for the host. */
  private async walk(byTwins: boolean): Promise<Slot[]> {
    for (;;) {
      const slots = due(this.saved.run.agenda, this.turns);
      const waiting: Slot[] = [];
      for (const slot of slots) {
        if (await this.read(slot)) continue;
        const { seat, input } = this.prepare(slot);
        if (!byTwins && modelsFor(seat, input, this.context)) waiting.push(slot);
        else await this.take(slot, { ...this.context, models: undefined });
      }
      if (waiting.length || !slots.length) return waiting;
    }
  }

  /** Whichever turn reaches the store first is the slot's. */
  private async take(slot: Slot, seating: RunContext): Promise<void> {
    const { seat, input } = this.prepare(slot);
    const record = await takeTurn(seat, input, seating, { fresh: false, config: {} });
    await this.store.notes.claim(noteKey(this.saved, turnKey(slot)), JSON.stringify(record));
    await this.read(slot);
  }

  private async read(slot: Slot): Promise<boolean> {
    const note = await this.store.notes.get(noteKey(this.saved, turnKey(slot)));
    if (note) this.records[turnKey(slot)] = JSON.parse(note);
    return Boolean(note);
  }

  /** A store keeps one record for an id, so servers that decide at the same time give the same one. */
  private async decide(): Promise<Analysis> {
    const { id, model, run } = this.saved;
    const stored = async () => (await this.store.get(id))?.analysis;
    const earlier = await stored();
    if (earlier) return earlier;
    // A seat that the host left to its twin is named as the twin's.
    const sits = (name: string): boolean =>
      this.turns.some(({ seat, by }) => seat === name && by === "model") ||
      !this.turns.some((turn) => turn.seat === name && this.wasOffered(turn));
    const config = { signal: this.signal, configurable: { [HOOKS]: { id } } };
    const state = { run, turns: this.records } as State;
    const { analysis } = await decideNode(withHost(this.council, model, { sits }))(state, config);
    return (await stored()) ?? (analysis as Analysis);
  }

  private refuseIfOld(): void {
    if (Date.now() <= this.saved.run.startedAt + ORDER_LIFE_MS) return;
    throw new CouncilError(
      "EXPIRED",
      "This run began more than a day ago, so its prices are old. Convene again.",
    );
  }

  private wasOffered(slot: Slot): boolean {
    const { seat, input } = this.prepare(slot);
    return Boolean(modelsFor(seat, input, this.context));
  }

  /** In the agenda's order, whatever that of their arrival. */
  private get turns(): Turn[] {
    return slotsOf(this.saved.run.agenda).flatMap((slot) => this.records[turnKey(slot)]?.turn ?? []);
  }

  private prepare(slot: Slot) {
    return prepareTurn(this.context, this.saved.run, this.turns, slot);
  }
}
