import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { toCsv } from "../../src/report/csv.js";

describe("CSV", () => {
  it("writes numbers in full and leaves an unknown empty", () => {
    expect(toCsv(["a", { title: "b" }, "c", "d"], [[-0.123456789, null, true, Number.NaN]])).toBe(
      "a,b,c,d\n-0.123456789,,true,\n",
    );
  });

  it("gives a parser back the text that it was given", () => {
    const row = ['The "Best" Co, Ltd', "M&M.NS", "トヨタ; 自動車"];
    expect(parse(toCsv(["a", "b", "c"], [row]))[1]).toEqual(row);
  });

  it.each(["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " \r\n=1", "＝1", "\u200b=1"])(
    "keeps %j as text",
    (text) => {
      expect(parse(toCsv(["a"], [[text]]))[1][0]).toMatch(/^'/);
    },
  );

  it("keeps text as text in a spreadsheet that splits on semicolons", () => {
    expect(toCsv(["a"], [["x;=1+1"]])).toBe('a\n"x;\'=1+1"\n');
  });
});
