import { CouncilError } from "../domain/errors.js";
import { HttpFailure } from "../http/failure.js";
import { postingJson, readJson } from "../http/send.js";
import { Transport } from "../http/transport.js";
import type { Env } from "../options/variables.js";

/** Telegram takes 4,096 UTF-16 units in a message. This takes up to half as many characters, ending at a line where it can. */
const ONE_MESSAGE = /[\s\S]{1,2048}$|[\s\S]{1,2047}\n|[\s\S]{1,2048}/gu;
/** Longer than any poll. */
const TIMEOUT_MS = 30_000;

const BAD_TOKEN = "it does not know the token. Check TELEGRAM_BOT_TOKEN";
const BAD_CHAT = "it refused the request. Check TELEGRAM_CHAT_ID, and write to the bot once from that chat";
const REFUSALS: Readonly<Record<number, string>> = {
  400: BAD_CHAT,
  401: BAD_TOKEN,
  403: BAD_CHAT,
  404: BAD_TOKEN,
  409: "another program reads this bot's messages, or it has a webhook. Make a bot for this alone",
};

/** A bot, and the one chat that it writes to. */
export interface Telegram {
  /** The bot's number, which is no secret. */
  bot: string;
  chat: number;
  /** Sends plain text, in as many messages as it takes. Any buttons go under the last, whose id it gives. */
  say(
    text: string,
    options?: { buttons?: { text: string; callback_data: string }[]; signal?: AbortSignal },
  ): Promise<number>;
  /** Any method of the Bot API. */
  call(method: string, parameters: object, signal?: AbortSignal): Promise<unknown>;
}

/**
 * The bot and chat of `TELEGRAM_BOT_TOKEN` and `TELEGRAM_CHAT_ID`. The token is part of every address, so no error
 * quotes an address or a reply.
 */
export function telegram({ env, fetch }: { env: Env; fetch?: typeof globalThis.fetch }): Telegram {
  const [token, bot] = /^(\d+):[\w-]+$/.exec(env.TELEGRAM_BOT_TOKEN?.trim() ?? "") ?? [];
  const chat = Number(env.TELEGRAM_CHAT_ID);
  if (!bot) throw new CouncilError("BAD_KEY", "Set TELEGRAM_BOT_TOKEN to the token that @BotFather gave.");
  if (!chat || !Number.isSafeInteger(chat))
    throw new CouncilError("BAD_KEY", "Set TELEGRAM_CHAT_ID to the number of your chat with the bot.");
  const transport = new Transport(fetch);

  async function call(method: string, parameters: object, signal?: AbortSignal): Promise<unknown> {
    try {
      const reply = await transport.send(
        `https://api.telegram.org/bot${token}/${method}`,
        { ...postingJson(parameters), redirect: "manual" },
        { signal, timeoutMs: TIMEOUT_MS },
      );
      const { ok, result } = Object(readJson(reply));
      if (ok !== true) throw new HttpFailure("invalid", "its reply is not a result", reply.status);
      return result;
    } catch (error) {
      if (!(error instanceof HttpFailure)) throw error;
      throw new CouncilError(
        "SOURCE_UNAVAILABLE",
        `Telegram failed: ${REFUSALS[error.status ?? 0] ?? error.message}.`,
      );
    }
  }

  return {
    bot,
    chat,
    call,
    async say(text, { buttons, signal } = {}) {
      const parts = text.match(ONE_MESSAGE)?.filter((part) => part.trim()) ?? [];
      let sent: unknown;
      for (const [index, part] of parts.entries()) {
        const keyboard = buttons &&
          index === parts.length - 1 && { reply_markup: { inline_keyboard: [buttons] } };
        const message = {
          chat_id: chat,
          text: part,
          link_preview_options: { is_disabled: true },
          ...keyboard,
        };
        sent = await call("sendMessage", message, signal);
      }
      return Number(Object(sent).message_id);
    },
  };
}
