import { CouncilError } from "../../domain/errors.js";
import { distinctTickers } from "../../portfolio/read-tickers.js";
import { screenerTickers, screen as screenTickers } from "../../portfolio/screen.js";
import { screeningCsv, screeningDocument } from "../../report/portfolio/screen.js";
import type { ScreenFlags } from "../commands/screen.js";
import { notify } from "../output.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";
import { countFailure, presentTable, runBatch, withTally } from "./batch.js";

export async function screen(args: readonly string[], flags: ScreenFlags): Promise<void> {
  const { screener, count, top = 0, concurrency } = flags;
  if (count && !screener)
    throw new CouncilError(
      "BAD_OPTION",
      "--count is the size of a --screener's list. Give one, or use --top.",
    );
  if (screener && flags.asOf)
    throw new CouncilError(
      "BAD_OPTION",
      "A screener lists today's companies, which --as-of cannot know. Give tickers instead.",
    );
  const given = await tickersFrom(args, flags.file, { optional: screener !== undefined });

  await withSession(flags, async ({ council, run }) => {
    const { policy, asOf, fresh, signal } = run;
    const found =
      screener === undefined ? [] : await screenerTickers(council, screener, { count, fresh, signal });
    const tickers = distinctTickers([...given, ...found]);
    const screening = await withTally(tickers.length, ({ onDone }) =>
      screenTickers(council, tickers, { policy, asOf, fresh, signal, concurrency, onDone }),
    );
    const { failures } = screening;
    failures.forEach(countFailure);
    if (failures.length)
      notify(`${failures.length} of ${tickers.length} could not be screened. The result says why.`);

    const best = screening.rows.flatMap(({ passed, symbol }) => (passed ? [symbol] : [])).slice(0, top);
    if (best.length < top)
      notify(
        `${best.length ? `Only ${best.length}` : "None"} passed the thesis, and the council is sent no others.`,
      );
    await runBatch(
      council,
      best,
      { ...run, concurrency },
      {
        finish(results) {
          const verdicts = results.filter((result) => "id" in result);
          const bySymbol = new Map(verdicts.map((verdict) => [verdict.instrument.symbol, verdict]));
          const ranked = screening.rows.map((row, at) => ({
            rank: at + 1,
            ...row,
            verdict: bySymbol.get(row.symbol),
          }));
          const document = screeningDocument(screening, verdicts);
          return presentTable(
            { document, json: [...ranked, ...failures], csv: screeningCsv(screening, verdicts) },
            flags,
          );
        },
      },
    );
  });
}
