import { Command } from "commander";
import { type Flags, portfolioOption, withAccountFlags, withCouncilFlags } from "../flags.js";

export function mcpCommand(): Command {
  const command = new Command("mcp").description(
    "serve the council to an AI assistant, as an MCP server on stdio",
  );
  return withAccountFlags(withCouncilFlags(command))
    .addOption(portfolioOption())
    .action(async (flags: Flags) => {
      const { mcp } = await import("../actions/mcp.js");
      await mcp(flags);
    });
}
