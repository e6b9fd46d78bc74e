import { Hono } from "hono";
import { CouncilError } from "../../domain/errors.js";
import { aside, section, table } from "../../report/blocks.js";
import type { Section } from "../../report/document.js";
import { type KeptReport, keepReport, keptReport, keptReports, type ReportKind } from "../../report/kept.js";
import { html } from "../../report/render/markup.js";
import type { Desk, Visit, Web } from "../desk.js";
import { page } from "../shell.js";

/** Each kind's page, and what that calls them. */
const KINDS: Record<ReportKind, [address: string, plural: string] | undefined> = {
  backtest: ["/backtests", "backtests"],
  screen: ["/screen", "screens"],
  comparison: ["/compare", "comparisons"],
  rebalance: ["/portfolio", "rebalances"],
};

/** Keeps a report, and gives its address. */
export async function keepPage({ store }: Pick<Desk, "store">, report: KeptReport): Promise<string> {
  return `/reports/${await keepReport(store.notes, report)}`;
}

/** The reports of a kind, under the form that makes another. */
export async function earlier({ store }: Desk, kind: ReportKind): Promise<Section> {
  const rows = (await keptReports(store.notes, kind)).map(({ id, createdAt, title, subtitle }) => [
    createdAt.slice(0, 10),
    [
      { text: title, link: `/reports/${id}` },
      { text: subtitle ? ` · ${subtitle}` : "", tone: "muted" as const },
    ],
  ]);
  return section(
    `Earlier ${KINDS[kind]?.[1]}`,
    rows.length
      ? table(["Made", "Report"], rows)
      : aside("None yet. Each one that you make above is kept here."),
  );
}

export async function reportAt(c: Visit, id: string): Promise<KeptReport> {
  const report = /^\w+$/.test(id) && (await keptReport(c.var.store.notes, id));
  if (report) return report;
  throw new CouncilError("NOT_FOUND", "No report has this address. Each is listed on the page that made it.");
}

export const reports = new Hono<Web>()
  .get("/reports/:id", async (c) => {
    const { kind, document } = await reportAt(c, c.req.param("id"));
    const [under, plural] = KINDS[kind] ?? ["/runs", "runs"];
    const lead = html`<nav class="tabs" aria-label="This report"><span><a href="${under}">All ${plural}</a></span><a href="${c.req.path}/json" download="${kind}.json">Download as JSON</a></nav>`;
    return page(c, { ...document, under, lead });
  })
  .get("/reports/:id/json", async (c) => c.json((await reportAt(c, c.req.param("id"))).result as object));
