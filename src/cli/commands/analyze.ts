import type { CouncilOptions } from "../../options/council.js";
import type { Analysed } from "../../portfolio/batch.js";
import { createProgress } from "../../report/progress.js";
import type { Flags } from "../flags.js";
import { hasColour, notify, print, stdoutLayout } from "../output.js";
import { presentAnalysis } from "../present.js";
import { type CommandSession, tellOfProblem, withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";

// Whatever one ticker on a screen does not need is loaded on demand.

function tellOfReuse({ analysis, reused }: Omit<Analysed, "ticker">, lead: string): void {
  if (!reused) return;
  notify(
    `${lead} facts and settings have not changed, so this is the stored analysis ${analysis.id}. Use --fresh for a new one.`,
  );
}

/** One ticker shows each seat as it sits, and its error is the command's. */
async function analyzeOne({ council, run }: CommandSession, ticker: string, flags: Flags): Promise<void> {
  const progress = createProgress(process.stderr, { colour: hasColour(process.stderr) });
  try {
    for await (const event of council.stream(ticker, run)) {
      progress.event(ticker, event);
      tellOfProblem(event);
      if (event.type !== "analysis") continue;
      progress.stop();
      tellOfReuse(event, "The");
      if (!flags.csv) await presentAnalysis(event.analysis, flags);
      else {
        const { verdictOf } = await import("../../portfolio/verdict.js");
        const { verdictsCsv } = await import("../../report/portfolio/verdicts.js");
        print(verdictsCsv([verdictOf(event.analysis)]));
      }
    }
  } finally {
    progress.stop();
  }
}

async function analyzeSeveral(
  { council, run }: CommandSession,
  tickers: string[],
  flags: Flags,
): Promise<void> {
  const { verdictsCsv, verdictTable } = await import("../../report/portfolio/verdicts.js");
  const { drawTable } = await import("../../report/render/table.js");
  const { runBatch } = await import("../batch.js");
  const { filesFor } = await import("../report-files.js");
  return runBatch(council, tickers, {
    ...run,
    concurrency: flags.concurrency,
    async each({ ticker, analysis, reused }) {
      tellOfReuse({ analysis, reused }, `${ticker}: the`);
      if (flags.csv) return;
      await presentAnalysis(analysis, await filesFor(analysis.instrument.symbol, flags));
      if (!flags.json) print("");
    },
    finish(results) {
      if (flags.json || results.every((result) => "ticker" in result)) return;
      const { columns, rows } = verdictTable(results);
      print(flags.csv ? verdictsCsv(results) : drawTable(columns, rows, stdoutLayout()));
    },
  });
}

/** `fixed` are options that no flag or setting changes. */
export async function analyze(args: readonly string[], flags: Flags, fixed: CouncilOptions): Promise<void> {
  const tickers = await tickersFrom(args, flags);
  const several = tickers.length > 1;
  if (flags.html || flags.markdown) {
    const { checkReports, filesFor } = await import("../report-files.js");
    for (const ticker of tickers) await checkReports(several ? await filesFor(ticker, flags) : flags);
  }
  await withSession(flags, fixed, (session) =>
    several ? analyzeSeveral(session, tickers, flags) : analyzeOne(session, tickers[0] ?? "", flags),
  );
}

export const action = (args: readonly string[], flags: Flags): Promise<void> => analyze(args, flags, {});

export async function demo(args: readonly string[], flags: Flags): Promise<void> {
  const { demoSource } = await import("../../tools/demo.js");
  const { DEMO_COMPANIES } = await import("../../tools/demo-companies.js");
  const tickers = args.length ? args : DEMO_COMPANIES.map(({ symbol }) => symbol);
  await analyze(tickers, { ...flags, concurrency: 1 }, { sources: [demoSource()], store: undefined });
}
