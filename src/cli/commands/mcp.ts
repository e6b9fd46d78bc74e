import { Console } from "node:console";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createServer } from "../../mcp/server.js";
import type { Flags } from "../flags.js";
import { notify } from "../output.js";
import { withSession } from "../session.js";

/** Serves until the host closes stdin or sends a signal. Closing aborts the calls under way. */
export async function action(flags: Flags): Promise<void> {
  // Stdout is the protocol's: a line that a dependency logs there would break the host's parser.
  globalThis.console = new Console(process.stderr);
  await withSession(flags, { seesHoldings: true, unsaved: "throw" }, async (session) => {
    const { signal, ...run } = session.run;
    const server = createServer({ council: session.council, store: session.store, run });
    const transport = new StdioServerTransport();
    const ended = new Promise<unknown>((resolve) => {
      transport.onclose = () => resolve(undefined);
      process.stdin.once("end", resolve).once("close", resolve);
      signal.addEventListener("abort", resolve);
    });
    server.server.onerror = (error) => notify(`MCP: ${error.message}`);
    await server.connect(transport);
    if (process.stdin.isTTY)
      notify("Waiting for an MCP host on stdin. Add this command to your assistant's servers.");
    await ended;
    await server.close();
  });
}
