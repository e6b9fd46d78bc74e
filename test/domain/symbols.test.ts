import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { CouncilError } from "../../src/domain/errors.js";
import { boardLotOf, EXCHANGES, exchangeOf } from "../../src/domain/listing/exchanges.js";
import { majorUnit, toQuoted } from "../../src/domain/listing/money.js";
import { parseTicker } from "../../src/domain/listing/symbols.js";

const refusal = (input) => {
  try {
    return parseTicker(input);
  } catch (error) {
    return error;
  }
};

describe("a ticker", () => {
  it.each(
    Object.entries({
      "7203.T": [
        "tyo:7203",
        "7203:TYO",
        "7203 JP",
        "7203 JT Equity",
        " 7203.t ",
        "TYO: 7203",
        "７２０３．Ｔ",
        "7203 .T",
      ],
      "285A.T": ["285a jp"],
      "0700.HK": ["700.HK", "HKG:700", "00700.hk", "700 HK", "HK00700"],
      "9992.HK": ["09992.HK"],
      "600519.SS": ["600519.SH", "SH600519", "600519 CH", "SHA:600519"],
      "000001.SZ": ["SZ000001", "000001 CH"],
      "005930.KS": ["KRX:5930", "5930 KS"],
      "BP.L": ["LON:BP.", "BP/ LN", "BP..L"],
      "BT-A.L": ["BT-A.L", "BT.A.L", "LON:BT.A", "BT/A LN"],
      "BRK-B": ["BRK.B", "BRK/B", "brk-b", "BRK B", "NYSE:BRK.B", "BRK.B.US"],
      "VOLV-B.ST": ["VOLV B.ST", "STO:VOLV-B"],
      AAPL: ["$aapl", "AAPL.O", "AAPL.US", "NASDAQ:AAPL", "AAPL US"],
      "M&M.NS": ["m&m.ns", "NSE:M&M"],
      "SAP.DE": ["SAP GY", "ETR:SAP"],
      "AZN.L": ["XLON:AZN", "AZN:XLON", "azn.ln"],
      "NESN.SW": ["NESN.VX", "NESN SE", "XSWX:NESN"],
      "MC.PA": ["MC.FP", "XPAR:MC"],
      "OTP.BD": ["otp.bd"],
    }).flatMap(([symbol, typed]) => typed.map((one) => [one, symbol])),
  )("typed as %j is %s", (typed, symbol) => {
    expect(parseTicker(typed)).toBe(symbol);
  });

  it.each([
    ["7203", ["7203.T", "7203.HK"]],
    ["00700", ["0700.HK"]],
    ["600519", ["600519.SS"]],
    ["EURONEXT:AIR", ["AIR.PA", "AIR.AS"]],
    ["VOLVB SS", ["VOLVB.ST", "VOLVB.SS"]],
    ["VOLV B", ["VOLV-B.ST"]],
    ["RR.", ["RR.L or RR,"]],
  ])("typed as %j gets its candidates, never a guess", (typed, candidates) => {
    const error = refusal(typed);
    expect(error.code).toBe("AMBIGUOUS_TICKER");
    for (const candidate of candidates) expect(error.message).toContain(candidate);
  });

  it.each([
    "",
    "  ",
    "../x",
    "a/../b",
    "AAPL?x=1",
    "A%2FB",
    ".L",
    "XYZ:1",
    "Toyota Motor",
    "A".repeat(5000),
    "A\u001b[2J",
    undefined,
  ])("is refused when it is no ticker (case %#)", (typed) => {
    const error = refusal(typed);
    expect(error.code).toBe("BAD_TICKER");
    expect(error.message).toMatch(/^[^\p{Cc}]{1,200}$/u);
  });

  it("that is an ISIN is sent to search", () => {
    expect(refusal("GB0005405286").message).toContain("stock-council search GB0005405286");
  });

  it("comes out safe in a URL's path, and the same when parsed again", () => {
    const typed = fc.string({ unit: fc.constantFrom(..."AB7 0./:-$^&LTHKUS"), maxLength: 9 });
    fc.assert(
      fc.property(typed, (input) => {
        const symbol = refusal(input);
        if (symbol instanceof CouncilError) return;
        expect(symbol).toMatch(/^[\^A-Z0-9][A-Z0-9&_=.-]*$/);
        expect(parseTicker(symbol)).toBe(symbol);
      }),
      { seed: 1, numRuns: 5000 },
    );
  });
});

describe("an exchange", () => {
  it("is found by suffix, and an unknown suffix has none", () => {
    expect(exchangeOf("HSBA.L")).toMatchObject({
      currency: "GBP",
      countryCode: "GB",
      index: "^FTSE",
      purchaseTax: 0.005,
    });
    expect(exchangeOf("BRK-B")?.country).toBe("United States");
    expect(exchangeOf("OTP.BD")).toBeUndefined();
  });

  it("has a real time zone and language", () => {
    for (const { timezone, language, countryCode } of EXCHANGES.values()) {
      expect(() => new Intl.DateTimeFormat(language, { timeZone: timezone })).not.toThrow();
      expect(new Intl.Locale(language).region).toBe(countryCode);
    }
  });

  it("gives the board lot, or null where it is not known", () => {
    const symbols = ["7203.T", "600519.SS", "688981.SS", "2330.TW", "AAPL", "0700.HK", "OTP.BD"];
    expect(symbols.map(boardLotOf)).toEqual([100, 100, 200, 1000, 1, null, null]);
  });
});

it("tells pence from pounds by the letter's case", () => {
  expect(majorUnit("GBp")).toEqual({ currency: "GBP", divisor: 100 });
  expect(majorUnit("GBP")).toEqual({ currency: "GBP", divisor: 1 });
  expect(["GBX", "ZAc", "ILA"].map((code) => majorUnit(code).currency)).toEqual(["GBP", "ZAR", "ILS"]);
  expect([toQuoted(2.4308, "GBp"), toQuoted(2.4308, "USD")]).toEqual([243.08, 2.4308]);
});
