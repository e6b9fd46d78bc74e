// A US listing. The default thesis looks abroad, so the free facts show first whether a purchase is allowed.
// npx tsx examples/us.ts [TICKER]
import { createCouncil, toText } from "stock-council";

const ticker = process.argv[2] ?? "AAPL";
const council = createCouncil({ analysts: ["options", "insiders"] });

const { thesis } = await council.facts(ticker);
for (const { label, status, detail } of thesis.criteria) console.log(`${status}: ${label}. ${detail}`);

const analysis = await council.analyze(ticker, { policy: { thesis: { preset: "open" } } });
console.log(`\nUnder the open thesis:\n\n${toText(analysis)}`);
