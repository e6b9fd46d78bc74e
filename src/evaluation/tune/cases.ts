import { hasCode, refuseOption } from "../../domain/errors.js";
import { formatNumber } from "../../domain/format.js";
import { seededRandom } from "../../domain/statistics.js";
import type { RunContext } from "../../graph/context.js";
import { gather } from "../../graph/gather.js";
import { twinTurnsOf } from "../../graph/run-agenda.js";
import { modelsFor, prepareTurn } from "../../graph/turn.js";
import type { Seat, SeatInput } from "../../nodes/seat.js";
import type { backtestTermsOf } from "../backtest/options.js";

const LEAST_CASES = 8;
const MOST_CASES = 32;
/** So that a long list on which the seat seldom sits is refused in good time. */
const MOST_TRIES = 200;

/** One question for a seat. */
export interface TuningCase {
  seat: Seat;
  input: SeatInput;
}

/** Questions for a seat, after the twins' turns, from listings on days (`undefined` is today). They are drawn at random. */
export async function casesFor(
  context: RunContext,
  name: string,
  { symbols, policy, horizonDays, signal }: ReturnType<typeof backtestTermsOf>,
  dates: readonly (string | undefined)[],
): Promise<TuningCase[]> {
  const random = seededRandom(1);
  const drawn = symbols
    .flatMap((symbol) => dates.map((asOf) => ({ symbol, asOf, place: random() })))
    .sort((a, b) => a.place - b.place);
  const cases: TuningCase[] = [];
  let fault = "";
  for (const { symbol, asOf } of drawn.slice(0, MOST_TRIES)) {
    if (cases.length === MOST_CASES) break;
    const subject = await gather(context, symbol, { policy, horizonDays, asOf }, { signal }).catch(
      (error: unknown) => {
        if (!hasCode(error, "NO_PRICES", "UNKNOWN_SYMBOL")) throw error;
        fault = ` ${error.message}`;
      },
    );
    const turns = subject ? await twinTurnsOf(context, subject) : [];
    if (!subject || !turns.some(({ seat }) => seat === name)) continue;
    const { seat, input } = prepareTurn(context, subject, turns, { seat: name, round: 1 });
    if (modelsFor(seat, input, context)) cases.push({ seat, input });
  }
  if (cases.length >= LEAST_CASES) return cases;
  return refuseOption(
    `A prompt is tuned on at least ${LEAST_CASES} cases, and the ${name} seat would be asked in ${cases.length} of these ${formatNumber(drawn.length)}. Give more tickers, or past dates.${fault}`,
  );
}
