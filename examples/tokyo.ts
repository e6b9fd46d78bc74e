// A Tokyo listing for an account in yen. Orders there come in board lots of 100 shares.
// npx tsx examples/tokyo.ts [TICKER]
import { createCouncil, toText } from "stock-council";

const analysis = await createCouncil().analyze(process.argv[2] ?? "7203.T", {
  capital: 15_000_000,
  currency: "JPY",
  // The default thesis buys only what few analysts cover, which rules out Toyota.
  policy: { thesis: { preset: "open" } },
});

console.log(toText(analysis));
