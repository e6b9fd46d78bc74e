import { z } from "zod";
import type { ReplyCheck } from "../contracts/models.js";
import type { Facts } from "../facts.js";
import type { Report, Role, RoleReport } from "../reports.js";
import { spaced } from "../spelling.js";
import { listOf, plainText } from "../text.js";
import type { Struck } from "../turns.js";
import { contradictionIn } from "./contradictions.js";
import { figureCheck } from "./grounds.js";
import { misquotation } from "./quotations.js";

/** What a seat was asked and shown. */
export interface Asked<Result = Report> {
  /** Absent for a reply that is no seat's report. */
  role?: Role;
  /** What the seat's own fields rule out, beyond what its role does. */
  contradiction?(report: Result): string | undefined;
  schema: z.ZodType<Result>;
  /** Whether the schema's claims have a `quote`. */
  quotes?: boolean;
  /** The whole prompt. Outside text is between « and ». */
  shown: string;
  /** The facts whose ids the prompt shows. */
  facts: Facts;
  /** The references of the claims that a rebuttal may answer. */
  opposing: readonly string[];
  language: string | null;
}

/** A report that stands, and the claims that were taken out of it. */
export interface Audited<Result = Report> {
  report: Result;
  struck: Struck[];
}

const LONGEST_CLAIM = 700;
/** More claims in one list, or ids in one claim, than any seat needs. The rest are not read. */
const MOST_READ = 20;

/** Why a claim is struck or a reply refused: for the reader, and as advice to the model that repeats none of its words. */
interface Objection {
  reason: string;
  advice: string;
}

const draftSchema = z.object({
  answers: z.string().optional(),
  text: z.string(),
  evidence: z.array(z.string()),
  quote: z.string().nullish(),
});
type Draft = z.infer<typeof draftSchema>;

const unbracketed = (text: string) => text.split(/[\s,;()[\]]+/).filter(Boolean);

/** Later prompts keep « and » for outside text, so a claim's own become quotation marks. */
function tidy({ answers, text, evidence, quote }: Draft, { opposing, quotes }: Asked<unknown>): Draft {
  const ids = evidence.flatMap(unbracketed).filter((id) => !opposing.includes(id));
  return {
    ...(answers !== undefined && { answers: unbracketed(answers).join(" ") }),
    text: plainText(text, LONGEST_CLAIM + 20).replace(/« ?| ?»/g, '"'),
    evidence: [...new Set(ids)].slice(0, MOST_READ).map((id) => plainText(id, 80)),
    ...(quotes && { quote: plainText(quote ?? "", LONGEST_CLAIM) }),
  };
}

function objectionTo(
  { answers, text, evidence, quote }: Draft,
  { facts, opposing, shown }: Asked<unknown>,
  checkFigures: ReturnType<typeof figureCheck>,
): Objection | undefined {
  if (!/[\p{L}\p{N}]/u.test(text))
    return { reason: "It says nothing.", advice: "Write each claim as a sentence." };
  if (text.length > LONGEST_CLAIM) {
    const reason = `It is longer than ${LONGEST_CLAIM} characters.`;
    return { reason, advice: "Keep each claim to a sentence or two." };
  }
  const advice = "Cite for each claim at least one fact id, and only ids that are shown in square brackets.";
  if (!evidence.length) return { reason: "It cites no fact.", advice };
  const unknown = evidence.find((id) => !Object.hasOwn(facts, id));
  if (unknown !== undefined) return { reason: `It cites ${unknown}, which the seat was not shown.`, advice };
  if (answers !== undefined && !opposing.includes(answers)) {
    return { reason: "It answers a claim that nobody made.", advice: "Rebut only claims that are shown." };
  }
  const misquoted = misquotation({ text, evidence, quote: quote ?? "" }, { facts, shown });
  if (misquoted)
    return {
      reason: misquoted,
      advice: "Quote word for word, and only from a passage that the claim cites.",
    };
  const reason = checkFigures(text, evidence);
  if (reason)
    return { reason, advice: "Use only figures that are shown, with their signs, and compute none." };
  return undefined;
}

