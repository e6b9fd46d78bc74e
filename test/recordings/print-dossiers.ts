// Run under the replay: prints the dossier of each `TICKER[@AS_OF][+THESIS]`, by that argument, as one object.
import { deriveDossier } from "../../src/domain/derive.js";
import { createMarketData } from "../../src/tools/market-data.js";
import { defaultSources } from "../../src/tools/sources.js";
import { aMandate } from "../support/snapshot.js";

const data = createMarketData({ sources: defaultSources(process.env) });
const dossiers = process.argv.slice(2).map(async (name) => {
  const [listing, preset] = name.split("+");
  const [ticker, asOf] = listing.split("@");
  const mandate = aMandate({ policy: { thesis: { preset } } });
  const { reportingLag } = mandate.policy.statements;
  const snapshot = await data.snapshot(ticker, { asOf, currencies: ["USD"], reportingLag });
  return [name, deriveDossier(snapshot, mandate)];
});
console.log(JSON.stringify(Object.fromEntries(await Promise.all(dossiers))));
