import { listOf, plainText } from "../../domain/text.js";
import { chromaClient, parseChromaUrl } from "../../memory/recall/chroma.js";
import { openStore } from "../../memory/store.js";
import { checkModels } from "../../models/check.js";
import { embedderFor } from "../../models/embedders.js";
import type { Access } from "../../models/providers.js";
import { type Env, VARIABLES, type VariableName } from "../../options/variables.js";
import { AlpacaClient } from "../../tools/alpaca/client.js";
import { telegram } from "../../tools/telegram.js";
import type { Flags } from "../flags.js";
import { type Checkup, faultIn, SAMPLE } from "./probe.js";
import { checkSources } from "./sources.js";

/** Something that is tried by reading from it: no order and no message is sent. */
interface Service extends Pick<Checkup, "kind" | "name"> {
  /** It is off unless one of these is set. */
  variables?: readonly [VariableName, ...VariableName[]];
  read(signal: AbortSignal): Promise<unknown>;
  /** What to say when it answers, if not what its variable gives. */
  works?: string;
  /** What to check when it refuses, where its error names no remedy. */
  check?: string;
}

function servicesOf(access: Access, location: string, embedder?: string): (Service | false)[] {
  const { STOCK_COUNCIL_DATABASE_URL: url, CHROMA_URL: chromaUrl = "" } = access.env;
  return [
    {
      kind: "memory",
      name: "store",
      variables: url ? ["STOCK_COUNCIL_DATABASE_URL"] : undefined,
      read: () =>
        openStore(location).then((store) => store.history({ limit: 1 }).finally(() => store.close())),
      // A database's URL may hold its password.
      works: `Analyses are kept in ${url ? "the database of STOCK_COUNCIL_DATABASE_URL" : plainText(location)}.`,
    },
    {
      kind: "memory",
      name: "chroma",
      variables: ["CHROMA_URL"],
      read: async () => (await chromaClient(parseChromaUrl(chromaUrl), access)).countCollections(),
      works: "Past cases are searched in Chroma.",
      check: "CHROMA_URL, the server and, for Chroma Cloud, CHROMA_API_KEY",
    },
    embedder !== undefined && {
      kind: "memory",
      name: "embedder",
      read: () => embedderFor(embedder, access).embedQuery(SAMPLE.name),
      works: "It gives vectors.",
      check: "the embedder in the settings",
    },
    {
      kind: "book",
      name: "alpaca",
      variables: ["APCA_API_KEY_ID", "APCA_API_SECRET_KEY"],
      read: (signal) => new AlpacaClient(access, signal).account(),
    },
    {
      kind: "book",
      name: "telegram",
      variables: ["TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID"],
      read: (signal) => telegram(access).call("getMe", {}, signal),
    },
  ];
}

async function checkService(
  { kind, name, variables, read, works, check }: Service,
  env: Env,
): Promise<Checkup> {
  const about = { kind, name, variable: variables?.[0] ?? null };
  const gives = variables && VARIABLES[variables[0]].gives;
  if (variables?.every((variable) => !env[variable]))
    return { ...about, status: "off", detail: `Set ${listOf(variables)} to add ${gives}.` };
  const fault = await faultIn(read, check);
  if (!fault) return { ...about, status: "ok", detail: works ?? `Gives ${gives}.` };
  return {
    ...about,
    status: "broken",
    detail: check ? `Failed: ${fault.cause}. ${fault.remedy}` : `${fault.cause}.`,
  };
}

async function checkSeats(
  access: Access,
  { mode, model, fallbackModel, seats = {} }: Flags,
): Promise<Checkup[]> {
  const choices = [model, fallbackModel, ...Object.values(seats)].filter((one) => typeof one === "string");
  return (await checkModels(access, { mode, choices })).map(({ name, variable, configured, ok, detail }) => {
    const status = ok ? "ok" : configured ? "broken" : "off";
    return { kind: "model", name, variable, status, detail };
  });
}

/** Tries every source, model and store that the environment and the options set up, all at once. */
export async function checkUp(
  env: Env,
  location: string,
  fetch?: Access["fetch"],
  options: Flags = {},
): Promise<Checkup[]> {
  const access = { env, fetch };
  const services = servicesOf(access, location, options.embedder).map((one) =>
    one ? checkService(one, env) : [],
  );
  return (await Promise.all([...checkSources(access), checkSeats(access, options), ...services])).flat();
}
