import { Command } from "commander";
import { dayOf } from "../../domain/dates.js";
import { CouncilError } from "../../domain/errors.js";
import { membersOn } from "../../domain/listing/members.js";
import { whole } from "../../options/values.js";
import { ANALYSIS_FLAGS, type Flags, parserOf, withFlags } from "../flags.js";
import { notify } from "../output.js";
import { membersOption, type TableFlags, withTableFlags } from "../table-flags.js";

type ScreenFlags = Flags &
  TableFlags & { screener?: string; members?: string[]; count?: number; top?: number; by?: string };

export function screenCommand(): Command {
  const command = new Command("screen")
    .description("rank many listings by the thesis, the score and value, with no model call")
    .argument("[tickers...]", "or give --file, --members, --screener or a pipe")
    .option("--screener <name>", "add one of Yahoo's lists, such as undervalued_large_caps")
    .addOption(membersOption())
    .option("--count <n>", "how many to take from the screener (default: 100)", parserOf(whole(1, 1000)))
    .option("--by <name>", "rank by a school, such as value, or by a member, such as greenblatt")
    .option("--top <n>", "then send the best that passed to the council", parserOf(whole(1, 1000)));
  return withTableFlags(withFlags(command, ANALYSIS_FLAGS), "one listing a line").action(screen);
}

async function screen(args: readonly string[], flags: ScreenFlags): Promise<void> {
  const { distinctTickers } = await import("../../portfolio/read-tickers.js");
  const { screenerTickers, screen: screenTickers } = await import("../../portfolio/screen.js");
  const { screeningCsv, screeningDocument } = await import("../../report/portfolio/screen.js");
  const { withSession } = await import("../session.js");
  const { tickersFrom } = await import("../tickers.js");
  const { countFailure, isMistake, presentTable, runBatch, withTally } = await import("../batch.js");
  const { screener, count, top = 0, by, concurrency } = flags;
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
  const { readMembers } = await import("../../portfolio/read-members.js");
  const members = flags.members && (await readMembers(flags.members));
  const given = await tickersFrom(args, flags, { optional: Boolean(screener ?? members) });

  // Only --top asks a model.
  await withSession(top ? flags : { ...flags, model: "rules" }, async ({ council, run }) => {
    const { policy, asOf, fresh, signal } = run;
    const found =
      screener === undefined ? [] : await screenerTickers(council, screener, { count, fresh, signal });
    const named = distinctTickers([...given, ...found]);
    const day = asOf ?? dayOf(Date.now());
    const tickers = members ? membersOn(members, day, named) : named;
    if (members && !tickers.length)
      throw new CouncilError("BAD_OPTION", `None of the tickers is a member on ${day}.`);
    if (tickers.length < named.length)
      notify(`${named.length - tickers.length} of ${named.length} are left out, as no members on ${day}.`);
    const screening = await withTally(tickers.length, ({ onDone }) =>
      screenTickers(council, tickers, { policy, asOf, fresh, signal, by, concurrency, onDone }),
    );
    const { failures } = screening;
    // That an index has members whom no source knows any more is no mistake of the user's.
    const isGone = (failure: (typeof failures)[number]): boolean =>
      isMistake(failure) || failure.code === "NO_PRICES";
    failures
      .filter((failure) => !(members && screening.rows.length && isGone(failure)))
      .forEach(countFailure);
    if (failures.length)
      notify(`${failures.length} of ${tickers.length} could not be screened. The result says why.`);

    const best = screening.rows.flatMap(({ passed, symbol }) => (passed ? [symbol] : [])).slice(0, top);
    if (best.length < top)
      notify(
        `${best.length ? `Only ${best.length}` : "None"} passed the thesis, and the council is sent no others.`,
      );
    await runBatch(council, best, {
      ...run,
      concurrency,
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
    });
  });
}
