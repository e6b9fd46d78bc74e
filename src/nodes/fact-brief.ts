import { areaOf, type Fact, type Facts } from "../domain/facts.js";
import { formatValue } from "../domain/format.js";
import type { Claim } from "../domain/reports.js";
import { plainText } from "../domain/text.js";
import { isOutside, repeatsOutsideText } from "./outside-text.js";
import { quote } from "./say.js";

/** Every seat of a run is shown parts of the same facts. */
const areas = new WeakMap<Facts, Map<string, string[]>>();

function idsIn(facts: Facts, area: string): string[] {
  const known = areas.get(facts) ?? new Map<string, string[]>();
  const prefix = `${area}.`;
  const ids = known.get(area) ?? Object.keys(facts).filter((id) => id.startsWith(prefix));
  areas.set(facts, known.set(area, ids));
  return ids;
}

/** The text that one seat is shown, and an account of what is in it for the audit. */
export class FactBrief {
  /** The facts whose ids it shows. */
  readonly cited: Facts = {};
  protected readonly sections: string[] = [];
  protected readonly repeatsOutside: (claim: Claim) => boolean;
  private readonly listed = new Set<string>();

  constructor(private readonly known: Facts) {
    this.repeatsOutside = repeatsOutsideText(known);
  }

  get text(): string {
    return this.sections.join("\n\n");
  }

  /** A section with nothing in it is left out. */
  section(title: string, lines: readonly (string | false | undefined)[]): this {
    const shown = lines.filter(Boolean);
    if (shown.length) this.sections.push(`## ${title}\n${shown.join("\n")}`);
    return this;
  }

  /** The facts of these topics that are not already listed. */
  facts(title: string, topics: readonly string[]): this {
    return this.section(title, this.linesOf(topics));
  }

  /** A sentence with the ids that it cites. */
  claim({ text, evidence }: Claim, lead = ""): string {
    const ids = evidence.flatMap((id) => {
      const fact = this.known[id];
      if (fact) this.cited[id] = fact;
      return fact ? [` [${id}]`] : [];
    });
    return `- ${lead}${this.marked({ text, evidence })}${ids.join("")}`;
  }

  /** A model's sentence that passes on outside text stays between the marks. A twin's has its own. */
  private marked(claim: Claim): string {
    return !claim.text.includes("«") && this.repeatsOutside(claim) ? quote(claim.text) : claim.text;
  }

  /** One line for each fact of these topics that is not already listed. */
  linesOf(topics: readonly string[]): string[] {
    const facts = this.known;
    const idsOf = (topic: string): string[] => (topic.includes(".") ? [topic] : idsIn(facts, topic));
    return topics.flatMap((topic) =>
      idsOf(topic).flatMap((id) => {
        const fact = facts[id];
        if (!fact || this.listed.has(id)) return [];
        this.listed.add(id);
        this.cited[id] = fact;
        if (this.repeatsInDollars(id, fact)) return [];
        // A file's name, a heading and a segment's name are outside text too.
        const label = areaOf(id) === "reading" ? quote(fact.label) : fact.label;
        return `[${id}] ${label}${this.stampOf(id, fact)}: ${this.valueOf(id, fact)}`;
      }),
    );
  }

  /** For a listing in dollars, "market value in USD" is the market value again. */
  private repeatsInDollars(id: string, { unit }: Fact): boolean {
    const local = id.replace(/Usd$/, "");
    return local !== id && this.listed.has(local) && this.known[local]?.unit === unit;
  }

  private valueOf(id: string, fact: Fact): string {
    if (fact.passage) return quote(String(fact.value));
    return isOutside(id, fact) ? quote(plainText(String(fact.value))) : formatValue(fact);
  }

  /** A headline needs its date, and so does a figure that is older than the latest statements. */
  private stampOf(id: string, fact: Fact): string {
    if (fact.dated) return "";
    const latest = this.known["fundamentals.period"]?.value;
    const old = areaOf(id) === "fundamentals" && latest !== undefined && fact.asOf < latest;
    return old || (fact.unit === "excerpt" && areaOf(id) !== "company") ? ` (${fact.asOf})` : "";
  }
}
