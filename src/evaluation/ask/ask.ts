import { z } from "zod";
import { type Council, engineOf } from "../../council.js";
import { auditReply } from "../../domain/audit/audit.js";
import { parseInput, refuseOption } from "../../domain/errors.js";
import { areaOf, type Facts } from "../../domain/facts.js";
import { mandateSchema } from "../../domain/mandate.js";
import { type Answer, knownSchema } from "../../domain/record/answer.js";
import type { AnalysisRecord } from "../../domain/record/record.js";
import { quotingSchema } from "../../domain/reports.js";
import { plainText } from "../../domain/text.js";
import { totalUsage } from "../../domain/turns.js";
import type { Engine } from "../../engine.js";
import { findRecord } from "../../memory/lookup.js";
import { Brief } from "../../nodes/brief.js";
import { quote } from "../../nodes/say.js";
import { withWeightsOnly } from "../../nodes/weights-only.js";
import { recordClaimsOf, recordFactsOf, turnsOf } from "./record.js";

export const LONGEST_QUESTION = 1000;

export interface AskOptions {
  /** The customer whose record it is. */
  scope?: string;
  /** Ask the model again, even if its reply is in the cache. */
  fresh?: boolean;
  signal?: AbortSignal;
}

const inputSchema = z.strictObject({
  id: z.string(),
  question: z.string().trim().min(1, "ask something").max(LONGEST_QUESTION),
  scope: z.string().optional(),
  fresh: z.boolean().default(false),
  signal: z.instanceof(AbortSignal).optional(),
});
const replySchema = z.strictObject({ claims: z.array(quotingSchema).max(5), known: knownSchema });

/** The whole record as a seat would be shown it, and so without the account's amounts. */
function briefOf({ analysis, mandate }: AnalysisRecord, facts: Facts): Brief {
  const turns = turnsOf(analysis);
  const input = withWeightsOnly({
    dossier: { ...analysis, facts },
    mandate: mandateSchema.parse(mandate),
    turns,
    round: 1,
  });
  const { facts: shared, gaps } = input.dossier;
  const brief = new Brief(input).facts("Facts", Object.keys(shared)).gaps(gaps.map(({ topic }) => topic));
  for (const turn of turns) brief.turn(turn);
  // Code's sentences about the account may name its amounts.
  const byCode = recordClaimsOf({ ...analysis, turns: [] }).filter(
    ({ evidence }) => evidence.length && evidence.every((id) => areaOf(id) !== "portfolio"),
  );
  return brief.section(
    "The decision, which code checked and which overrides any seat",
    byCode.map((claim) => brief.claim(claim, `${claim.from}: `)),
  );
}

/** The answer of the portfolio manager's model, or else of any seat's. */
function askModel(
  { models, lineUp, promptOf }: Engine,
  record: AnalysisRecord,
  facts: Facts,
  { question, scope, fresh, signal }: z.output<typeof inputSchema>,
) {
  const seat = Object.keys(lineUp.models).findLast((name) => models?.nameFor(name));
  if (!models || !seat) return undefined;
  const brief = briefOf(record, facts);
  const system = promptOf({ name: "follow.up", like: "ask" }).text;
  const accept = (reply: unknown) =>
    auditReply(reply, {
      schema: replySchema,
      // Without the question, so that a figure or a quotation in it is no ground for a claim.
      shown: `${system}\n\n${brief.text}`,
      facts: brief.cited,
      opposing: [],
      quotes: true,
      language: lineUp.language,
      contradiction: ({ claims, known }) =>
        known === "no" || claims.length ? undefined : "It says that the record knows, but no claim stands.",
    });
  const user = `${brief.text}\n\n## The question\n${quote(question)}`;
  const call = { seat, round: 1, vote: 1, fresh, scope, config: { signal } };
  return models.ask({ ...call, system, user, schema: replySchema, accept });
}

/**
 * Answers a question from one stored analysis and nothing else. A model's claims are audited as a seat's are. With
 * no model, or one that fails, the answer is the facts and sentences of the record that match. No data is fetched.
 *
 * @throws `NOT_FOUND` when the council's store has no analysis whose id is, or begins with, `id`.
 * @example
 * const { id } = await council.analyze("HSBA.L");
 * console.log(toText(await ask(council, id, "Is the dividend safe?")));
 */
export async function ask(
  council: Council,
  id: string,
  question: string,
  options: AskOptions = {},
): Promise<Answer> {
  const engine = engineOf(council);
  const given = parseInput(inputSchema, { ...options, id, question }, "argument");
  const input = { ...given, question: plainText(given.question, LONGEST_QUESTION) };
  const { store } = engine.within(input.scope);
  if (!store) refuseOption("Questions are put to a stored analysis: give the council a store.");
  const record = await findRecord(store, id);
  const { analysis } = record;
  const facts = recordFactsOf(analysis);
  const reply = await askModel(engine, record, facts, { ...input, scope: store.scope });
  const heard = reply && "value" in reply ? reply.value : undefined;
  const { matched, ...said } = heard
    ? { ...heard.report, gaps: [], matched: [] }
    : (await import("./match.js")).match(analysis, facts, input.question);
  const ids = [...matched, ...said.claims.flatMap(({ evidence }) => evidence)];
  const { asOf, origin, status, instrument } = analysis;
  return {
    ...{ id: analysis.id, symbol: instrument.symbol, asOf, origin, status, question: input.question },
    ...said,
    matched,
    facts: Object.fromEntries(ids.flatMap((one) => (facts[one] ? [[one, facts[one]]] : []))),
    ...(reply && ("failure" in reply ? { failure: reply.failure } : { model: reply.model })),
    struck: [...(reply?.struck ?? []), ...(heard?.struck ?? [])],
    usage: reply?.usage ?? totalUsage([]),
  };
}
