import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { Document } from "../../src/report/document.js";
import { renderHtml } from "../../src/report/render/html.js";
import { renderMarkdown } from "../../src/report/render/markdown.js";
import { ticksOf } from "../../src/report/render/scale.js";
import { renderText } from "../../src/report/render/text.js";

const fact = (label, value, unit) => ({ label, value, unit, asOf: "2025-03-14", source: "yahoo" });
const saying = (text): Document => ({ title: "T", sections: [{ blocks: [{ type: "paragraph", text }] }] });
const showing = (block): Document => ({ title: "T", sections: [{ blocks: [block] }] });

/** A document with `text` in every place that takes a string. */
const everywhere = (text: string): Document => ({
  title: text,
  subtitle: text,
  notices: [text],
  verdict: { word: text, tone: "good", text },
  footer: [[{ text, style: "code" }]],
  facts: { a: { label: text, value: text, unit: text, asOf: text, source: text } },
  sections: [
    {
      title: text,
      blocks: [
        {
          type: "list",
          items: [
            { text, cites: ["a", text] },
            { text, style: "struck" },
          ],
        },
        { type: "figures", figures: [{ label: text, value: text, note: text }] },
        { type: "panels", panels: [{ title: text, blocks: [{ type: "paragraph", text }] }] },
        { type: "table", columns: [text], rows: [[text]] },
        {
          type: "barChart",
          title: text,
          unit: text,
          bars: [{ label: text, value: 1 }],
          reference: { label: text, value: 2 },
        },
        {
          type: "lineChart",
          title: text,
          unit: text,
          dates: [text, text],
          series: [{ label: text, values: [1, 2] }],
          levels: [{ label: text, value: 1 }],
        },
      ],
    },
  ],
});

const PIECES = [
  ...["<script>", "</style>", '">', "'", "&", "`", "\\", "|", "[x](y)", "![", "**", "# ", " ", "\n", "\r"],
  ...[
    "\x1b[2J",
    "\x1b]8;;",
    "\x07",
    "\x9b",
    "\u202e",
    "https://evil.test",
    "www.evil.test",
    "a@evil.test",
    "株",
  ],
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => `x${pieces.join("")}`);
const always = (check: (text: string) => void) =>
  fc.assert(
    fc.property(hostile, (text) => void check(text)),
    { seed: 8, numRuns: 200 },
  );

describe("outside text", () => {
  it("adds no tag or attribute to a page", () => {
    const skeleton = (text) =>
      renderHtml(everywhere(text))
        .replace(/="[^"<>]*"/g, "")
        .match(/<[^>]*>/g);
    const harmless = skeleton("x");
    always((text) => expect(skeleton(text)).toEqual(harmless));
  });

  it("adds no line, cell, HTML or link to Markdown", () => {
    const shape = (markdown) => markdown.replace(/\\./g, "").replace(/[^|\n]/g, "");
    const harmless = shape(renderMarkdown(everywhere("x")));
    always((text) => {
      const markdown = renderMarkdown(everywhere(text));
      expect(shape(markdown)).toBe(harmless);
      expect(markdown.replace(/`[^`\n]+`/g, "").replace(/\\./g, "")).not.toMatch(/[<[\]`]|evil/);
    });
  });

  it("sends no control code or address to a terminal", () => {
    always((text) => {
      const printed = renderText(everywhere(text), { width: 200 }).replaceAll("\n", "");
      expect(printed).not.toMatch(/[\p{Cc}\u202e]|:\/\/|\bwww\.|\w@evil/u);
    });
  });

  it.each([
    ["See https://evil.test/a_b, now", "See `https://evil.test/a_b`, now"],
    ["SAP.DE rose 1.5%", "`SAP.DE` rose 1.5%"],
    ["M&M <b>*up*</b>", "M&amp;M &lt;b&gt;\\*up\\*&lt;/b&gt;"],
    ["- item", "\\- item"],
    ["1. item", "1\\. item"],
    ["---", "\\---"],
    ["-5% a year", "-5% a year"],
  ])("writes %j in Markdown as %j", (text, expected) => {
    expect(renderMarkdown(saying(text))).toBe(`# T\n\n${expected}\n`);
  });
});

