import { randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { messageOf } from "../../domain/errors.js";
import { makePrivate } from "../../memory/privacy.js";
import { listen } from "../../web/server.js";
import type { Flags } from "../flags.js";
import { notify, print } from "../output.js";
import { homeFolder } from "../paths.js";
import { withRescue } from "../rescue.js";
import { withSession } from "../session.js";
import { openOwnStore } from "../with-store.js";

const TOKEN = /^[\da-f]{48}$/;

/** The web app's token. It has a file of its own, so that it outlives the server and is in no export of the store. */
async function webToken(): Promise<string> {
  const path = join(homeFolder(), "web-token");
  makePrivate(path);
  const kept = (await readFile(path, "utf8").catch(() => "")).trim();
  if (TOKEN.test(kept)) return kept;
  const token = randomBytes(24).toString("hex");
  try {
    await mkdir(homeFolder(), { recursive: true, mode: 0o700 });
    await writeFile(path, `${token}\n`, { mode: 0o600 });
  } catch (error) {
    notify(`The token could not be kept, so this address lasts until the server stops: ${messageOf(error)}`);
  }
  return token;
}

type ServeFlags = Flags & { port: number; demo?: boolean };

/** Serves until Ctrl-C, which also stops the work that is under way. */
export async function action({ port, demo, ...flags }: ServeFlags): Promise<void> {
  const fiction = demo ? await import("../../web/demo.js") : undefined;
  // With no store there is nothing to show, so failing to open it is an error here.
  const options = (await fiction?.demoOptions()) ?? { store: withRescue(await openOwnStore(), "throw") };

  await withSession(demo ? {} : flags, { ...options, seesHoldings: true }, async ({ council, run }) => {
    const plain = { council, store: options.store, run };
    const desk = fiction ? await fiction.fillDemo(plain) : plain;
    const assets = new URL("web/", import.meta.url);
    const { address, closed } = await listen(desk, { port, assets, token: await webToken() });
    print(address);
    notify(
      "Open that address in a browser, and keep it to yourself: it holds the key. Ctrl-C stops the server.",
    );
    await closed;
  }).finally(() => options.store.close());
}
