import { z } from "zod";
import type { LineUp } from "../domain/analysis.js";
import type { Analyst } from "../domain/contracts/analyst.js";
import type { SnapshotRequest } from "../domain/contracts/market-data.js";
import { dayOf } from "../domain/dates.js";
import { deriveDossier } from "../domain/derive.js";
import type { Dossier } from "../domain/dossier.js";
import { messageOf, parseInput, refuseOption } from "../domain/errors.js";
import { areaOf, type Findings, findingsSchema, mergeFindings } from "../domain/facts.js";
import type { Lack } from "../domain/lacks.js";
import { currenciesIn, type Mandate, mandateSchema } from "../domain/mandate.js";
import { refuseHindsight } from "../domain/outcomes/hindsight.js";
import { mergePolicies } from "../domain/policy/policy.js";
import { withoutAmounts } from "../domain/privacy.js";
import { schoolFacts, withoutSchoolLines } from "../domain/schools/facts.js";
import type { Snapshot } from "../domain/snapshot/snapshot.js";
import { plainText } from "../domain/text.js";
import { ordersFor } from "../memory/past-orders.js";
import { LONGEST_NOTE } from "../options/reading.js";
import type { RunOptions } from "../options/run.js";
import { runOptionsSchema } from "../options/schemas.js";
import { agendaFor } from "./agenda.js";
import type { RunContext } from "./context.js";
import type { RunHooks } from "./state.js";
import type { TurnSubject } from "./turn.js";

/** What the council is asked to judge. */
export interface RunInput extends TurnSubject {
  snapshot: Snapshot;
  /** The part of the dossier that does not follow from the snapshot alone. */
  supplied: Findings;
  fresh: boolean;
  budgetUsd?: number;
}

export function withFindings(dossier: Dossier, findings: Findings): Dossier {
  return { ...dossier, ...mergeFindings(dossier, findings) };
}

/** The dossier with the facts that the schools read, if any sit. */
export function withSchoolFacts(
  { panel }: LineUp,
  { snapshot, mandate }: Pick<RunInput, "snapshot" | "mandate">,
  dossier: Dossier,
): Dossier {
  return panel ? withFindings(dossier, schoolFacts(snapshot, mandate, dossier)) : dossier;
}

/** An added analyst's code is the user's. A result of the wrong form is a gap; an error is an outage, which loses its vote. */
export async function analystFindings(
  analyst: Analyst,
  context: Parameters<Analyst["facts"]>[0],
): Promise<Findings & { lack?: Lack }> {
  const { name } = analyst;
  const none = (cause: string): Findings => ({
    facts: {},
    gaps: [
      { topic: name, reason: `The ${name} analyst has no facts: ${plainText(cause, 200)}`, serious: false },
    ],
  });
  try {
    // What an analyst makes of the facts goes into prompts.
    const shared = withoutAmounts({ facts: context.facts, gaps: [] }).facts;
    const parsed = findingsSchema.partial().safeParse(await analyst.facts({ ...context, facts: shared }));
    if (!parsed.success) return none(z.prettifyError(parsed.error));
    const { facts = {}, gaps = [] } = parsed.data;
    const stray = Object.keys(facts).find((id) => areaOf(id) !== name || !/^\w+(\.[\w-]+)+$/.test(id));
    return stray ? none(`the id "${stray}" is not of the form "${name}.name"`) : { facts, gaps };
  } catch (error) {
    context.signal?.throwIfAborted();
    const cause = plainText(messageOf(error), 200);
    return { ...none(cause), lack: { kind: "outage", need: "facts", source: name, cause } };
  }
}

const inConfig = z.undefined("it belongs in the config of a graph's run, not among its options").optional();
/** With LangChain's part named too, so that a misspelling of it is recognised. */
const optionsSchema = runOptionsSchema.extend({
  signal: inConfig,
  callbacks: inConfig,
  tags: inConfig,
  metadata: inConfig,
});

/** The twins only pass a headline on, so without a model or rules of the user's own, none can stop a purchase. */
function readsHeadlines({ models, added, lineUp }: RunContext, { policy }: Mandate): boolean {
  return (
    Object.keys(lineUp.models).some((seat) => models?.nameFor(seat)) ||
    added.length > 0 ||
    lineUp.own !== undefined ||
    lineUp.panel?.personas !== undefined ||
    policy.thesis.criteria.some(({ fact }) => areaOf(fact) === "news")
  );
}

