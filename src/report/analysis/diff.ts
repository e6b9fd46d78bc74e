import type { Analysis } from "../../domain/analysis.js";
import type { AnalysisDiff, Change } from "../../domain/record/diff.js";
import type { Document, Section } from "../document.js";

function sectionOf(title: string, changes: readonly Change[]): Section {
  const rows = changes.map(({ label, from, to }) => [label, from, to]);
  return { title, blocks: [{ type: "table", columns: ["", "From", "To"], rows }] };
}

/** What changed from one analysis to another. */
export function diffPage(before: Analysis, after: Analysis, { reasons, ...changes }: AnalysisDiff): Document {
  const named = ({ instrument, asOf, id }: Analysis): string => `${instrument.symbol} on ${asOf} (${id})`;
  const same = Object.values(changes).every((some) => !some.length)
    ? "Nothing changed"
    : "The decision did not change";
  return {
    title: `From ${named(before)} to ${named(after)}`,
    sections: [
      {
        blocks: [
          !changes.decision.length && { type: "paragraph", text: `${same}: it is ${after.decision.action}.` },
        ],
      },
      sectionOf("Decision", changes.decision),
      { title: "Why", blocks: [{ type: "list", items: reasons }] },
      sectionOf("Settings", changes.settings),
      sectionOf("Checks", changes.checks),
      sectionOf("Views", changes.views),
      sectionOf("Facts", changes.facts),
      sectionOf("Gaps", changes.gaps),
    ],
  };
}
