import { CouncilError } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import { createMarketData } from "../../tools/market-data.js";
import { yahoo } from "../../tools/yahoo/source.js";
import { print } from "../output.js";

/** Prints the listings that match. It needs no council or store, so a model's wrong key cannot stop it. */
export async function action(words: string[], { json }: { json?: boolean }): Promise<void> {
  const text = words.join(" ");
  const matches = await createMarketData({ sources: [yahoo()] }).search(text);
  if (!matches.length) {
    throw new CouncilError(
      "NOT_FOUND",
      `No listing matches "${plainText(text)}". Try fewer words, the English name or the ISIN.`,
    );
  }
  const width = (field: "symbol" | "exchange" | "kind"): number =>
    Math.max(...matches.map((match) => match[field].length)) + 2;
  for (const match of matches) {
    const columns = (["symbol", "exchange", "kind"] as const).map((field) =>
      match[field].padEnd(width(field)),
    );
    print(json ? JSON.stringify(match) : `${columns.join("")}${match.name}`);
  }
}
