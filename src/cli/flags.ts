import type { COMMAND_OPTIONS } from "../options/command.js";
import type { CouncilOptions } from "../options/council.js";
import type { OptionsOf } from "../options/option.js";
import type { RunOptions } from "../options/run.js";

/** The flags that were given, each under its option's name: `--budget` is `budgetUsd`. */
export interface Flags
  extends CouncilOptions,
    Omit<RunOptions, "portfolio">,
    OptionsOf<typeof COMMAND_OPTIONS> {
  model?: string;
  fallbackModel?: string;
  /** The path of its file. */
  portfolio?: string;
  /** A list of tickers. */
  file?: string;
  /** Files of an index's members. */
  members?: string[];
  json?: boolean;
  csv?: boolean;
  verbose?: boolean;
  html?: string;
  markdown?: string;
}
