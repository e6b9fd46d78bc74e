import { z } from "zod";
import { CouncilError, hasCode, messageOf } from "../domain/errors.js";
import { listOf, plainText } from "../domain/text.js";
import { unlessAborted } from "../domain/waiting.js";
import { MODES, type Mode } from "./catalogue.js";
import { parseChoice } from "./choice.js";
import { type Connection, isLocal } from "./client.js";
import { faultOf } from "./faults.js";
import { post } from "./post.js";
import { type Access, connect, keyVariableOf, PROVIDERS, type ProviderName, VENDORS } from "./providers.js";
import { parseReply } from "./reply.js";
import { wireSchema } from "./schema.js";

/** A server of the user's own has first to load its model. */
const TIMEOUT_SECONDS = { hosted: 20, local: 120 };
const QUESTION = {
  system: "You answer in JSON.",
  user: "Say that you are ready.",
  schema: wireSchema(z.object({ ready: z.boolean() })),
  repair: false,
};
const MODELS_SHOWN = 5;

const listSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

/** Whether a provider is set up, and whether a model of its answers. */
interface ModelCheck {
  name: string;
  variable: string;
  configured: boolean;
  ok: boolean;
  detail: string;
}

type Trial = { connection: Connection; signal: AbortSignal };

/** Asks as a seat does: the same client, thinking and cap, and a schema. */
async function tryModel(provider: ProviderName, id: string, mode: Mode, { connection, signal }: Trial) {
  const { thinking, maxOutput } = MODES[mode];
  const client = (await PROVIDERS[provider].load())({ id, thinking }, connection);
  const { text } = await client({ ...QUESTION, maxOutput }, { signal });
  const ok = typeof parseReply(text) === "object";
  const but = ok ? "" : ", but not in the JSON that it was asked for: choose a larger model";
  return { ok, detail: `${id} answers${but}.` };
}

/** For a server that has no default model, when none is chosen. */
async function tryServer(provider: ProviderName, { connection, signal }: Trial) {
  // OpenRouter lists its models without a key.
  const reply = await post(connection, provider === "openrouter" ? "/key" : "/models", undefined, { signal });
  const ids = listSchema.safeParse(reply).data?.data?.map(({ id }) => plainText(id, 60)) ?? [];
  if (provider === "ollama" && !ids.length)
    return { ok: false, detail: 'It has no model: fetch one with "ollama pull".' };
  const has = ids.length ? ` It has ${listOf(ids.slice(0, MODELS_SHOWN))}.` : "";
  return { ok: true, detail: `It answers.${has} Try a model with --model ${provider}:ID.` };
}

async function check(
  provider: ProviderName,
  chosen: string | undefined,
  mode: Mode,
  { env, fetch }: Access,
): Promise<ModelCheck> {
  const { label, keyVariables, urlVariable = "" } = PROVIDERS[provider];
  const setBy = keyVariableOf(provider, env) ?? (env[urlVariable]?.trim() ? urlVariable : undefined);
  const variable = setBy ?? keyVariables[0] ?? urlVariable;
  const about = { name: label, variable, configured: Boolean(setBy ?? chosen) };
  const broken = (detail: string): ModelCheck => ({ ...about, ok: false, detail });
  if (!about.configured) return broken(`Set ${variable} to seat ${label}'s models.`);
  let connection: Connection;
  try {
    connection = connect(provider, env, fetch);
  } catch (error) {
    return broken(messageOf(error));
  }
  const id = chosen ?? (connection.server === "vendor" ? parseChoice(provider, mode)?.id : undefined);
  const name = id ? `${provider}:${id}` : label;
  const seconds = TIMEOUT_SECONDS[isLocal(connection) && id ? "local" : "hosted"];
  const signal = AbortSignal.timeout(seconds * 1000);
  const remedy = isLocal(connection)
    ? `Start the server, or check ${urlVariable}.`
    : "Check the network, or try again later.";
  try {
    const trial = { connection, signal };
    const trying = id ? tryModel(provider, id, mode, trial) : tryServer(provider, trial);
    return { ...about, ...(await unlessAborted(trying, signal)) };
  } catch (error) {
    if (signal.aborted) return broken(`${name} did not answer within ${seconds} s. ${remedy}`);
    const fault = faultOf(error, {
      name,
      key: connection.key,
      keyVariable: keyVariables.length ? variable : undefined,
    });
    if (!id && hasCode(fault, "UNKNOWN_MODEL"))
      return broken(`${label} has no list of models there: check ${urlVariable}, which mostly ends in /v1.`);
    if (fault instanceof CouncilError) return broken(fault.message);
    if (fault.kind !== "throttled")
      return broken(`${name} ${fault.what}.${fault.kind === "rejected" ? "" : ` ${remedy}`}`);
    return { ...about, ok: true, detail: `The key is accepted, but ${name} is at its rate limit for now.` };
  }
}

/** Tries each of the models that are chosen, and each other provider that is set up, with one small request. */
export async function checkModels(
  access: Access,
  { mode = "quick", choices = [] }: { mode?: Mode; choices?: readonly string[] } = {},
): Promise<ModelCheck[]> {
  const chosen = choices.flatMap((choice) => parseChoice(choice, mode) ?? []);
  const checks = (Object.keys(PROVIDERS) as ProviderName[]).flatMap((provider) => {
    const ids = new Set(chosen.filter((one) => one.provider === provider).map(({ id }) => id));
    return (ids.size ? [...ids] : [undefined]).map((id) => check(provider, id, mode, access));
  });
  // Only a provider with a default model is offered to a user who has not set it up.
  const offered = VENDORS.map((vendor) => PROVIDERS[vendor].label);
  return (await Promise.all(checks)).filter(({ name, configured }) => configured || offered.includes(name));
}
