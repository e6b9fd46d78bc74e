import { Annotation, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { expect, it } from "vitest";
import { scriptedCouncil } from "../support/scripted-council.js";

const thread = { configurable: { thread_id: "one" } };
const ticker = "KESTREL.L";
const refusal = () => new Response("{}", { status: 401 });

const hostOf = ({ council }, checkpointer = new MemorySaver()) =>
  new StateGraph(
    Annotation.Root({
      ...MessagesAnnotation.spec,
      ticker: Annotation(),
      options: Annotation(),
      analysis: Annotation(),
    }),
  )
    .addNode("council", council.graph)
    .addEdge(START, "council")
    .compile({ checkpointer });

it("throws one error with a code when several seats fail together", async () => {
  await expect(hostOf(scriptedCouncil({}, refusal)).invoke({ ticker }, thread)).rejects.toMatchObject({
    code: "BAD_KEY",
  });
});

it("refuses a host's own options by name, and takes null for none", async () => {
  const host = hostOf(scriptedCouncil());
  await expect(host.invoke({ ticker, options: { theme: "dark" } }, thread)).rejects.toMatchObject({
    code: "BAD_OPTION",
    message: expect.stringContaining('"theme" is not known'),
  });
  expect((await host.invoke({ ticker, options: null }, thread)).analysis.turns).toHaveLength(12);
});

it("refuses a review without a checkpointer before any seat is paid for", async () => {
  const { council, calls } = scriptedCouncil({ review: true });
  await expect(council.graph.invoke({ ticker })).rejects.toThrow(/needs a checkpointer/);
  expect(calls).toEqual([]);
});

it("resumes a crashed run from the seat that failed, but not with another line-up", async () => {
  const saver = new MemorySaver();
  const crashing = scriptedCouncil({}, ({ seat }) => (seat === "portfolioManager" ? refusal() : undefined));
  await expect(hostOf(crashing, saver).invoke({ ticker }, thread)).rejects.toThrow(/key/);

  const [other, same] = [scriptedCouncil({ analysts: "all" }), scriptedCouncil()];
  await expect(hostOf(other, saver).invoke(null, thread)).rejects.toThrow(/begun with other seats/);
  expect(other.calls).toEqual([]);
  expect((await hostOf(same, saver).invoke(null, thread)).analysis.status).toBe("complete");
  expect(same.calls.map(({ seat }) => seat)).toEqual(["portfolioManager"]);
});

it("keeps unaudited replies out of the host's stream of messages", async () => {
  const scripted = scriptedCouncil();
  const stream = await hostOf(scripted).stream(
    { ticker },
    { ...thread, streamMode: "messages", subgraphs: true },
  );
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  expect([scripted.calls.length, chunks]).toEqual([12, []]);
});
