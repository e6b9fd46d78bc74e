import { z } from "zod";
import { engineOf } from "../../council.js";
import { refuseOption } from "../../domain/errors.js";
import { plainText } from "../../domain/text.js";
import { LONGEST_REPLY } from "../../models/ask.js";
import { type HostedProgress, HostedRun } from "../host/run.js";
import { defineTool, runOf, serverStore, type ToolRequest, termsSchema, tickerSchema } from "../tool.js";
import { toolVerdictOf, verdictSchema } from "../verdict.js";

const runSchema = z.string().max(64).describe("The id that convene gave");
const seatSchema = z.string().max(100).describe("As it is named among the seats that are due");
const seatsSchema = z
  .array(z.object({ seat: z.string(), prompt: z.string(), schema: z.record(z.string(), z.unknown()) }))
  .describe("The seats that are due. Answer each from its own prompt alone, as JSON that fits its schema.");
const progressSchema = z.object({
  run: z.string(),
  seats: seatsSchema.optional(),
  ...verdictSchema.partial().shape,
});

const resultOf = (run: string, progress: HostedProgress): z.input<typeof progressSchema> => ({
  run,
  ...("seats" in progress ? progress : toolVerdictOf(progress.analysis)),
});

const resume = (id: string, call: ToolRequest): Promise<HostedRun> =>
  HostedRun.resume(engineOf(call.council), serverStore(call), id, call.signal);

export const conveneTool = defineTool({
  name: "convene",
  title: "Take the council's seats",
  description:
    "Begins an analysis in which you take the seats, with no API key. Gives the run's id and the seats now due, each with its prompt and its reply's schema. Send each reply to the answer tool until that gives the decision. Give each seat a subagent of its own if you can, so that they stay independent.",
  readOnly: false,
  input: z.strictObject({
    ticker: tickerSchema,
    ...termsSchema.shape,
    model: z.string().max(80).optional().describe("Your model's name, for the record"),
  }),
  output: progressSchema.extend({ seats: seatsSchema }),
  async answer({ ticker, model: given, ...terms }, call) {
    const { signal: _signal, ...options } = runOf(terms, call);
    const model = plainText(given ?? "", 80) || plainText(call.client ?? "", 80) || "host";
    const question = { ticker, options, model };
    const run = await HostedRun.begin(engineOf(call.council), serverStore(call), question, call.signal);
    return { seats: [], ...resultOf(run.id, await run.progress()) };
  },
});

export const answerTool = defineTool({
  name: "answer",
  title: "Answer for a seat",
  description:
    "Gives one seat's reply in a convened run. Code audits it, and strikes any claim whose figures or ids the prompt did not show. Gives the seats still due or, after the last, the decision. BAD_REPLY says why a reply was refused: mend it and send it again.",
  readOnly: false,
  input: z.strictObject({
    run: runSchema,
    seat: seatSchema,
    reply: z
      .record(z.string(), z.unknown())
      .refine((reply) => JSON.stringify(reply).length <= LONGEST_REPLY, `at most ${LONGEST_REPLY} characters`)
      .describe("A JSON object that fits the seat's schema"),
  }),
  output: progressSchema,
  async answer({ run: id, seat, reply }, call) {
    const run = await resume(id, call);
    await run.answer(seat, reply);
    return resultOf(id, await run.progress());
  },
});

export const seatsTool = defineTool({
  name: "seats",
  title: "The seats that are due",
  description:
    "Where a convened run stands: the seats that are due, or its decision. With a seat, it gives that one's prompt and schema alone, for a subagent that must see no other's.",
  readOnly: false,
  input: z.strictObject({ run: runSchema, seat: seatSchema.optional() }),
  output: progressSchema,
  async answer({ run, seat }, call) {
    const result = resultOf(run, await (await resume(run, call)).progress());
    if (seat === undefined) return result;
    const seats = result.seats?.filter((one) => one.seat === seat);
    if (seats?.length) return { run, seats };
    refuseOption(`The seat "${seat}" is not due. Leave out the seat to see which are.`);
  },
});

export const finishTool = defineTool({
  name: "finish",
  title: "Let rules finish a run",
  description:
    "Ends a convened run that you will not complete: fixed rules take the seats that are left, and the record says so. Gives the decision.",
  readOnly: false,
  input: z.strictObject({ run: runSchema }),
  output: progressSchema.omit({ seats: true }),
  answer: async ({ run }, call) => resultOf(run, await (await resume(run, call)).progress({ byTwins: true })),
});
