import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { formatValue } from "../../../src/domain/format.js";
import { audit, claim, facts } from "./brief.js";

/** The reasons for which a bull's claim is struck. `cites` is the end of a fact's id. */
function reasons(text, cites = "close", language = null, more = {}) {
  const id = Object.keys(facts).find((one) => one.endsWith(`.${cites}`));
  const lists = { case: [claim()], catalysts: [claim(text, id)], advantages: [], rebuttals: [] };
  const reply = { ...lists, targetPercent: 22, bestCasePercent: 47.5 };
  return audit("bull", reply, { language, ...more }).value.struck.map((struck) => struck.reason);
}

describe("a correct sentence stands", () => {
  it.each([
    ["The close of GBP 201.35 is above the 50-day average of 197.42 and the 200-day at £195.08."],
    ["The shares closed at 201.4, or about £200."],
    ["It has traded in a 195–205 range."],
    ["Price sits between 195 and 205, above its 20-, 50- and 200-day averages."],
    ["It is above the SMA 50 and SMA200, with no 50/200 cross and the 200 DMA rising."],
    ["It holds above both the 50 and 200 day lines but under its 52-week high."],
    ["RSI 14 is 41, well clear of the oversold line at 30 and the overbought 70.", "rsi14"],
    ["The RSI(14) of 41.4 is below 50.", "rsi14"],
    ["MACD is negative at -0.22, or −0.216 to be exact.", "macd"],
    ["The 3-month return is -5.24%.", "return3m"],
    ["The shares fell 5.2% in three months and are down 5% on a 3m view.", "return3m"],
    ["The shares trail by 5.2 percentage points.", "return3m"],
    ["Volatility of 34 per cent (0.34) argues for a small size.", "volatility"],
    ["Volatility above 30% makes a 90-day stop wide.", "volatility"],
    ["Turnover of $2.46m, or USD 2.5 million, is far above the USD 250,000 floor.", "turnoverUsd"],
    ["Some US$2,460,000 trades a day against a $250k minimum.", "turnoverUsd"],
    ["Buy at 783.5p, which is GBP 7.835 or £7.84.", "support"],
    ["Support is at 784 pence (GBp 783.5), roughly 780p.", "support"],
    ["A P/E of 28x, or 28 times earnings, is under the limit of 40.", "pe"],
    ["A sub-30 P/E, or a 28 P/E to be exact, leaves room for 3 M&A deals.", "pe"],
    ["It pays a 6.5%+ yield.", "dividendYield"],
    ["It trades below 1x book, at 0.99× (P/B .99).", "pb"],
    ["Debt is 45% of equity (D/E 0.45).", "debtToEquity"],
    ["ROE of 13.4% is more than 10%, though under 15%.", "roe"],
    ["The yield is 6.56%, or 6.6%: over 6% and nearly 7%.", "dividendYield"],
    ["The payout is below 100% of profit."],
    ["Revenue grew 18.7% to $61.25bn, from a base well under USD 61.3 billion.", "revenueGrowth"],
    ["Revenue is up by nearly 20%, at 61,250 million dollars or $61B.", "revenueGrowth"],
    ["Revenue is in the 61–61.3 billion area.", "revenue"],
    ["Market value is ₹12.43 lakh crore, or INR 12.4 trillion, or Rs 12,43,000 crore.", "marketValue"],
    ["Profit was Rs48,553 cr.", "netIncome"],
    ["Net cash of USD 350 million (net debt of -$350m) is a cushion.", "netDebt"],
    ["It scores 7.5/10, that is 7.5 out of 10.", "score"],
    ["Stamp duty adds 50 bps, or 0.5%.", "purchaseTax"],
    ["With 17 analysts, it is well known; 3 of the 4 seats agree.", "analysts"],
    ["Results on 2025-04-29 (29 April, April 29th, 29/04/2025) come in 14 days.", "nextResults"],
    ["Q3 and H1 FY25 figures, the 10-K, a 20-F and an 8-K are due in 2026 or 2025/26."],
    ["It lags the FTSE 100 and the S&P 500; Nikkei 225 peers sell 5G kit, Microsoft 365 and the iPhone 16."],
    ["Section 232 tariffs, COVID-19 and the 1990s matter to 7203.T and 0700.HK."],
    ["The P10 price and [market.sma200] are what bear1#2 ignores in its 2nd point."],
    ["My target of 22% and best case of 47.5% outweigh the bear's -23%, at a size of 9.5%."],
    ["A yield of 6.5% is north of 6%, in excess of 6% and greater than 6%.", "dividendYield"],
    ["Growth is close to 20%, approx. 20% or just shy of 20%.", "revenueGrowth"],
    ["Results on 4/29 (29/4, 04-29) cover Q1 '25 of FY25/26, far from the 52-wk high.", "nextResults"],
    ["It plans to cut 3,700 jobs and return $2.75bn.", "headline1"],
  ])("%s", (text, cites) => expect(reasons(text, cites)).toEqual([]));

  it.each([
    ["German", "Der innere Wert liegt bei 1.234,5 €, das KGV bei 28,0 und die Rendite bei 6,56 %."],
    ["German", "Der Umsatz von 61,25 Mrd. USD stützt den Kurs über der 200-Tage-Linie bis zum 29. April."],
    ["German", "Der Börsenwert beträgt 12,43 Billionen INR, die Unterstützung 7,835 GBP oder 7.835 GBP."],
    ["French", "La valeur est de 1 234,5 € pour un chiffre d'affaires de 61,25 milliards de dollars."],
    ["French", "Le rendement de 6,6\u202f% et la valeur de 1\u202f234,50 EUR tiennent sur 90 jours."],
    ["Spanish", "Ingresos de 61.250 millones de dólares, o 61,25 mil millones, antes del 29 de abril."],
    ["Portuguese", "A receita de US$ 61,25 bilhões cresceu 18,7% em 12 meses."],
    ["Italian", "Ricavi per 61,25 miliardi e media a 200 giorni di 195,08."],
    ["Turkish", "Temettü verimi %6,56 ve gelir 61,25 milyar USD; 200 günlük ortalama 195,08."],
    ["Russian", "Выручка 61,25 млрд USD, доходность 6,56%, отчёт 29 апреля."],
    ["de-CH", "Der Wert beträgt EUR 1’234.50."],
    ["ja", "フリーキャッシュフローは1兆2,430億円で、PERは28倍、利回りは６．５６％です。"],
    ["ja", "2025年4月29日の決算まで、200日移動平均の195.08を上回り、売上は612.5億ドル。"],
    ["Chinese", "市值为12.43万亿卢比，日成交额246万美元，收盘价201.35，200日均线195.08。"],
    ["Korean", "잉여현금흐름은 1조 2430억 엔이고 배당수익률은 6.56%입니다."],
    ["Hindi", "शुद्ध लाभ ४८,५५३ करोड़ रुपये है।"],
    ["Arabic", "العائد ٦٫٥٦٪ والإيرادات ٦١٫٢٥ مليار دولار."],
  ])("in %s: %s", (language, text) => expect(reasons(text, "close", language)).toEqual([]));

  it.each([
    ["German", "Die Rendite von gut 6,5 % trägt bis zum 29.04. oder 29.4.", "dividendYield"],
    ["German", "Das Wachstum liegt bei ca. 20 %, also weniger als 20 %.", "revenueGrowth"],
    ["ja", "配当利回りは6%超、6%台、6%以上で、4/29に決算がある。", "dividendYield"],
    ["ja", "増収率は20%程度、20%前後で、20%近いが20%未満。", "revenueGrowth"],
    ["Chinese", "股息率高于6%。", "dividendYield"],
  ])("with a hedge or a short date, in %s: %s", (language, text, cites) => {
    expect(reasons(text, cites, language)).toEqual([]);
  });

  it("whatever value a fact has, when it is written as it was shown", () => {
    const value = fc.tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.integer({ min: -7, max: 9 }));
    const unit = fc.constantFrom("fraction", "multiple", "count", "days", "USD", "GBP", "JPY");
    fc.assert(
      fc.property(value, unit, ([digits, power], unit) => {
        const fact = { ...facts["market.close"], value: digits * 10 ** power, unit };
        const written = formatValue(fact);
        const more = { facts: { "market.close": fact }, shown: `[market.close] Close: ${written}` };
        expect(reasons(`It stands at ${written} today.`, "close", null, more)).toEqual([]);
      }),
      { seed: 4, numRuns: 500 },
    );
  });
});

