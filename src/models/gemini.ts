import { AIMessage, type BaseMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { z } from "zod";
import type { Client, ClientSettings, Completion, Connection } from "./client.js";
import { geminiHeaders, post } from "./post.js";
import { openSchema } from "./schema.js";

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const count = z.number().nonnegative().catch(0);
const partSchema = z.object({ text: lenient(z.string()), thought: lenient(z.boolean()) });

const replySchema = z.object({
  candidates: lenient(
    z.array(
      z.object({
        content: lenient(z.object({ parts: z.array(partSchema) })),
        finishReason: lenient(z.string()),
      }),
    ),
  ),
  promptFeedback: lenient(z.object({ blockReason: z.string() })),
  usageMetadata: lenient(
    z.object({ promptTokenCount: count, candidatesTokenCount: count, thoughtsTokenCount: count }),
  ),
  modelVersion: lenient(z.string()),
});

function completionOf(body: object): Completion {
  const { candidates, promptFeedback, usageMetadata: usage, modelVersion } = replySchema.parse(body);
  const { content, finishReason = "" } = candidates?.[0] ?? {};
  const refused = promptFeedback || /SAFETY|RECITATION|LANGUAGE|BLOCKLIST|PROHIBITED|SPII/.test(finishReason);
  return {
    text: (content?.parts ?? []).map((part) => (part.thought ? "" : (part.text ?? ""))).join(""),
    ending: refused ? "refused" : /MAX_TOKENS|CONTINUATION/.test(finishReason) ? "truncated" : "finished",
    version: modelVersion,
    tokens: usage && {
      input: usage.promptTokenCount,
      output: usage.candidatesTokenCount + usage.thoughtsTokenCount,
    },
  };
}

/**
 * LangChain's Gemini model with its transport replaced. The stock one takes no `fetch`, leaves the socket open
 * on an abort, sends the older `responseSchema`, and drops the version and the thinking from the reply.
 */
class Gemini extends ChatGoogleGenerativeAI {
  override disableStreaming = true;
  readonly #connection: Connection;

  constructor(id: string, connection: Connection) {
    super({ model: id, apiKey: connection.key, maxRetries: 0 });
    this.#connection = connection;
  }

  override async _generate(
    messages: BaseMessage[],
    options: this["ParsedCallOptions"] & { generationConfig?: object },
  ): Promise<ChatResult> {
    // biome-ignore lint/complexity/useLiteralKeys: the method is private, which is why the version is pinned.
    const request = this["_buildGenerateContentRequest"](messages, options);
    const body = await post(this.#connection, `/models/${encodeURIComponent(this.model)}:generateContent`, {
      headers: geminiHeaders(this.#connection),
      body: { ...request, generationConfig: options.generationConfig },
      signal: options.signal,
    });
    const { text, ending, version, tokens } = completionOf(body);
    const usage_metadata = tokens && {
      input_tokens: tokens.input,
      output_tokens: tokens.output,
      total_tokens: tokens.input + tokens.output,
    };
    const response_metadata = { model_name: version, ending };
    const message = new AIMessage({ content: text, usage_metadata, response_metadata });
    return { generations: [{ text, message }] };
  }
}

/** A client for one Gemini model. */
export function geminiClient({ id, thinking }: ClientSettings, connection: Connection): Client {
  const model = new Gemini(id, connection);
  const thinks = /^gemini-(?![12]\.)/.test(id);
  return async ({ system, user, schema, maxOutput }, config) => {
    const generationConfig = {
      responseMimeType: "application/json",
      responseJsonSchema: openSchema(schema),
      maxOutputTokens: maxOutput,
      ...(thinks && { thinkingConfig: { thinkingLevel: thinking.toUpperCase() } }),
    };
    const options = { ...config, generationConfig };
    const reply = await model.invoke([new SystemMessage(system), new HumanMessage(user)], options);
    const usage = reply.usage_metadata;
    return {
      text: reply.text,
      ending: reply.response_metadata.ending as Completion["ending"],
      version: reply.response_metadata.model_name,
      tokens: usage && { input: usage.input_tokens, output: usage.output_tokens },
    };
  };
}
