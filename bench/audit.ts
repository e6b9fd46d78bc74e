// How many made-up figures the audit strikes: stock-council analyze TICKER --json | npx tsx bench/audit.ts
import { text } from "node:stream/consumers";
import { figureCheck } from "../src/domain/audit/grounds.js";
import { formatPercent } from "../src/domain/format.js";
import { mandateSchema } from "../src/domain/mandate.js";
import { analysisSchema } from "../src/domain/record/upgrade.js";
import { FIRST_ANALYSTS } from "../src/graph/agenda.js";
import { prepareTurn } from "../src/graph/turn.js";
import { Brief } from "../src/nodes/brief.js";

const dossier = analysisSchema.parse(JSON.parse(await text(process.stdin)));
const mandate = mandateSchema.parse({});
const seating = { analysts: FIRST_ANALYSTS, lineUp: dossier.lineUp };
const checks = dossier.turns.map((slot) => {
  const { seat, input } = prepareTurn(
    seating,
    { dossier, mandate, agenda: dossier.agenda },
    dossier.turns,
    slot,
  );
  const brief = new Brief(input);
  seat.show(brief, input);
  return figureCheck({ shown: brief.text, facts: brief.cited, own: {}, language: null });
});

const { currency } = dossier.instrument;
const close = Number(dossier.facts["market.close"]?.value);
const steps = (count: number, write: (step: number) => string): string[] =>
  Array.from({ length: count }, (_, at) => write(at + 1));
const INVENTIONS = {
  "An amount up to 200 billion, to one decimal": steps(
    2000,
    (n) => `${currency} ${(n / 10).toFixed(1)} billion`,
  ),
  "A price within 25% of the close, to two decimals": steps(
    400,
    (n) => `${currency} ${(close * (0.75 + n / 800)).toFixed(2)}`,
  ),
  "A percentage up to 50, to one decimal": steps(500, (n) => `${(n / 10).toFixed(1)}%`),
  "A whole percentage up to 50": steps(50, (n) => `${n}%`),
};
for (const [kind, figures] of Object.entries(INVENTIONS)) {
  const verdicts = checks.flatMap((check) =>
    figures.map((figure) => check(`It stood at ${figure}.`, ["market.close"])),
  );
  console.log(`| ${kind} | ${formatPercent(verdicts.filter(Boolean).length / verdicts.length)} |`);
}
