import { ask } from "../../evaluation/ask/ask.js";
import { answerDocument } from "../../report/answer.js";
import type { Flags } from "../flags.js";
import { failLater } from "../output.js";
import { present } from "../present.js";
import { withSession } from "../session.js";

export async function action(id: string, words: readonly string[], flags: Flags): Promise<void> {
  // A record may have the weights of holdings, and the user's documents.
  await withSession(flags, { seesHoldings: true }, async ({ council, run: { fresh, signal } }) => {
    const answer = await ask(council, id, words.join(" "), { fresh, signal });
    await present([answer], (view) => answerDocument(answer, view.screen ? view : undefined), flags);
    if (answer.failure) failLater(1);
  });
}
