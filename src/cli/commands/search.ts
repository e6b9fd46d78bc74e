import { Command } from "commander";

export function searchCommand(): Command {
  return new Command("search")
    .description("find a ticker from a company's name or ISIN")
    .argument("<name...>", "such as Toyota or GB0005405286")
    .option("--json", "print JSON, one match a line")
    .action(async (words: string[], flags: { json?: boolean }) => {
      const { search } = await import("../actions/search.js");
      await search(words.join(" "), flags);
    });
}