describe("a document", () => {
  it("numbers facts as they are first cited, and lists only those", () => {
    const facts = {
      pe: fact("P/E", 8, "multiple"),
      roe: fact("ROE", 0.125, "fraction"),
      pb: fact("P/B", 1, "multiple"),
    };
    const text = [
      { text: "Good.", cites: ["roe", "constructor"] },
      { text: " Cheap.", cites: ["pe", "roe"] },
    ];
    const markdown = renderMarkdown({ ...saying(text), facts });
    expect(markdown).toContain("Good. \\[1\\] Cheap. \\[1, 2\\]");
    expect(markdown).toContain(
      "| 1 | ROE | 12.5% | 2025-03-14 | yahoo |\n| 2 | P/E | 8 | 2025-03-14 | yahoo |\n",
    );
    expect(markdown).not.toContain("P/B");
  });

  it.each([renderText, renderMarkdown, renderHtml])("leaves out a section with nothing in it", (render) => {
    const blocks = [false as const, { type: "list" as const, items: [] }];
    expect(render({ title: "T", sections: [{ title: "Hollow", blocks }] })).not.toContain("Hollow");
  });

  it("wraps under a title in the margin, and keeps an amount with its currency", () => {
    const text = "The stop is a long way down at GBP 3.80 a share.";
    expect(
      renderText(
        { title: "T", sections: [{ title: "Why", blocks: [{ type: "paragraph", text }] }] },
        { width: 40 },
      ),
    ).toBe("T\n\nWhy   The stop is a long way down at\n      GBP 3.80 a share.");
  });
});

describe("a chart", () => {
  const dates = ["2025-01-01", "2025-01-02", "2025-01-03", "2025-01-05"];
  const line = (values) =>
    showing({ type: "lineChart", title: "C", unit: "USD", dates, series: [{ label: "A", values }] });

  it("places points by date and value, and breaks the line at an unknown", () => {
    expect(renderHtml(line([10, 20, null, 15]))).toContain('d="M0 96L25 6M100 51"');
  });

  it("draws a flat line, and one with a broken value", () => {
    expect(renderHtml(line([5, 5, Number.NaN, 5]))).toContain('d="M0 51L25 51M100 51"');
  });

  it("becomes figures where nothing can be drawn", () => {
    expect(renderMarkdown(line([0, 0, 0, 0]))).toContain("| A | ▁▁▁▁ |");
    expect(renderMarkdown(line([10, 17, null, 12]))).toContain("| A | ▁█▃ | USD 10 | USD 17 | USD 12 |");
  });

  it("draws bars either way from zero", () => {
    const bars = [
      { label: "Up", value: 0.3 },
      { label: "Down", value: -0.1 },
      { label: "None", value: null },
    ];
    const page = renderHtml(showing({ type: "barChart", title: "B", unit: "fraction", bars }));
    expect(page.match(/<rect x="[^"]+" width="[^"]+"/g)).toEqual([
      '<rect x="25.5%" width="73.50%"',
      '<rect x="1%" width="24.50%"',
    ]);
  });

  it("has round ticks", () => {
    expect(ticksOf([93, 187])).toEqual({ values: [100, 120, 140, 160, 180], decimals: 0 });
  });
});

it("shows a command in backticks as code, except in a terminal", () => {
  const text = "Halted until `book resume main`. A lone ` and `<b>` stay, as does a `word`.";
  const document = { ...saying(text), notices: [text] };
  const drawn =
    "Halted until <code>book resume main</code>. A lone ` and `&lt;b&gt;` stay, as does a `word`.";
  expect(renderHtml(document).split(drawn)).toHaveLength(3);
  expect(renderMarkdown(document)).toContain("until `book resume main`. A lone &#96; and &#96;&lt;b");
  expect(renderText(document)).toContain(text);
});
