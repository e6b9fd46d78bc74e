import { sourceName } from "../domain/display-names.js";
import { counted, formatValue } from "../domain/format.js";
import type { Answer } from "../domain/record/answer.js";
import { capitalised } from "../domain/text.js";
import { ORIGINS } from "./analysis/frame.js";
import { cited, spendOf } from "./analysis/wording.js";
import { dotted, list, paragraph, section, table } from "./blocks.js";
import type { Document, Text } from "./document.js";

const KNOWN = {
  yes: undefined,
  partly: "The record answers only part of this.",
  no: "The record does not know.",
};

function claimText({ from, quote, ...claim }: Answer["claims"][number]): Text {
  return [
    { text: from ? `${capitalised(from)}: ` : "", tone: "muted" },
    cited(claim),
    { text: quote ? ` “${quote}”` : "", tone: "muted" },
  ];
}

/** An answer as a page. Pages number their citations; a terminal has none, so on a `screen` the cited facts are listed too. */
export function answerDocument(answer: Answer, screen?: { brief: boolean }): Document {
  const { id, asOf, facts, model, failure, struck, usage } = answer;
  const shown = Object.entries(facts).filter(([fact]) => answer.matched.includes(fact) || (screen && model));
  const passages = shown.flatMap(([fact, { unit, label, value, asOf: day }]): Text[] =>
    unit === "excerpt"
      ? [
          [
            { text: `${label} (${day}): `, tone: "muted" },
            { text: `“${value}”`, cites: [fact] },
          ],
        ]
      : [],
  );
  const figures = shown.flatMap(([, fact]) =>
    fact.unit === "excerpt"
      ? []
      : [[fact.label, formatValue(fact), fact.asOf, fact.source.split(", ").map(sourceName).join(", ")]],
  );
  const caveat = KNOWN[answer.known];
  const claims = list(answer.claims.map(claimText));
  const evidence = [table(["Fact", "Value", "As of", "Source"], figures), list(passages)];
  return {
    title: answer.question,
    subtitle: `${answer.symbol}, from the analysis of ${asOf}`,
    notices: [
      ...ORIGINS[answer.origin](asOf),
      ...(answer.status === "degraded" ? ["Degraded: that run did not get all that it needs."] : []),
      ...(failure ? [`The model failed, so this is a search of the record. ${failure}`] : []),
    ],
    sections: [
      { blocks: [caveat !== undefined && paragraph({ text: caveat, tone: "warn" })] },
      ...(model
        ? [{ blocks: [claims] }, section("Evidence", ...evidence)]
        : [{ blocks: evidence }, { blocks: [claims] }]),
      section("Not known", list(answer.gaps)),
      section(
        "Struck by the audit",
        !screen?.brief && list(struck.map(({ text, reason }) => [{ text, style: "struck" }, ` ${reason}`])),
      ),
    ],
    footer: [
      dotted(
        model ? `Answered by ${model}` : "Found by a search of the record, with no model",
        struck.length && `${counted(struck.length, "claim")} struck`,
        usage.calls && spendOf(usage),
      ),
      [
        "Analysis ",
        { text: id, style: "code", link: { analysis: id } },
        " · research, not investment advice",
      ],
    ],
    facts,
  };
}
