interface Schema {
  type?: string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
}

interface GeminiRequest {
  systemInstruction: { parts: { text: string }[] };
  contents: { parts: { text: string }[] }[];
  generationConfig: { responseJsonSchema: Schema };
}

interface OpenAiRequest {
  model: string;
  messages: { content: string }[];
  response_format: { json_schema: { schema: Schema } };
}

const READINGS = [
  "which supports the case over this horizon, though it leaves little room for a weak quarter",
  "and the market has yet to give the company much credit for that, to judge by its peers",
  "so the next results matter more than usual for anyone who buys at the current price",
  "a level that looks sustainable while orders hold up and costs stay under control",
  "which a cautious investor should weigh against the gaps in what is known today",
];

/** A valid reply that fills every list, with a sentence of about 22 words that quotes a fact for each claim. */
function replyTo(prompt: string, schema: Schema): string {
  const facts = [...prompt.matchAll(/^\[([\w.-]+)\] ([^:\n]+): (.+)$/gm)];
  const quotable = facts.filter(([line]) => !line.includes("«"));
  // Seats start at different places, since a brief shows a repeated sentence only once.
  let said = prompt.length;
  const claim = (): object => {
    said++;
    const [, id, label, value] = quotable[said % quotable.length] ?? facts[said % facts.length] ?? [];
    const opening = quotable.length ? `${label} is ${value}` : "The latest reports point the same way";
    const evidence = new Set([id, facts[(said * 7) % facts.length]?.[1]]);
    return { text: `${opening}, ${READINGS[said % READINGS.length]}.`, evidence: [...evidence] };
  };
  const fill = (node: Schema): unknown => {
    const { type, minimum = 0, maximum = minimum + 2, maxItems = 0, items = {}, properties = {} } = node;
    if (node.enum) return node.enum[0];
    if (type === "boolean") return true;
    if (type === "array") return Array.from({ length: maxItems }, () => fill(items));
    if (type !== "object") return (minimum + maximum) / 2;
    const fields = Object.entries(properties).map(([name, field]) => [name, fill(field)]);
    return { ...Object.fromEntries(fields), ...("evidence" in properties && claim()) };
  };
  return JSON.stringify(fill(schema));
}

const tokensIn = (text: string): number => Math.ceil(text.length / 4);

function answer(texts: string[], schema: Schema): { text: string; input: number; output: number } {
  const prompt = texts.join("\n");
  const text = replyTo(prompt, schema);
  return { text, input: tokensIn(prompt + JSON.stringify(schema)), output: tokensIn(text) };
}

function gemini({ systemInstruction, contents, generationConfig }: GeminiRequest): object {
  const texts = [systemInstruction, ...contents].flatMap(({ parts }) => parts.map(({ text }) => text));
  const { text, input, output } = answer(texts, generationConfig.responseJsonSchema);
  return {
    candidates: [{ content: { role: "model", parts: [{ text }] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: input, candidatesTokenCount: output },
  };
}

function openai({ model, messages, response_format }: OpenAiRequest): object {
  const texts = messages.map(({ content }) => content);
  const { text, input, output } = answer(texts, response_format.json_schema.schema);
  return {
    model,
    choices: [{ message: { role: "assistant", content: text }, finish_reason: "stop" }],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  };
}

/** Each vendor's wire, by host. Usage is characters / 4, the schema's included. */
export const MODEL_HOSTS: Readonly<Record<string, (body: string) => object>> = {
  "generativelanguage.googleapis.com": (body) => gemini(JSON.parse(body)),
  "api.openai.com": (body) => openai(JSON.parse(body)),
};
