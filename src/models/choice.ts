import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { refuseOption } from "../domain/errors.js";
import { plainText } from "../domain/text.js";
import type { Env } from "../options/variables.js";
import { MODES, type Mode } from "./catalogue.js";
import { isVendor, keyVariableOf, PROVIDERS, type ProviderName, VENDORS } from "./providers.js";

/**
 * Who takes a seat: `"rules"`, `"gemini"`, `"openai"` or `"anthropic"`, each with or without `:ID`,
 * `"ollama:ID"`, `"openrouter:ID"`, or any LangChain chat model.
 */
export type ModelChoice = string | BaseChatModel;

/** A choice made definite. The twins are `undefined`. */
export type Chosen =
  | { provider: ProviderName; id: string; own?: undefined }
  | { provider: string; id: string; own: BaseChatModel };

function ownModel(model: BaseChatModel): Chosen {
  const { model: id, modelName } = model as { model?: unknown; modelName?: unknown };
  const name = [id, modelName].find((one) => typeof one === "string") ?? model.getName();
  return { provider: model._llmType(), id: name, own: model };
}

/** Reads a choice, or throws `BAD_OPTION`. */
export function parseChoice(choice: ModelChoice, mode: Mode): Chosen | undefined {
  if (typeof choice !== "string") {
    if (typeof choice?.invoke === "function" && typeof choice._llmType === "function")
      return ownModel(choice);
    refuseOption('A model must be a name such as "gemini", or a LangChain chat model.');
  }
  if (choice === "rules") return undefined;
  const [, written = "", id] = /^([a-z]+)(?::(\w[\w.:/@+-]{0,199}))?$/.exec(choice) ?? [];
  const provider = written === "google" ? "gemini" : written;
  if (isVendor(provider)) {
    return { provider, id: id?.replace(/^models\//, "") ?? MODES[mode][provider] };
  }
  if (id && Object.hasOwn(PROVIDERS, provider)) return { provider: provider as ProviderName, id };
  // A key pasted in the wrong place must not be printed.
  const shown = /^(sk-|AIza)/.test(choice) ? "" : ` "${plainText(choice, 60)}"`;
  refuseOption(
    `Bad model${shown}: use rules, gemini, openai, anthropic or PROVIDER:ID, where PROVIDER is one of ${Object.keys(PROVIDERS).join(", ")}.`,
  );
}

/** Gemini when its key is set, else OpenAI, else Anthropic, else the twins. */
export function defaultChoice(env: Env): ModelChoice {
  return VENDORS.find((vendor) => keyVariableOf(vendor, env)) ?? "rules";
}

/** The most independent second opinion that the keys allow: another vendor, else another model. */
export function consultantFor(main: Chosen | undefined, mode: Mode, env: Env): Chosen | undefined {
  if (!main) return undefined;
  const vendor = /^google/.test(main.provider) ? "gemini" : main.provider;
  const other = (["openai", "gemini", "anthropic"] as const).find(
    (one) => one !== vendor && keyVariableOf(one, env),
  );
  if (other) return { provider: other, id: MODES[mode][other] };
  if (main.own || !isVendor(main.provider)) return main;
  // Another server is unlikely to have OpenAI's ids.
  if (main.provider === "openai" && env.OPENAI_BASE_URL && !main.id.startsWith("gpt-")) return main;
  const { provider } = main;
  return { provider, id: MODES[main.id === MODES.deep[provider] ? "quick" : "deep"][provider] };
}
