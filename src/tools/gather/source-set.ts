import { setMaxListeners } from "node:events";
import type { Part, Parts, Query, Source } from "../../domain/contracts/source.js";
import { messageOf } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import { unlessAborted } from "../../domain/waiting.js";
import { HttpFailure, redact } from "../../http/failure.js";
import { BATCH_MS, type HttpLayer, type HttpScope } from "../http.js";
import { Memo } from "../memo.js";
import { cleanPart } from "./clean.js";

/** Under five seconds, with room for the rest of the run. */
const OPTIONAL_MS = 4500;
const ESSENTIAL_MS = 15_000;
/** A source that is answering other runs is busy, not silent, and is waited for up to this long. */
const BUSY_MS = 30_000;
/** How long a source that is down is left alone. */
const OPTIONAL_REST_MS = 60_000;
const ESSENTIAL_REST_MS = 15_000;
/** About 80 MB. */
const KEPT_BARS = 500_000;

export interface SourceRequest extends HttpScope, Pick<Query, "symbol" | "asOf" | "since"> {
  profile?: Query["profile"];
  /** The run cannot go on without the answer. */
  vital?: boolean;
  /** It is about another symbol than the run's own, such as an index or a peer. */
  aside?: boolean;
}

/** What one source said. With neither `value` nor `failure`, it does not cover the listing. */
export interface SourceResult<P extends Part = Part> {
  source: string;
  part: P;
  value?: Parts[P];
  failure?: { cause: string; error: unknown };
}

/** The sources of one council, and what is known of their health. */
export class SourceSet {
  /** The price histories that runs share. */
  readonly histories = new Memo(KEPT_BARS, BATCH_MS);
  private readonly resting = new Map<string, { until: number; failure: SourceResult["failure"] }>();
  private readonly answeredAt = new Map<string, number>();

  constructor(
    readonly all: readonly Source[],
    readonly http: HttpLayer,
    private readonly secrets: readonly string[],
  ) {}

  having(method: keyof Source): Source[] {
    return this.all.filter((source) => typeof source[method] === "function");
  }

  isEssential(name: string): boolean {
    const marked = this.all.filter((source) => source.essential);
    return (marked.length ? marked : this.all.slice(0, 1)).some((source) => source.name === name);
  }

  causeOf(error: unknown): string {
    const safe = redact(messageOf(error), this.secrets).replace(/https?:\/\/\S+/g, "its address");
    return plainText(safe, 160).replace(/\.$/, "") || "it failed";
  }

  /** Asks one source for one part. It throws only when the caller aborts. */
  async ask<P extends Part>(source: Source, part: P, question: SourceRequest): Promise<SourceResult<P>> {
    const answer = { source: source.name, part };
    const essential = this.isEssential(source.name);
    const needed = essential || question.vital;
    const patienceMs = needed ? ESSENTIAL_MS : OPTIONAL_MS;
    // One dead endpoint or symbol must not cut a run off from the rest of the source that it depends on.
    const restKey = needed ? `${source.name} ${part} ${question.aside ? question.symbol : ""}` : source.name;
    const rest = this.resting.get(restKey);
    if (rest && rest.until > Date.now()) return { ...answer, failure: rest.failure };
    const replies = new Set<string>();
    try {
      const given = await this.inTime(source, part, { ...question, given: replies }, patienceMs);
      const value = cleanPart(part, given, source.name);
      if (value) this.answeredAt.set(`${source.name} ${part}`, Date.now());
      return { ...answer, value };
    } catch (error) {
      question.signal?.throwIfAborted();
      const failure = { cause: this.causeOf(error), error };
      const kind = error instanceof HttpFailure ? error.kind : "invalid";
      if (kind === "invalid") await this.http.forget(replies);
      if (kind === "silent" || (!essential && kind !== "invalid" && kind !== "refused")) {
        for (const [key, { until }] of this.resting) if (until <= Date.now()) this.resting.delete(key);
        const until = Date.now() + (essential ? ESSENTIAL_REST_MS : OPTIONAL_REST_MS);
        this.resting.set(restKey, { until, failure });
      }
      return { ...answer, failure };
    }
  }

  private async inTime(source: Source, part: Part, question: SourceRequest, patienceMs: number) {
    const { symbol, asOf, since, fresh, revisited, given, signal: caller } = question;
    caller?.throwIfAborted();
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    const { signal } = controller;
    const abort = (): void => controller.abort(caller?.reason);
    const began = Date.now();
    let timer: NodeJS.Timeout | undefined;
    let settled = false;
    const wait = (): void => {
      clearTimeout(timer);
      if (settled) return;
      const from = Date.now();
      timer = setTimeout(() => {
        const busy =
          (this.answeredAt.get(`${source.name} ${part}`) ?? 0) > from && Date.now() - began < BUSY_MS;
        if (busy) wait();
        else controller.abort(new HttpFailure("silent", `no answer in ${patienceMs / 1000} s`));
      }, patienceMs);
    };
    // Time spent waiting for the profile is another source's, not this one's.
    const profile: Query["profile"] = async () => {
      if (!question.profile) return undefined;
      clearTimeout(timer);
      return question.profile().finally(wait);
    };
    const allow = (ms: number): void => {
      patienceMs = Math.max(patienceMs, ms);
      wait();
    };
    caller?.addEventListener("abort", abort);
    wait();
    try {
      const http = this.http.for({ signal, fresh, revisited, given, maxWaitMs: patienceMs * 0.8 });
      const reply = source[part]?.({ symbol, asOf, since, profile, allow, http, signal });
      return await unlessAborted<unknown>(Promise.resolve(reply), signal);
    } finally {
      settled = true;
      clearTimeout(timer);
      caller?.removeEventListener("abort", abort);
    }
  }

  /** Asks the sources in order until one has the part, and gives every answer on the way. */
  async inTurn<P extends Part>(part: P, question: SourceRequest, sources = this.having(part)) {
    const answers: SourceResult<P>[] = [];
    for (const source of sources) {
      const answer = await this.ask(source, part, question);
      answers.push(answer);
      if (answer.value && !(Array.isArray(answer.value) && answer.value.length === 0)) break;
    }
    return answers;
  }

  atOnce<P extends Part>(part: P, question: SourceRequest, sources = this.having(part)) {
    return Promise.all(sources.map((source) => this.ask(source, part, question)));
  }
}

/** The last value among answers, which after `inTurn` is the one that ended the search. */
export function foundIn<P extends Part>(answers: readonly SourceResult<P>[]): Parts[P] | undefined {
  return answers.findLast((answer) => answer.value)?.value;
}
