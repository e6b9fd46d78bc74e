import { Command, InvalidArgumentError, Option } from "commander";
import { STRATEGY_NAMES } from "../../domain/book/names.js";
import { messageOf } from "../../domain/errors.js";
import { OPTIONS } from "../../options/command.js";
import { helpOf, type Value } from "../../options/option.js";
import type { Flags } from "../flags.js";

const HEADINGS = { council: "Council:", account: "Account and policy:", listing: "The listing:" };

/** An option, or a group of them. */
type Shared = keyof Flags | keyof typeof HEADINGS;

/** What a command takes that puts listings before the council. */
export const ANALYSIS: readonly Shared[] = ["settings", "council", "account", "asOf", "concurrency"];

/** A kind of value as commander's parser of a flag. */
export function parserOf<Type>({ read }: Value<Type>): (text: string, earlier?: unknown) => Type | string {
  return (text, earlier) => {
    try {
      return read ? read(text, earlier as Type) : text;
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
}

/** Is given the command's arguments, and then its flags. */
type Action = (...args: never[]) => Promise<void>;

/** A command, with a method for each set of flags that several share. */
export class CliCommand extends Command {
  override createCommand(name?: string): CliCommand {
    return new CliCommand(name);
  }

  subcommand(name: string, description: string): CliCommand {
    return this.command(name).description(description);
  }

  /** Its code is loaded only when it runs, so that `--help` is instant. */
  runs<Name extends string = "action">(
    load: () => Promise<Record<NoInfer<Name>, Action>>,
    name = "action" as Name,
  ): this {
    return this.action(async (...args) => (await load())[name](...(args as never[])));
  }

  /** Adds the flags of these options, less any that are `without`. */
  shared(wanted: readonly Shared[], without: readonly Shared[] = []): this {
    for (const [name, declaration] of Object.entries(OPTIONS)) {
      const { flag, value, group } = declaration;
      const isIn = (names: readonly Shared[]): boolean => names.some((one) => one === name || one === group);
      if (!flag || !isIn(wanted) || isIn(without)) continue;
      const option = new Option(flag, helpOf(declaration));
      option.attributeName = () => name;
      if (value.choices) option.choices(value.choices);
      if (value.read) option.argParser(parserOf(value));
      this.addOption(group ? option.helpGroup(HEADINGS[group]) : option);
    }
    return this;
  }

  /** Gives shared flags the help that is true of this command. */
  reword(help: Readonly<Record<string, string>>): this {
    for (const option of this.options) option.description = help[option.name()] ?? option.description;
    return this;
  }

  choice(flag: string, help: string, choices: readonly string[]): this {
    return this.addOption(new Option(flag, help).choices(choices));
  }

  strategy(): this {
    return this.choice("--strategy <name>", "what decides the orders (default: council)", STRATEGY_NAMES);
  }

  tickerFile(): this {
    return this.option("--file <file>", "read tickers from a list or a CSV; - is stdin");
  }

  members(): this {
    const help = "take only an index's members of the day; repeat it for a file of changes";
    return this.option("--members <file>", help, (file, earlier: string[] = []) => [...earlier, file]);
  }

  json(what?: string): this {
    return this.option("--json", what ? `print JSON, ${what}` : "print JSON");
  }

  csv(...rivals: string[]): this {
    const option = new Option("--csv", "print the table as CSV").conflicts(["json", ...rivals]);
    return this.addOption(option.helpGroup("Output:"));
  }

  reportFiles(): this {
    this.option("--html <file>", "write a self-contained page");
    return this.option("--markdown <file>", "write the report as Markdown").optionsGroup("Options:");
  }

  /** For a result that is a page. `verbose` says what that flag adds. */
  pageOutput(verbose = "show every seat"): this {
    return this.optionsGroup("Output:").option("--verbose", verbose).json("one result a line").reportFiles();
  }

  /** For a list of tickers whose result is a table. */
  tableOutput(json: string): this {
    return this.tickerFile().optionsGroup("Output:").json(json).csv().reportFiles();
  }
}
