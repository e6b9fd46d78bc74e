import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { type AIMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import type { Client, Completion } from "./client.js";
import { withSchema } from "./schema.js";

/** What any LangChain reply says of its text, ending, version and tokens. */
export function completionOf(message: AIMessage): Completion {
  const about: Record<string, unknown> = message.response_metadata ?? {};
  const reason = String(about.finish_reason ?? about.finishReason ?? about.stop_reason ?? about.done_reason);
  const refused = /refusal|content_filter|safety|prohibited/i.test(reason);
  const version = about.model_name ?? about.model;
  const { input_tokens: input, output_tokens: output = 0, total_tokens = 0 } = message.usage_metadata ?? {};
  const toolCall = message.tool_calls?.[0];
  return {
    text: toolCall ? JSON.stringify(toolCall.args) : message.text,
    ending: refused ? "refused" : /length|max_tokens/i.test(reason) ? "truncated" : "finished",
    version: typeof version === "string" ? version : undefined,
    // Some models count their thinking in the total alone.
    tokens: input ? { input, output: Math.max(output, total_tokens - input) } : undefined,
  };
}

function isParseError(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const names = `${error.name} ${error.constructor.name} ${"lc_error_code" in error && error.lc_error_code}`;
  return /SyntaxError|OUTPUT_PARSING|FinishReason|EmptyContent/.test(names);
}

function structured(model: BaseChatModel, schema: Record<string, unknown>) {
  try {
    return model.withStructuredOutput(schema, { name: "report", includeRaw: true });
  } catch {
    return undefined;
  }
}

/**
 * A client for the caller's own chat model. It asks for structured output where the model has it. Otherwise,
 * and in a repair request, the schema goes in the prompt.
 */
export function chatModelClient(model: BaseChatModel): Client {
  let takesSchemas = true;
  const client: Client = async (question, config) => {
    const { system, user, schema, repair } = question;
    const options = { ...config, maxRetries: 0 };
    const bound = takesSchemas && !repair ? structured(model, schema) : undefined;
    const messages = [new SystemMessage(system), new HumanMessage(bound ? user : withSchema(user, schema))];
    try {
      if (!bound) return completionOf(await model.invoke(messages, options));
      const result = await bound.invoke(messages, options);
      // A model may ignore `includeRaw` and give the report alone.
      if (!result?.raw) return { text: JSON.stringify(result) ?? "", ending: "finished" };
      const completion = completionOf(result.raw as AIMessage);
      return completion.text || !result.parsed
        ? completion
        : { ...completion, text: JSON.stringify(result.parsed) };
    } catch (error) {
      if (isParseError(error)) return { text: "", ending: "finished" };
      if (!bound || !/does not support|not supported|unsupported/i.test(String(error))) throw error;
      takesSchemas = false;
      return client(question, config);
    }
  };
  return client;
}
