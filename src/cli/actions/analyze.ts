import type { CouncilOptions } from "../../council-options.js";
import { createProgress } from "../../report/progress.js";
import type { AnalyzeFlags } from "../commands/analyze.js";
import { failLater, hasColour, notify } from "../output.js";
import { present } from "../present.js";
import { withSession } from "../session.js";

export async function analyze(
  tickers: readonly string[],
  flags: AnalyzeFlags,
  fixed?: CouncilOptions,
): Promise<void> {
  await withSession(
    flags,
    async ({ council, run }) => {
      for (const ticker of tickers) {
        const progress = createProgress(process.stderr, { colour: hasColour(process.stderr) });
        try {
          for await (const event of council.stream(ticker, run)) {
            progress.event(ticker, event);
            if (event.type === "warning") {
              notify(event.message);
              failLater(1);
            }
            if (event.type !== "analysis") continue;
            progress.stop();
            if (event.reused)
              notify(
                `The facts and settings have not changed, so this is the stored analysis ${event.analysis.id}. Use --fresh for a new one.`,
              );
            await present(event.analysis, flags, { several: tickers.length > 1 });
          }
        } finally {
          progress.stop();
        }
      }
    },
    fixed,
  );
}
