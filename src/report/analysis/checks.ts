import type { Analysis } from "../../domain/analysis.js";
import type { Check, CheckStatus, Thesis } from "../../domain/checks.js";
import { formatNumber } from "../../domain/format.js";
import type { Claim } from "../../domain/reports.js";
import type { Block, Section, Span } from "../document.js";
import { STATUSES } from "./wording.js";

type Row = Pick<Check, "label" | "status" | "detail" | "evidence">;

const statusOf = (status: CheckStatus, word: string): Span => ({
  text: `${STATUSES[status].mark} ${word}`,
  tone: STATUSES[status].tone,
});

const OUTCOMES = { pass: "Pass", fail: "Fail", unknown: "Unknown" };

function checklist<Item extends Row>(rows: readonly Item[], status: (row: Item) => Span): Block {
  return {
    type: "table",
    columns: ["", ""],
    rows: rows.map((row) => [
      status(row),
      [
        { text: `${row.label}. `, style: "strong" },
        { text: row.detail, cites: row.evidence },
      ],
    ]),
  };
}

const outcome = ({ status }: Row) => statusOf(status, OUTCOMES[status]);

/** A criterion that could not be checked bars a purchase too, but is not called a failure. */
export function fitOf({ name, passed, criteria }: Thesis): Span {
  if (passed) return { text: `Fits the "${name}" thesis`, tone: "good" };
  return criteria.some(({ status }) => status === "fail")
    ? { text: `Does not fit the "${name}" thesis`, tone: "bad" }
    : { text: `Not shown to fit the "${name}" thesis`, tone: "warn" };
}

export function flagClaims({ validation }: Analysis): Claim[] {
  return validation.flags
    .toSorted((a, b) => a.severity.localeCompare(b.severity))
    .map(({ detail, evidence }) => ({ text: detail, evidence }));
}

export function thesisSection({ thesis }: Analysis): Section {
  const rows = thesis.criteria.map((one) => ({
    ...one,
    evidence: one.checks.flatMap((check) => check.evidence),
  }));
  return {
    title: "Thesis",
    blocks: [
      { type: "paragraph", text: [fitOf(thesis), ". A purchase needs every criterion to pass."] },
      checklist(rows, outcome),
    ],
  };
}

/** Raised and unchecked flags in full, and the rest by name. */
export function flagsSection({ validation: { checks, flags, route } }: Analysis): Section {
  const open = [
    ...flags.toSorted((a, b) => a.severity.localeCompare(b.severity)),
    ...checks.filter(({ status }) => status === "unknown"),
  ];
  const clear = checks.filter(({ status }) => status === "pass").map(({ label }) => label);
  return {
    title: "Red flags",
    blocks: [
      route === "reject" && {
        type: "paragraph",
        text: "A critical flag forbids a purchase, so there was no debate.",
      },
      checklist(open, ({ status, severity }) => {
        if (status === "unknown") return statusOf(status, "Unknown");
        return severity === "critical" ? statusOf("fail", "Critical") : { text: "! Warning", tone: "warn" };
      }),
      clear.length > 0 && {
        type: "paragraph",
        text: [statusOf("pass", "Checked and not raised: "), { text: clear.join(" · "), tone: "muted" }],
      },
    ],
  };
}

export function scoreSection({ score }: Analysis): Section {
  return {
    title:
      score.value === null
        ? "Score: too little is known"
        : `Score: ${formatNumber(score.value, 1)} out of 10`,
    blocks: [
      {
        type: "table",
        columns: ["", ""],
        rows: score.items.map((item) => [outcome(item), { text: item.detail, cites: item.evidence }]),
      },
    ],
  };
}
