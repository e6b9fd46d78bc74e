import { refuseOption } from "../domain/errors.js";
import { isLoopback } from "../http/dispatcher.js";
import type { Env, VariableName } from "../options/variables.js";
import type { Client, ClientSettings, Connection } from "./client.js";

/** The keys, and the `fetch` to use them with. */
export type Access = { env: Env; fetch?: typeof fetch };

export interface Provider {
  label: string;
  /** Where its key may be; the first that is set is used. */
  keyVariables: readonly VariableName[];
  /** Moves it to another server, which may need no key. */
  urlVariable?: VariableName;
  baseUrl(address: string | undefined): string;
  /** The headers that carry a key, where it is no bearer token. */
  headers?(key: string): Record<string, string>;
  /** Imports its client, which is slow to load. */
  load(): Promise<(settings: ClientSettings, connection: Connection) => Client>;
}

const loadOpenai = async () => (await import("./openai.js")).openaiClient;

const OLLAMA_PORT = "11434";

/** Ollama's own variable may be a bare host, with or without a port. */
function ollamaUrl(host = "127.0.0.1"): string {
  const url = host.includes("://") ? host : `http://${/:\d+$/.test(host) ? host : `${host}:${OLLAMA_PORT}`}`;
  return url.endsWith("/v1") ? url : `${url}/v1`;
}

const TABLE = {
  gemini: {
    label: "Gemini",
    keyVariables: ["GOOGLE_API_KEY", "GEMINI_API_KEY"],
    baseUrl: () => "https://generativelanguage.googleapis.com/v1beta",
    headers: (key) => ({ "x-goog-api-key": key }),
    load: async () => (await import("./gemini.js")).geminiClient,
  },
  openai: {
    label: "OpenAI",
    keyVariables: ["OPENAI_API_KEY"],
    urlVariable: "OPENAI_BASE_URL",
    baseUrl: (address) => address ?? "https://api.openai.com/v1",
    load: loadOpenai,
  },
  anthropic: {
    label: "Anthropic",
    keyVariables: ["ANTHROPIC_API_KEY"],
    baseUrl: () => "https://api.anthropic.com/v1",
    headers: (key) => ({ "x-api-key": key, "anthropic-version": "2023-06-01" }),
    load: async () => (await import("./anthropic.js")).anthropicClient,
  },
  ollama: {
    label: "Ollama",
    keyVariables: [],
    urlVariable: "OLLAMA_HOST",
    baseUrl: ollamaUrl,
    load: loadOpenai,
  },
  openrouter: {
    label: "OpenRouter",
    keyVariables: ["OPENROUTER_API_KEY"],
    baseUrl: () => "https://openrouter.ai/api/v1",
    load: loadOpenai,
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof TABLE;
export const PROVIDERS: Record<ProviderName, Provider> = TABLE;

/** The providers that have default models, in the order in which their keys choose one. */
export const VENDORS = ["gemini", "openai", "anthropic"] as const;

export const isVendor = (name: string): name is (typeof VENDORS)[number] =>
  VENDORS.some((one) => one === name);

/** A private network's addresses and names, a bare name among them. */
const PRIVATE = /^((10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+|[\w-]+|.+\.(local|lan|internal))$/;

function serverAt(name: ProviderName, { hostname, port }: URL): Connection["server"] {
  if (name === "ollama" || port === OLLAMA_PORT) return "ollama";
  if (isLoopback(hostname) || PRIVATE.test(hostname)) return "local";
  return name === "gemini" || name === "anthropic" || hostname.endsWith("api.openai.com")
    ? "vendor"
    : "hosted";
}

/** The variable that holds a provider's key, if one does. */
export function keyVariableOf(name: ProviderName, env: Env): string | undefined {
  return PROVIDERS[name].keyVariables.find((variable) => env[variable]?.trim());
}

/** Throws `BAD_OPTION` when the environment lacks the provider's key or garbles its address. */
export function connect(name: ProviderName, env: Env, send: typeof fetch | undefined): Connection {
  const { label, keyVariables, urlVariable, baseUrl: urlFor, headers } = PROVIDERS[name];
  const variable = keyVariableOf(name, env);
  const key = variable && env[variable]?.trim();
  const address = (urlVariable && env[urlVariable]?.trim().replace(/\/+$/, "")) || undefined;
  if (!key && !address && keyVariables.length)
    refuseOption(`${label} needs a key: set ${keyVariables.join(" or ")}.`);
  if (key && /[^!-~]/.test(key))
    refuseOption(`${variable} holds a character that no key has: copy the key again.`);
  const baseUrl = urlFor(address);
  if (!/^https?:\/\/[^@]+$/.test(baseUrl) || !URL.canParse(baseUrl))
    refuseOption(
      `${urlVariable} must be an address such as http://localhost:8000/v1, with no password in it.`,
    );
  return {
    baseUrl,
    server: serverAt(name, new URL(baseUrl)),
    key,
    keyVariable: variable,
    headers: key ? (headers?.(key) ?? { authorization: `Bearer ${key}` }) : {},
    fetch: send,
  };
}
