// A Hong Kong listing, seat by seat as the run goes. Each company there sets its own board lot, so it is given.
// npx tsx examples/hong-kong.ts [TICKER] [BOARD_LOT]
import { createCouncil, toText } from "stock-council";

const [ticker = "0700.HK", boardLot = "100"] = process.argv.slice(2);
const run = createCouncil().stream(ticker, {
  capital: 2_000_000,
  currency: "HKD",
  boardLot: Number(boardLot),
  policy: { thesis: { preset: "open" } },
});

for await (const event of run) {
  if (event.type === "facts") console.log(`${Object.keys(event.dossier.facts).length} facts gathered`);
  if (event.type === "seatEnd") console.log(`${event.turn.seat} answered, by ${event.turn.by}`);
  if (event.type === "analysis") console.log(`\n${toText(event.analysis)}`);
}
