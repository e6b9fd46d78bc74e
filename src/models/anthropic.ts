import { BaseChatModel, type BaseChatModelCallOptions } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import { z } from "zod";
import { lenient } from "../domain/lenient.js";
import { completionOf } from "./chat-model.js";
import type { Client, ClientSettings, Connection } from "./client.js";
import { post } from "./post.js";
import { unboundedSchema } from "./schema.js";

/** The models before 4.6 take no effort, and do not think unless they are told to. */
const TAKES_NO_EFFORT = /^claude-(3|[a-z]+-4(-[015])?(-\d{8})?$)/;

const replySchema = z.object({
  model: lenient(z.string()),
  content: z.array(z.object({ text: z.string().default("") })).catch([]),
  stop_reason: z.string().catch(""),
  usage: lenient(z.object({ input_tokens: z.number(), output_tokens: z.number() })),
});

/** The Messages API as a LangChain model, so that a run's callbacks and traces see each call. */
class Claude extends BaseChatModel<BaseChatModelCallOptions & { request?: object }> {
  readonly #connection: Connection;

  constructor(
    readonly model: string,
    connection: Connection,
  ) {
    super({});
    this.#connection = connection;
  }

  _llmType(): string {
    return "anthropic";
  }

  async _generate(
    [system, user]: BaseMessage[],
    { request, signal }: this["ParsedCallOptions"],
  ): Promise<ChatResult> {
    const messages = [{ role: "user", content: user?.text }];
    const body = { model: this.model, system: system?.text, messages, ...request };
    const { model, content, stop_reason, usage } = replySchema.parse(
      await post(this.#connection, "/messages", body, { signal }),
    );
    const message = new AIMessage({
      // A block of thinking has no `text`.
      content: content.map(({ text }) => text).join(""),
      response_metadata: { model, stop_reason },
      usage_metadata: usage && { ...usage, total_tokens: usage.input_tokens + usage.output_tokens },
    });
    return { generations: [{ text: message.text, message }] };
  }
}

/** A client for one Claude model. */
export function anthropicClient({ id, thinking }: ClientSettings, connection: Connection): Client {
  const model = new Claude(id, connection);
  const effort = TAKES_NO_EFFORT.test(id) ? undefined : thinking;
  return async ({ system, user, schema, maxOutput }, config) => {
    const format = { type: "json_schema", schema: unboundedSchema(schema) };
    const request = { max_tokens: maxOutput, output_config: { format, effort } };
    const messages = [new SystemMessage(system), new HumanMessage(user)];
    return completionOf(await model.invoke(messages, { ...config, request }));
  };
}
