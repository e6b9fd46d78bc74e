import { AIMessage, type BaseMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { z } from "zod";
import { lenient } from "../domain/lenient.js";
import { completionOf } from "./chat-model.js";
import type { Client, ClientSettings, Connection } from "./client.js";
import { post } from "./post.js";
import { openSchema } from "./schema.js";

const count = z.number().nonnegative().catch(0);
const partSchema = z.object({ text: lenient(z.string()), thought: lenient(z.boolean()) });
const candidateSchema = z.object({
  content: lenient(z.object({ parts: z.array(partSchema) })),
  finishReason: lenient(z.string()),
});

const replySchema = z.object({
  candidates: lenient(z.array(candidateSchema)),
  promptFeedback: lenient(z.object({ blockReason: z.string() })),
  usageMetadata: lenient(
    z.object({ promptTokenCount: count, candidatesTokenCount: count, thoughtsTokenCount: count }),
  ),
  modelVersion: lenient(z.string()),
});

function replyIn(body: object): AIMessage {
  const { candidates, promptFeedback, usageMetadata: usage, modelVersion } = replySchema.parse(body);
  const { content, finishReason = "" } = candidates?.[0] ?? {};
  const refused = promptFeedback || /SAFETY|RECITATION|LANGUAGE|BLOCKLIST|PROHIBITED|SPII/.test(finishReason);
  const ended = /MAX_TOKENS|CONTINUATION/.test(finishReason) ? "length" : "stop";
  const input_tokens = usage?.promptTokenCount ?? 0;
  const output_tokens = usage ? usage.candidatesTokenCount + usage.thoughtsTokenCount : 0;
  return new AIMessage({
    content: (content?.parts ?? []).map((part) => (part.thought ? "" : (part.text ?? ""))).join(""),
    response_metadata: { model_name: modelVersion, finish_reason: refused ? "refusal" : ended },
    usage_metadata: usage && { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens },
  });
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
    const { generationConfig, signal } = options;
    const path = `/models/${encodeURIComponent(this.model)}:generateContent`;
    const message = replyIn(await post(this.#connection, path, { ...request, generationConfig }, { signal }));
    return { generations: [{ text: message.text, message }] };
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
    return completionOf(await model.invoke([new SystemMessage(system), new HumanMessage(user)], options));
  };
}
