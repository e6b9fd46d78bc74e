import { CouncilError } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import { drawTable } from "../../report/render/table.js";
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
  const rows = matches.map(({ symbol, exchange, kind, name }) => [symbol, exchange, kind, name]);
  print(json ? matches.map((match) => JSON.stringify(match)).join("\n") : drawTable(["", "", "", ""], rows));
}
