import { json } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { quotaNotices } from "../../src/cli/session.js";
import { createCouncil, engineOf } from "../../src/council.js";
import { createModels } from "../../src/models/models.js";
import { parseReply } from "../../src/models/reply.js";
import { aCall, after, failing, fakeClock, finish, GOOD, KEY, never, serve, stage, WIRES } from "./stage.js";

const OLLAMA = { model: "ollama:q" };
const COMPATIBLE = { model: "openai:q", env: { OPENAI_BASE_URL: "http://localhost:8080/v1" } };
const saying = (url) =>
  url.endsWith("/api/chat") ? Response.json({ message: { content: GOOD } }) : WIRES.openai.says();
const twelve = (models) => Promise.all(Array.from({ length: 12 }, (_, vote) => models.ask(aCall({ vote }))));

/** Models on a loopback server, whose `respond(path, body)` gives a status and a body. */
async function served(model, respond) {
  const bodies = [];
  const host = await serve(async (request, response) => {
    const body = await json(request);
    bodies.push(body);
    const [status, reply] = await respond(request.url, body);
    response.writeHead(status).end(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  const env = { OLLAMA_HOST: host, OPENAI_BASE_URL: `http://${host}/v1` };
  return { bodies, models: createModels({ mode: "quick", consultant: false, env, model }) };
}
const completion = (content, more = {}) => ({
  choices: [{ finish_reason: "stop", message: { content } }],
  ...more,
});

describe.each([OLLAMA, COMPATIBLE])("$model", (options) => {
  it("has no seat time out on a server that takes five minutes for each request, one at a time", async () => {
    await fakeClock();
    let line = Promise.resolve();
    const { models, requests } = stage(
      options,
      (_, { url }) => (line = line.then(() => after(300_000, saying(url)))),
    );
    for (const answer of await finish(twelve(models))) expect(answer).toHaveProperty("value");
    expect(requests).toHaveLength(12);
  });

  it("is not slowed on a server that takes many at once, and still gives up on one that hangs", async () => {
    await fakeClock();
    const { models, requests } = stage(options, (count, { url }) =>
      count > 12 ? never() : after(1000, saying(url)),
    );
    await finish(twelve(models));
    expect(requests.at(-1).at).toBe(0);
    expect((await finish(models.ask(aCall()))).failure).toContain("did not answer within 600 s");
  });

  it("takes turns on a server that refuses a second request", async () => {
    await fakeClock();
    let busy = false;
    const { models } = stage(options, async (_, { url }) => {
      if (busy) return failing(503, "Server is busy; please try again later.");
      busy = true;
      await after(30_000);
      busy = false;
      return saying(url);
    });
    for (const answer of await finish(twelve(models))) expect(answer).toHaveProperty("value");
  });

  it("is shown the schema", async () => {
    const { models, requests } = stage(options, (_, { url }) => saying(url));
    await models.ask(aCall());
    expect(requests[0].body.messages[1].content).toContain('["up","down"]');
  });
});

describe("a small context", () => {
  const long = aCall({ user: "A fact. ".repeat(3000) });

  it("is enlarged on Ollama, which reads only so much of a prompt", async () => {
    const { models, bodies } = await served("ollama:q", (path, { messages, options }) => {
      const read = Math.min(messages[1].content.length / 3, options.num_ctx ?? 4096);
      return [200, { message: { content: GOOD }, prompt_eval_count: Math.round(read), eval_count: 5, path }];
    });
    expect((await models.ask(long)).usage.inputTokens).toBeGreaterThan(8000);
    await models.ask(aCall());
    expect(bodies.map(({ options, format }) => [options.num_ctx, format.required])).toEqual(
      Array(2).fill([16_384, ["view"]]),
    );
  });

  it("fails the seat where a server cut the prompt without a word", async () => {
    const { models } = await served("openai:q", () => [
      200,
      completion(GOOD, { usage: { prompt_tokens: 4096, completion_tokens: 5 } }),
    ]);
    expect((await models.ask(long)).failure).toMatch(/too small a context.*4096.*load it with 16,384/);
  });

  it("gets no cap where the server refuses one that it could not hold", async () => {
    const { models, bodies } = await served("openai:q", (_, { max_tokens }) =>
      max_tokens
        ? [400, { message: "This model's maximum context length is 8192 tokens." }]
        : [200, completion(GOOD)],
    );
    expect(await models.ask(aCall())).toHaveProperty("value");
    expect(bodies.map(({ max_tokens }) => max_tokens)).toEqual([16_384, undefined]);
  });
});

it("an Ollama address with only the compatible API is asked through that", async () => {
  const { models, bodies } = await served("ollama:q", (path) =>
    path === "/v1/chat/completions" ? [200, completion(GOOD)] : [404, "404 page not found"],
  );
  for (const vote of [1, 2]) expect(await models.ask(aCall({ vote }))).toHaveProperty("value");
  expect(bodies).toHaveLength(3);
});

describe("thinking", () => {
  const DRAFT = 'Perhaps:\n```json\n{"view":"down"}\n```\nNo.';

  it.each([
    ["<think>", "</think>"],
    ["<thinking>", "</thinking>"],
    ["<thought>", "</thought>"],
    ["<REASONING_SCRATCHPAD>", "</REASONING_SCRATCHPAD>"],
    ["<seed:think>", "</seed:think>"],
    ["[THINK]", "[/THINK]"],
    ["◁think▷", "◁/think▷"],
    ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"],
    ["<|channel>thought", "<channel|>"],
  ])("in %s is never taken for the answer", (opens, closes) => {
    for (const reply of [
      opens + DRAFT + closes + GOOD,
      DRAFT + closes + GOOD,
      GOOD + opens + DRAFT + closes,
    ]) {
      expect(parseReply(reply)).toEqual({ view: "up" });
    }
    expect(parseReply(opens + DRAFT)).toBeUndefined();
  });

  it("that uses up the cap is turned off, for that seat and the next", async () => {
    const { models, bodies } = await served("ollama:q", (_, { think }) => [
      200,
      think === false
        ? { message: { content: GOOD } }
        : { message: { content: "", thinking: DRAFT }, done_reason: "length" },
    ]);
    for (const vote of [1, 2])
      expect(await models.ask(aCall({ vote }))).toMatchObject({ value: { view: "up" } });
    expect(bodies.map(({ think }) => think)).toEqual([undefined, false, false]);
  });
});

describe("OpenRouter", () => {
  const ask = (status, message) =>
    stage({ model: "openrouter:a/b", env: { OPENROUTER_API_KEY: KEY } }, () =>
      failing(status, message),
    ).models.ask(aCall());

  it.each([
    [403, "Key limit exceeded (monthly limit).", "QUOTA_SPENT"],
    [404, "No endpoints found matching your data policy.", "BAD_OPTION"],
    [404, "No endpoints found for a/b.", "UNKNOWN_MODEL"],
    [401, "User not found.", "BAD_KEY"],
  ])("%d %s is %s", (status, message, code) => expect(ask(status, message)).rejects.toMatchObject({ code }));

  it("blames no key for another 403", async () => {
    expect((await ask(403, "Not available in your region.")).failure).toContain(
      "Not available in your region",
    );
  });
});

it("a free Gemini key's quota is told where an analysis takes most of it", () => {
  const noticesFor = (options) =>
    quotaNotices(engineOf(createCouncil({ env: { GOOGLE_API_KEY: KEY }, ...options })));
  expect(noticesFor({ mode: "deep" })).toEqual([expect.stringMatching(/20 requests a day.*up to 17/)]);
  expect(noticesFor({ model: "gemini:gemini-pro-latest" })).toEqual([expect.stringContaining("no requests")]);
  expect([noticesFor({ consultant: true }), noticesFor({ mode: "deep", model: "rules" })]).toEqual([[], []]);
});
