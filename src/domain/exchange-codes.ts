/** What other services call each exchange, mapped to the Yahoo suffixes that it may mean ("" is the US). */
type Codes = ReadonlyMap<string, readonly string[]>;

function codes(bySuffix: Record<string, string>): Codes {
  const table = new Map<string, string[]>();
  for (const [suffix, names] of Object.entries(bySuffix)) {
    for (const name of names.split(" ")) table.set(name, [...(table.get(name) ?? []), suffix]);
  }
  return table;
}

/** As in `TYO:7203`. */
// biome-ignore format: a table
export const PREFIXES = codes({
  "": "NYSE NASDAQ AMEX NYSEAMERICAN NYSEARCA OTC OTCMKTS US", TO: "TSX TSE", V: "CVE TSXV", MX: "BMV",
  SA: "BVMF BMFBOVESPA", L: "LON LSE", IR: "ISE", DE: "ETR XETR XETRA", F: "FRA FWB", PA: "EPA", AS: "AMS",
  BR: "EBR", LS: "ELI", MI: "BIT MIL", MC: "BME", SW: "SWX SIX VTX", VI: "VIE", ST: "STO OMXSTO", OL: "OSL",
  CO: "CPH OMXCOP", HE: "HEL OMXHEX", WA: "WSE GPW", AT: "ATH", IS: "IST BIST", TA: "TLV TASE", SR: "TADAWUL",
  JO: "JSE", T: "TYO TSE JPX", HK: "HKG HKEX SEHK", SS: "SHA SSE", SZ: "SHE SZSE", TW: "TPE TWSE", TWO: "TPEX",
  KS: "KRX KOSPI", KQ: "KOSDAQ", NS: "NSE", BO: "BOM BSE", SI: "SGX", KL: "KLSE MYX", BK: "BKK SET", JK: "IDX",
  AX: "ASX", NZ: "NZE NZX",
});

/** As in `7203 JP`. "SS" is Stockholm to Bloomberg and Shanghai to Yahoo. */
// biome-ignore format: a table
export const BLOOMBERG = codes({
  "": "US UN UW UQ", TO: "CN CT", V: "CV", MX: "MM", SA: "BZ", L: "LN", IR: "ID", DE: "GY GR", F: "GF", PA: "FP",
  AS: "NA", BR: "BB", LS: "PL", MI: "IM", MC: "SM", SW: "SW VX", VI: "AV", ST: "SS", OL: "NO", CO: "DC", HE: "FH",
  WA: "PW", AT: "GA", IS: "TI", TA: "IT", SR: "AB", JO: "SJ", T: "JP JT", HK: "HK", SS: "CH CG SS", SZ: "CH CS",
  TW: "TT", KS: "KS", KQ: "KQ", NS: "IN", BO: "IB", SI: "SP", KL: "MK", BK: "TB", JK: "IJ", AX: "AU", NZ: "NZ",
});

/** Suffixes of Reuters, EODHD and Chinese brokers, as in `AAPL.O` and `600519.SH`. */
// biome-ignore format: a table
export const FOREIGN_SUFFIXES = codes({
  "": "US O N OQ", SS: "SH SHG", SZ: "SHE", L: "LSE LON UK", DE: "XETRA", AX: "AU", KS: "KO", KL: "KLSE", JO: "JSE",
  WA: "WAR", T: "JP", NS: "NSE", BO: "BSE",
});
