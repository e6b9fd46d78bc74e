import { dayOf } from "../../domain/dates.js";
import { refuseOption } from "../../domain/errors.js";
import { membersOn } from "../../domain/listing/members.js";
import { readMembers } from "../../portfolio/read-members.js";
import { distinctTickers } from "../../portfolio/read-tickers.js";
import { screen, screenerTickers } from "../../portfolio/screen.js";
import { screeningCsv, screeningDocument } from "../../report/portfolio/screen.js";
import { countFailure, isMistake, runBatch, withTally } from "../batch.js";
import type { Flags } from "../flags.js";
import { notify } from "../output.js";
import { present } from "../present.js";
import { withSession } from "../session.js";
import { tickersFrom } from "../tickers.js";

type ScreenFlags = Flags & { screener?: string; count?: number; top?: number; by?: string };

export async function action(args: readonly string[], flags: ScreenFlags): Promise<void> {
  const { screener, count, top = 0, by, concurrency } = flags;
  if (count && !screener) refuseOption("--count is the size of a --screener's list. Give one, or use --top.");
  if (screener && flags.asOf)
    refuseOption("A screener lists today's companies, which --as-of cannot know. Give tickers instead.");
  const members = flags.members && (await readMembers(flags.members));
  const given = await tickersFrom(args, flags, { optional: Boolean(screener ?? members) });

  // Only --top asks a model.
  await withSession(top ? flags : { ...flags, model: "rules" }, {}, async ({ council, run }) => {
    const { policy, asOf, fresh, signal } = run;
    const found =
      screener === undefined ? [] : await screenerTickers(council, screener, { count, fresh, signal });
    const named = distinctTickers([...given, ...found]);
    const day = asOf ?? dayOf(Date.now());
    const tickers = members ? membersOn(members, day, named) : named;
    if (members && !tickers.length) refuseOption(`None of the tickers is a member on ${day}.`);
    if (tickers.length < named.length)
      notify(`${named.length - tickers.length} of ${named.length} are left out, as no members on ${day}.`);
    const screening = await withTally(tickers.length, ({ onDone }) =>
      screen(council, tickers, { policy, asOf, fresh, signal, by, concurrency, onDone }),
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
        const csv = screeningCsv(screening, verdicts);
        return present([...ranked, ...failures], () => screeningDocument(screening, verdicts), flags, csv);
      },
    });
  });
}
