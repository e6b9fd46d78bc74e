import { z } from "zod";
import { CouncilError, refuseOption } from "../domain/errors.js";
import { parseChoice } from "./choice.js";
import { faultOf } from "./faults.js";
import { post } from "./post.js";
import { type Access, connect } from "./providers.js";

const DEFAULTS = new Map([
  ["gemini", "gemini:gemini-embedding-001"],
  ["google", "gemini:gemini-embedding-001"],
  ["openai", "openai:text-embedding-3-small"],
]);
/** Within Gemini's 2,048 tokens, the smallest input limit of the defaults. */
const LONGEST_TEXT = 6000;
const GEMINI_DIMENSIONS = 768;
const TIMEOUT_MS = 15_000;

const vector = z.array(z.number()).refine((values) => values.some(Boolean));
const replySchema = z.union([
  z.object({ embedding: z.object({ values: vector }) }).transform((reply) => reply.embedding.values),
  z
    .object({ data: z.tuple([z.object({ embedding: vector })]) })
    .transform((reply) => reply.data[0].embedding),
]);

function requestFor(provider: string, id: string, text: string): [path: string, body: object] {
  if (provider !== "gemini") return ["/embeddings", { model: id, input: text }];
  const body = { content: { parts: [{ text }] }, outputDimensionality: GEMINI_DIMENSIONS };
  return [`/models/${encodeURIComponent(id)}:embedContent`, body];
}

/**
 * An embedder for `"gemini"`, `"openai"` or `"PROVIDER:ID"`. Its vectors have length 1. It calls the API itself,
 * because LangChain's Gemini embedder takes no `fetch` and turns a failure into empty vectors.
 */
export function embedderFor(
  choice: string,
  { env, fetch }: Access,
): { name: string; embedQuery(text: string): Promise<number[]> } {
  const chosen = parseChoice(DEFAULTS.get(choice) ?? choice, "quick");
  if (!chosen || chosen.own) refuseOption("Bad embedder: use gemini, openai or PROVIDER:ID.");
  const { provider, id } = chosen;
  if (provider === "anthropic")
    refuseOption(
      "Anthropic has no embeddings. Drop the embedder, and similar cases are found by their facts; or use gemini, openai or ollama:ID.",
    );
  const name = `${provider}:${id}`;
  const connection = connect(provider, env, fetch);
  return {
    name,
    async embedQuery(text) {
      const request = requestFor(provider, id, text.slice(0, LONGEST_TEXT));
      const reply = await post(connection, ...request, { timeoutMs: TIMEOUT_MS }).catch((error) => {
        const fault = faultOf(error, { ...connection, name });
        throw fault instanceof Error
          ? fault
          : new CouncilError("SOURCE_UNAVAILABLE", `${name} ${fault.what}.`);
      });
      const values = replySchema.safeParse(reply).data;
      if (!values) throw new CouncilError("SOURCE_UNAVAILABLE", `${name} answered without a vector.`);
      const length = Math.hypot(...values);
      return values.map((value) => value / length);
    },
  };
}
