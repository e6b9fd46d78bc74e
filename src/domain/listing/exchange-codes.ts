/** What other services call each exchange, mapped to the Yahoo suffixes that it may mean ("" is the US). */
type Codes = ReadonlyMap<string, readonly string[]>;

function codes(...bySuffix: Record<string, string>[]): Codes {
  const table = new Map<string, string[]>();
  for (const [suffix, names] of bySuffix.flatMap((one) => Object.entries(one))) {
    for (const name of names.split(" ")) table.set(name, [...(table.get(name) ?? []), suffix]);
  }
  return table;
}

/** ISO 10383's codes, as Morningstar and brokers' statements write them. */
// biome-ignore format: a table
const MICS = {
  "": "XNYS XNAS XASE", TO: "XTSE", V: "XTSX", MX: "XMEX", L: "XLON", IR: "XDUB XMSM", F: "XFRA", PA: "XPAR",
  AS: "XAMS", BR: "XBRU", LS: "XLIS", MI: "XMIL MTAA", MC: "XMAD", SW: "XSWX XVTX", VI: "XWBO", ST: "XSTO",
  OL: "XOSL", CO: "XCSE", HE: "XHEL", WA: "XWAR", AT: "XATH", IS: "XIST", TA: "XTAE", SR: "XSAU", JO: "XJSE",
  T: "XTKS XJPX", HK: "XHKG", SS: "XSHG", SZ: "XSHE", TW: "XTAI", TWO: "ROCO", KS: "XKRX", KQ: "XKOS", NS: "XNSE",
  BO: "XBOM", SI: "XSES", KL: "XKLS", BK: "XBKK", JK: "XIDX", AX: "XASX", NZ: "XNZE",
};

/** Interactive Brokers', TradingView's and Yahoo's own codes, and the MICs of segments. */
// biome-ignore format: a table
const PLATFORMS = {
  "": "BATS ARCA ARCX CBOE PINK NMS NYQ NGM NCM PCX NASDAQGS NASDAQGM NASDAQCM XNGS XNMS XNCM USA", TO: "TOR",
  V: "VENTURE", NE: "NEO NEOE", CN: "CNSX XCNQ", L: "LSEETF LSIN AIM", DE: "IBIS IBIS2 XET GER", PA: "SBF PAR EURONEXT",
  AS: "AEB EAM EURONEXT", BR: "BRU EURONEXT", LS: "BVL LIS EURONEXT", IR: "ISED EURONEXT", MI: "BVME", MC: "BM MAD MCE",
  SW: "EBS", VI: "VSE", ST: "SFB FNSE SSME XSAT", OL: "XOAS MERK", HE: "HEX", T: "TSEJ", NS: "NSI",
};

/** As in `TYO:7203` and `XLON:AZN`. */
// biome-ignore format: a table
export const PREFIXES = codes({
  "": "NYSE NASDAQ AMEX NYSEAMERICAN NYSEARCA OTC OTCMKTS US", TO: "TSX TSE", V: "CVE TSXV", MX: "BMV",
  SA: "BVMF BMFBOVESPA", L: "LON LSE", IR: "ISE", DE: "ETR XETR XETRA", F: "FRA FWB", PA: "EPA", AS: "AMS",
  BR: "EBR", LS: "ELI", MI: "BIT MIL", MC: "BME", SW: "SWX SIX VTX", VI: "VIE", ST: "STO OMXSTO", OL: "OSL",
  CO: "CPH OMXCOP", HE: "HEL OMXHEX", WA: "WSE GPW", AT: "ATH", IS: "IST BIST", TA: "TLV TASE", SR: "TADAWUL",
  JO: "JSE", T: "TYO TSE JPX", HK: "HKG HKEX SEHK", SS: "SHA SSE", SZ: "SHE SZSE", TW: "TPE TWSE", TWO: "TPEX",
  KS: "KRX KOSPI", KQ: "KOSDAQ", NS: "NSE", BO: "BOM BSE", SI: "SGX", KL: "KLSE MYX", BK: "BKK SET", JK: "IDX",
  AX: "ASX", NZ: "NZE NZX",
}, MICS, PLATFORMS);

