import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { SizedOrder } from "../../domain/account/ledger.js";
import type { Approval, ApprovalContext, Approver, Instruction, Seal } from "../../domain/book/approver.js";
import type { Notes } from "../../domain/contracts/store.js";
import { DAY_MS } from "../../domain/dates.js";
import { CouncilError } from "../../domain/errors.js";
import { counted, formatPercent } from "../../domain/format.js";
import { telegram as connect } from "../../tools/telegram.js";
import { Inbox } from "./inbox.js";

const POLL_SECONDS = 10;
/** Between looks, while another process reads the bot. */
const PAUSE_MS = 250;
const TIDY_MS = 5000;

/** The order's reason is left out, since it can hold amounts. */
function lineOf({ side, symbol, weight, price, limit, stop, target, exit }: SizedOrder): string {
  const levels = Object.entries({ limit, stop, target }).flatMap(([name, level]) =>
    level === undefined ? [] : `${name} ${level > price ? "+" : ""}${formatPercent(level / price - 1)}`,
  );
  const terms = [
    `${formatPercent(weight)} of the book`,
    ...(exit ? [`its ${exit} is reached`] : []),
    ...levels,
  ];
  return `${side.toUpperCase()} ${symbol}: ${terms.join(", ")}`;
}

function question({ orders, hash, expiresAt }: Seal, book: string): string {
  return [
    `The book ${book} would send ${counted(orders.length, "order")}. Levels are from the last close.`,
    orders.map(lineOf).join("\n"),
    `Without your answer by ${expiresAt.slice(11, 16)} UTC, nothing is sent. Seal ${hash.slice(0, 6)}.`,
  ].join("\n\n");
}

/** Asks with two buttons, and takes an answer or a command only from the user whose private chat it is. */
export function telegramApprover(connection: Parameters<typeof connect>[0] & { notes: Notes }): Approver {
  const [telegram, { notes }] = [connect(connection), connection];
  if (telegram.chat < 0)
    throw new CouncilError(
      "BAD_OPTION",
      "TELEGRAM_CHAT_ID is a group's. Orders are approved only in a private chat.",
    );
  const inbox = new Inbox(telegram, notes);

  /** Passes on the commands that this book has not had. */
  async function passOn({ book, obey }: ApprovalContext): Promise<Instruction[]> {
    const key = inbox.key(`obeyed:${book.toLowerCase()}`);
    const [commands, obeyed] = [await inbox.commands(), await notes.get(key)];
    const due = commands
      .slice(Number(obeyed ?? 0))
      .filter((command) => (command.book ?? book).toLowerCase() === book.toLowerCase());
    for (const { instruction, at } of due) await obey(instruction, "telegram", at);
    if (obeyed !== String(commands.length)) await notes.set(key, String(commands.length));
    return due.map(({ instruction }) => instruction);
  }

  async function answerTo(seal: Seal, ticket: string, context: ApprovalContext): Promise<Approval> {
    const { signal } = context;
    const buys = seal.orders.some(({ side }) => side === "buy");
    for (;;) {
      if (!(await inbox.collect(POLL_SECONDS, signal))) await sleep(PAUSE_MS, undefined, { signal });
      const answer = await notes.get(ticket);
      const given = await passOn(context);
      if (given.includes("halt") || (buys && given.includes("sellOnly")))
        return { approved: false, reason: "Trading was paused or limited to sales on Telegram." };
      if (answer === "approve") return { approved: true, hash: seal.hash, by: "telegram" };
      if (answer !== "open") return { approved: false, reason: "It was rejected on Telegram." };
    }
  }

  return {
    async listen(context) {
      // A book that is new to the bot heeds only the last day's commands.
      const old = (await inbox.commands()).filter(({ at }) => Date.parse(at) < Date.now() - DAY_MS);
      await notes.claim(inbox.key(`obeyed:${context.book.toLowerCase()}`), String(old.length));
      await inbox.collect(0, context.signal);
      await passOn(context);
    },

    async ask(seal, context) {
      // The buttons name this one request, so no earlier or later press can answer it.
      const id = randomUUID();
      const ticket = inbox.key(`ticket:${id}`);
      const buttons = ["Approve", "Reject"].map((text) => ({
        text,
        callback_data: `${text.toLowerCase()} ${id}`,
      }));
      await notes.set(ticket, "open");
      let message: number | undefined;
      try {
        message = await telegram.say(question(seal, context.book), { buttons, signal: context.signal });
        return await answerTo(seal, ticket, context);
      } catch (error) {
        if (context.signal?.aborted)
          return { approved: false, reason: "No answer came on Telegram in time." };
        throw error;
      } finally {
        await notes.remove(ticket);
        const withoutButtons = { chat_id: telegram.chat, message_id: message };
        if (message)
          await telegram
            .call("editMessageReplyMarkup", withoutButtons, AbortSignal.timeout(TIDY_MS))
            .catch(() => undefined);
      }
    },
  };
}