/** The user's note, and what the seats are shown of their documents. A bad file stops the run before any request. */
async function givenToRead(
  { documents = [], note: text, asOf = dayOf(Date.now()) }: RunOptions,
  signal?: AbortSignal,
): Promise<Pick<Snapshot, "documents" | "note">> {
  const note = text && plainText(text, LONGEST_NOTE);
  if (!documents.length) return note ? { note } : {};
  const { readDocuments } = await import("../tools/reading/documents.js");
  return { documents: await readDocuments(documents, { asOf, note, signal }), ...(note && { note }) };
}

/** Checks the options, fetches the snapshot, and derives every fact. No model is called. */
export async function gather(
  context: RunContext,
  ticker: string,
  options: unknown,
  { signal, scope }: Pick<SnapshotRequest, "signal" | "scope">,
  moreTerms?: RunHooks["terms"],
): Promise<RunInput> {
  const { data, added, policy, backtest, lineUp } = context;
  const asked = parseInput(optionsSchema, options ?? {}, "option");
  const { asOf, peers, fresh = false, budgetUsd, documents, note, ...terms } = asked;
  if (
    lineUp.analysts.includes("reading") &&
    (documents?.length || note || added.some(({ needs }) => needs?.includes("reports")))
  )
    refuseOption(
      'Passages are the facts of the area "reading", so an analyst of that name cannot sit with filings, documents or a note. Rename it.',
    );
  if (asOf) refuseHindsight(lineUp.weights, asOf);
  const priceOnly = backtest?.priceOnly ? { priceOnly: true } : {};
  const customer = context.within(terms.scope).store?.scope ?? terms.scope;
  const mandate = parseInput(
    mandateSchema,
    {
      ...terms,
      ...priceOnly,
      ...(customer && { scope: customer }),
      policy: mergePolicies(policy, terms.policy),
    },
    "option",
  );
  const given = await givenToRead({ documents, note, asOf }, signal);
  const fetched = await data.snapshot(parseInput(z.string(), ticker, "ticker", "BAD_TICKER"), {
    asOf,
    peers,
    fresh,
    signal,
    scope: mandate.priceOnly ? "prices" : scope,
    currencies: [mandate.currency, ...currenciesIn(mandate.portfolio)],
    holdings: mandate.portfolio?.holdings.map((holding) => holding.ticker),
    extras: added.flatMap((analyst) => analyst.needs ?? []),
    unread: readsHeadlines(context, mandate) ? [] : ["headlines"],
    reportingLag: mandate.policy.statements.reportingLag,
  });
  const origin = backtest && fetched.origin !== "demo" ? "backtest" : fetched.origin;
  const snapshot: Snapshot = { ...(lineUp.panel ? fetched : withoutSchoolLines(fetched)), ...given, origin };
  const said = await ordersFor(backtest ? undefined : context.within(mandate.scope).store, snapshot, mandate);
  return inputFrom(
    context,
    { snapshot, mandate: { ...mandate, ...said, ...moreTerms?.(snapshot) }, fresh, budgetUsd },
    signal,
  );
}

/** Derives every fact, and the agenda. */
export async function inputFrom(
  context: RunContext,
  { snapshot, mandate, fresh, budgetUsd }: Pick<RunInput, "snapshot" | "mandate" | "fresh" | "budgetUsd">,
  signal?: AbortSignal,
): Promise<RunInput> {
  let dossier = deriveDossier(snapshot, mandate);
  const given = { snapshot, facts: dossier.facts, signal };
  const found = await Promise.all(context.added.map((analyst) => analystFindings(analyst, given)));
  const supplied = mergeFindings(...found);
  const failed = found.flatMap(({ lack }) => lack ?? []);
  // Kept in the snapshot, from which a record's dossier is derived again.
  if (failed.length) snapshot = { ...snapshot, lacks: [...(snapshot.lacks ?? []), ...failed] };
  if (failed.length || mandate.policy.thesis.criteria.some(({ fact }) => Object.hasOwn(supplied.facts, fact)))
    dossier = deriveDossier(snapshot, mandate, supplied.facts);
  return {
    snapshot,
    mandate,
    supplied,
    dossier: withFindings(withSchoolFacts(context.lineUp, { snapshot, mandate }, dossier), supplied),
    agenda: agendaFor(context, dossier, mandate),
    fresh,
    budgetUsd,
  };
}