/** As in `7203 JP`. "SS" is Stockholm to Bloomberg and Shanghai to Yahoo. */
// biome-ignore format: a table
export const BLOOMBERG = codes({
  "": "US UN UW UQ", TO: "CN CT", V: "CV", MX: "MM", SA: "BZ", L: "LN", IR: "ID", DE: "GY GR", F: "GF", PA: "FP",
  AS: "NA", BR: "BB", LS: "PL", MI: "IM", MC: "SM", SW: "SW SE VX", VI: "AV", ST: "SS", OL: "NO", CO: "DC", HE: "FH",
  WA: "PW", AT: "GA", IS: "TI", TA: "IT", SR: "AB", JO: "SJ", T: "JP JT", HK: "HK", SS: "CH CG SS", SZ: "CH CS",
  TW: "TT", KS: "KS KP", KQ: "KQ", NS: "IN IS", BO: "IB", SI: "SP", KL: "MK", BK: "TB", JK: "IJ", AX: "AU", NZ: "NZ",
});

/** Suffixes of Reuters, Bloomberg, EODHD and Chinese brokers, as in `AAPL.O` and `600519.SH`. */
// biome-ignore format: a table
export const FOREIGN_SUFFIXES = codes({
  "": "US O N OQ", SS: "SH SHG", SZ: "SHE", L: "LSE LON UK LN", DE: "XETRA GY", AX: "AU ASX", KS: "KO", KL: "KLSE", JO: "JSE",
  WA: "WAR", T: "JP TYO", NS: "NSE", BO: "BSE", SW: "VX", PA: "FP", AS: "NA", HK: "HKG", TO: "TSX",
  V: "VN",
});

/** Words in an exchange's full name. Cities come first, since "Nasdaq Helsinki" and "NYSE Euronext Paris" are not in the US. */
// biome-ignore format: a table
const WORDS = [
  codes({
    V: "VENTURE", KQ: "KOSDAQ", TWO: "GRETAI TAIPEI", BO: "BSE BOMBAY", DE: "XETRA", SS: "SHANGHAI", SZ: "SHENZHEN",
  }),
  codes({
    TO: "TORONTO TSX", MX: "MEXICANA MEXICO", SA: "BOVESPA B3 XBSP", L: "LONDON LSE", IR: "IRISH DUBLIN",
    F: "FRANKFURT", PA: "PARIS", AS: "AMSTERDAM", BR: "BRUSSELS", LS: "LISBON", MI: "ITALIANA MILAN MILANO",
    MC: "MADRID", SW: "SWISS ZURICH", VI: "WIENER VIENNA", ST: "STOCKHOLM STOCKHOLMSBÖRSEN NORDIC", OL: "OSLO",
    CO: "COPENHAGEN NORDIC", HE: "HELSINKI NORDIC", WA: "WARSAW", AT: "ATHENS", IS: "ISTANBUL", TA: "AVIV", SR: "SAUDI",
    JO: "JOHANNESBURG", T: "TOKYO", HK: "KONG", TW: "TAIWAN", KS: "KOREA", NS: "INDIA NSE", SI: "SINGAPORE",
    KL: "MALAYSIA", BK: "THAILAND", JK: "INDONESIA", AX: "ASX AUSTRALIAN", NZ: "ZEALAND", NE: "NEO",
  }),
];

/** The suffixes that an exchange's code or name may mean; none for one that is not known. */
export function suffixesOf(exchange: string): readonly string[] {
  const name = exchange.trim().toUpperCase();
  const words = name.split(/[^\p{L}\d]+/u);
  const byWords = WORDS.map((table) => words.map((word) => table.get(word)).findLast(Boolean)).find(Boolean);
  const american = /^(NYSE|NASDAQ|NEW YORK|CBOE BZX|OTC)\b/.test(name) && !/OMX|EURONEXT/.test(name);
  return PREFIXES.get(name) ?? byWords ?? (american ? [""] : (BLOOMBERG.get(name) ?? []));
}
