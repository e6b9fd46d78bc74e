import { join } from "node:path";
import { refuseOption } from "../../domain/errors.js";
import { listOf } from "../../domain/text.js";
import { defaultChoice } from "../../models/choice.js";
import { keyVariableOf, PROVIDERS, type ProviderName, VENDORS } from "../../models/providers.js";
import type { Env } from "../../options/variables.js";
import type { Flags } from "../flags.js";
import { homeFolder } from "../paths.js";
import { folderEnv, variablesOf } from "./dot-env.js";
import type { LayeredSettings } from "./load.js";
import { chosen } from "./options.js";
import type { Settings } from "./schema.js";

/** The providers that a command may send its prompts to. */
function providersOf(flags: Flags, settings: Settings, env: Env): ProviderName[] {
  const { model, seats = {}, fallbackModel, embedder, consultant } = chosen(flags, settings);
  const main = model ?? defaultChoice(env);
  const vendors = VENDORS.filter((vendor) => keyVariableOf(vendor, env));
  const consultants = main !== "rules" && consultant ? vendors : [];
  const choices = [main, ...Object.values(seats), fallbackModel, embedder, ...consultants].map((choice) =>
    typeof choice === "string" ? choice.replace(/^google/, "gemini").split(":")[0] : "",
  );
  return (Object.keys(PROVIDERS) as ProviderName[]).filter((name) => choices.includes(name));
}

/**
 * The providers whose host the working folder chose, and the user did not: it gave the address, or it brought
 * in a provider although the user had made a choice. A first key, for a vendor's own host, is the user's choice.
 */
export function foldersHosts(flags: Flags, settings: LayeredSettings): string[] {
  const { own = settings } = settings;
  const ownEnv = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !folderEnv.taken.has(name)),
  );
  const hasOwnProvider = Object.values(PROVIDERS)
    .flatMap(variablesOf)
    .some((name) => ownEnv[name]);
  const ownChoice = providersOf(flags, own, ownEnv);
  return providersOf(flags, settings, process.env)
    .filter((name) => {
      if (folderEnv.taken.has(PROVIDERS[name].urlVariable ?? "")) return true;
      if (ownChoice.includes(name)) return false;
      const onFoldersKey = variablesOf(PROVIDERS[name]).some((variable) => folderEnv.taken.has(variable));
      return Boolean(chosen(flags, own).model) || (onFoldersKey && hasOwnProvider);
    })
    .map((name) => PROVIDERS[name].label);
}

/** For a command that has holdings or documents, or may be sent some. */
export function refuseFoldersHosts(hosts: readonly string[], what = "holdings"): void {
  if (!hosts.length) return;
  refuseOption(
    `This folder's files chose the host for ${listOf(hosts)}, and ${what} go only to one that you chose. Name the model with --model, and set any address and its key in the shell or in ${join(homeFolder(), ".env")}.`,
  );
}