/** Parses the fields, cutting any list that is merely too long. */
function parseCut<Result>(fields: Record<string, unknown>, schema: z.ZodType<Result>) {
  const first = schema.safeParse(fields);
  if (first.success) return first;
  const cut = { ...fields };
  for (const issue of first.error.issues) {
    const field = String(issue.path[0]);
    const list = cut[field];
    if (issue.code === "too_big" && issue.path.length === 1 && Array.isArray(list)) {
      cut[field] = list.slice(0, Number(issue.maximum));
    }
  }
  return schema.safeParse(cut);
}

/** Names what breaks the schema in the schema's own terms, since the reply's may hold an invention. */
function schemaObjection(issues: readonly z.core.$ZodIssue[], struck: readonly Struck[]): Objection {
  const emptied = new Set<string>();
  const wrong = new Set<string>();
  const faults: string[] = [];
  for (const { code, path, message } of issues) {
    const field = spaced(String(path[0] ?? "set of fields"));
    if (struck.some((claim) => claim.field === path.join("."))) emptied.add(field);
    else {
      wrong.add(field);
      faults.push(
        code === "unrecognized_keys"
          ? "it has a field that was not asked for"
          : `${path.join(".")}: ${message}`,
      );
    }
  }
  const reasons = [
    wrong.size && `Its ${listOf([...wrong].slice(0, 4))} did not fit what was asked for.`,
    emptied.size && `No claim in its ${listOf([...emptied], "or")} passed the audit.`,
  ];
  return {
    reason: reasons.filter(Boolean).join(" "),
    advice: faults.length ? `Against the schema, ${faults.slice(0, 3).join("; ")}.` : "",
  };
}

/**
 * Judges a model's reply. Claims that fail are struck and the rest stand, unless what is left breaks the
 * schema or contradicts itself: then the reply is a `problem`, which quotes nothing from it.
 */
export function auditReply<Result = Report>(
  reply: unknown,
  asked: Asked<Result>,
): ReplyCheck<Audited<Result>> {
  if (typeof reply !== "object" || reply === null || Array.isArray(reply)) {
    return { problem: "The reply was not a JSON object." };
  }
  const entries = Object.entries(reply);
  const own = Object.fromEntries(entries.filter(([, value]) => typeof value === "number"));
  const checkFigures = figureCheck({ ...asked, own });
  const struck: Struck[] = [];
  const advice = new Set<string>();

  /** A claim that stands, or nothing. What is no claim is left for the schema to judge. */
  function sift(field: string, value: unknown, ticker?: string): unknown[] {
    const draft = typeof value === "object" ? draftSchema.safeParse(value).data : undefined;
    if (!draft) return [value];
    const claim = tidy(draft, asked);
    const objection = objectionTo(claim, asked, checkFigures);
    if (!objection) return [claim];
    const { text, evidence } = claim;
    const { reason } = objection;
    struck.push({ field: plainText(field, 40), text, evidence, reason, ...(ticker && { ticker }) });
    advice.add(objection.advice);
    return [];
  }

  /** An item that carries claims, such as a tilt and its reason, falls with any of them. */
  function siftItem(field: string, item: unknown): unknown[] {
    if (typeof item !== "object" || !item || Array.isArray(item) || "text" in item) return sift(field, item);
    const ticker = "ticker" in item ? plainText(String(item.ticker), 40) : undefined;
    const parts = Object.entries(item).map(([key, part]) => [key, ...sift(field, part, ticker)]);
    return parts.every((part) => part.length > 1) ? [Object.fromEntries(parts)] : [];
  }

  const fields = entries.map(([field, value]) => [
    field,
    Array.isArray(value)
      ? value.slice(0, MOST_READ).flatMap((one) => siftItem(field, one))
      : sift(field, value)[0],
  ]);
  const refuse = (problem: string) => ({ problem, advice: [...advice].join(" ").trim(), struck });
  const parsed = parseCut(Object.fromEntries(fields), asked.schema);
  if (!parsed.success) {
    const objection = schemaObjection(parsed.error.issues, struck);
    advice.add(objection.advice);
    return refuse(objection.reason);
  }
  const contradiction =
    contradictionIn({ role: asked.role, report: parsed.data } as RoleReport) ??
    asked.contradiction?.(parsed.data);
  return contradiction ? refuse(contradiction) : { value: { report: parsed.data, struck } };
}