describe("an invented figure is struck", () => {
  it.each([
    ["The shares bounced from 181.30.", "181.30"],
    ["The shares bounced from 181, a level to watch.", "181"],
    ["It is holding above 181.30.", "181.30"],
    ["Support 181 held twice.", "181"],
    ["It may reach 240 in 90 days.", "240"],
    ["It has traded in a 195–230 range.", "230"],
    ["It closed at 201.95.", "201.95"],
    ["It closed at £200.00.", "200.00"],
    ["It closed at GBP181.3.", "181.3"],
    ["It closed at 201.35p.", "201.35p"],
    ["It closed at EUR 201.35.", "201.35"],
    ["Support is at £7.90.", "7.90"],
    ["Market value is ₹12.43 crore.", "12.43 crore"],
    ["It may return to £50.", "50"],
    ["A P/E of 9 is cheap.", "9"],
    ["A 9 P/E is cheap.", "9"],
    ["It is cheap at 9x earnings.", "9x"],
    ["RSI is 70, which is overbought.", "70"],
    ["The margin is 28%.", "28%"],
    ["The margin is 201%.", "201%"],
    ["The dividend is $6.56 a share.", "6.56"],
    ["The yield is 6.9%.", "6.9%"],
    ["Revenue is $61.25 million.", "61.25 million"],
    ["Revenue is USD 64.1 billion.", "64.1 billion"],
    ["It has 2,029 stores.", "2,029"],
    ["It has 29 stores.", "29"],
    ["Sales rose 3% in Q3.", "3%"],
    ["On April 15 it paid £15.", "15"],
    ["It plans to cut 3,700 jobs.", "3,700"],
    ["It will buy back $2.75 billion.", "2.75 billion"],
    ["Revenue grew 987.6% to 43,219 million.", "987.6%"],
    ["It bounced from １８１．３０.", "181.30"],
    ["Der Kurs prallte bei 181,30 ab.", "181,30", "German"],
    ["Der Umsatz beträgt 61,25 Mio. USD.", "61,25 Mio", "German"],
    ["売上は1兆9,000億円です。", "1兆9,000億", "ja"],
    ["株価は181.30から反発した。", "181.30", "ja"],
    ["Kâr marjı %72 oldu.", "72", "Turkish"],
  ])("%s", (text, figure, language) => {
    expect(reasons(text, "close", language)).toEqual([
      `The figure ${figure} matches nothing that the seat was shown.`,
    ]);
  });

  it.each([
    ["Results come on 5/27.", "nextResults", null],
    ["The P/E is 15.04.", "pe", null],
    ["The yield is 6.4%.", "dividendYield", null],
    ["The yield is 6%.", "dividendYield", null],
    ["配当利回りは8%超。", "dividendYield", "ja"],
    ["配当利回りは6%未満。", "dividendYield", "ja"],
  ])("though it cites the fact: %s", (text, cites, language) => {
    expect(reasons(text, cites, language)).toEqual([expect.stringContaining("matches nothing")]);
  });

  it.each([
    ["The shares rose 5.2% in three months.", "return3m"],
    ["The return is +5.24%.", "return3m"],
    ["Revenue fell by 18.7%.", "revenueGrowth"],
    ["Return on equity is -13.4%.", "roe"],
  ])("for its sign: %s", (text, cites) => {
    expect(reasons(text, cites)).toEqual([expect.stringContaining("the wrong sign")]);
  });
});
