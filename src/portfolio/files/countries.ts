import { EXCHANGES } from "../../domain/listing/exchanges.js";
import { keyOf } from "./columns.js";

const LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt", "sv"];
// biome-ignore format: a table
const OTHER_NAMES = {
  GB: "uk gbr greatbritain britain england", CA: "can", MX: "mex", BR: "bra", IE: "irl", DE: "deu ger", FR: "fra",
  NL: "nld holland thenetherlands", BE: "bel", PT: "prt", IT: "ita", ES: "esp", CH: "che", AT: "aut", SE: "swe",
  NO: "nor", DK: "dnk", FI: "fin", PL: "pol", GR: "grc", TR: "tur turkey", IL: "isr", SA: "sau", ZA: "zaf", JP: "jpn",
  HK: "hkg", CN: "chn", TW: "twn", KR: "kor korea koreasouth", IN: "ind", SG: "sgp", MY: "mys", TH: "tha", ID: "idn",
  AU: "aus", NZ: "nzl",
};

function codesByName(): Map<string, string> {
  const names = LANGUAGES.map((language) => new Intl.DisplayNames(language, { type: "region" }));
  const abroad = [...EXCHANGES.values()].filter(({ suffix }) => suffix);
  return new Map([
    ...abroad.flatMap(({ country, countryCode: code }) =>
      [code, country, ...names.map((one) => one.of(code) ?? code)].map(
        (name) => [keyOf(name), code] as const,
      ),
    ),
    ...Object.entries(OTHER_NAMES).flatMap(([code, all]) =>
      all.split(" ").map((name) => [name, code] as const),
    ),
  ]);
}

let codes: Map<string, string> | undefined;

/** The code of the country that a cell names, if it is outside the US and has an exchange. */
export function countryIn(cell: string): string | undefined {
  if (!cell) return undefined;
  codes ??= codesByName();
  return codes.get(keyOf(cell));
}
