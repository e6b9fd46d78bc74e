import { existsSync } from "node:fs";
import { join } from "node:path";
import { showBook } from "../../book/books.js";
import { messageOf, refuseOption } from "../../domain/errors.js";
import { listOf } from "../../domain/text.js";
import { MESSENGERS } from "../../nightly/messengers.js";
import type { NightlySettings } from "../../options/nightly.js";
import { checkPublicFolder, homeFolder } from "../paths.js";
import { withStore } from "../with-store.js";
import { type LayeredSettings, SETTINGS_FILE } from "./load.js";

function isSetUp({ nightly, account }: LayeredSettings): boolean {
  const { tickers, file, screener, members } = nightly?.universe ?? {};
  return Boolean(
    nightly &&
      (tickers?.length || file || screener || members || nightly.books?.length || account?.portfolio),
  );
}

/** The night's set-up. It says who approves orders and who can read backups, so a working folder's file cannot give it. */
export function nightlyIn(settings: LayeredSettings): NightlySettings {
  const { own = settings } = settings;
  const { nightly } = own;
  if (!nightly || !isSetUp(own)) {
    const remedy = isSetUp(settings)
      ? `This folder's file is not trusted with it: give --settings ${SETTINGS_FILE}.`
      : `Add "nightly": { "universe": { "tickers": ["HSBA.L", "7203.T"] } } to ${join(homeFolder(), SETTINGS_FILE)}, or to a file that you give with --settings. It also takes books, backup, publish and digest.`;
    refuseOption(`No night is set up. ${remedy}`);
  }
  if (nightly.publish)
    checkPublicFolder(nightly.publish.folder, [nightly.backup?.folder, settings.account?.portfolio]);
  return nightly;
}

/** For `doctor`: whether a night could start. Nothing is sent. */
export async function checkNight(
  settings: LayeredSettings,
): Promise<{ status: "ok" | "off" | "broken"; detail: string }> {
  try {
    const { universe, books = [], backup, publish, digest } = nightlyIn(settings);
    if (digest) MESSENGERS[digest]({ env: process.env });
    const absent = [universe?.file, ...(universe?.members ?? [])].find((file) => file && !existsSync(file));
    if (absent) throw new Error(`There is no file ${absent}.`);
    for (const { name } of books) await withStore((store) => showBook(store, name));
    const parts = { books: books.length, backup, publish, digest, HEARTBEAT_URL: process.env.HEARTBEAT_URL };
    const lacking = Object.entries(parts).flatMap(([name, given]) => (given ? [] : name));
    return {
      status: "ok",
      detail: `A night is set up${lacking.length ? `, without ${listOf(lacking, "or")}` : ""}.`,
    };
  } catch (error) {
    return { status: isSetUp(settings.own ?? settings) ? "broken" : "off", detail: messageOf(error) };
  }
}
