import { Command } from "commander";
import { type Flags, type OutputFlags, reword, withOutputFlags, withSomeCouncilFlags } from "../flags.js";

export type ProbeFlags = Flags & OutputFlags;

/** The rest shape a debate, and a probe holds none. */
const KEPT = ["settings", "mode", "model", "consultant", "timeout", "budget", "rpm"];

export function probeCommand(): Command {
  const command = new Command("probe")
    .description("find a model's knowledge cutoff by asking it for past prices")
    .argument("[tickers...]", "what to ask about (default: the S&P 500 and four large companies)");
  withSomeCouncilFlags(command, (name) => KEPT.includes(name));
  return reword(withOutputFlags(command), { verbose: "show every month" })
    .option("--fresh", "ask again, even if the replies are in the cache")
    .action(async (tickers: string[], flags: ProbeFlags) => {
      const { runProbe } = await import("../actions/probe.js");
      await runProbe(tickers, flags);
    });
}
