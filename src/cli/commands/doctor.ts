import { messageOf } from "../../domain/errors.js";
import { listOf } from "../../domain/text.js";
import { checkUp } from "../doctor/check-up.js";
import type { Checkup } from "../doctor/probe.js";
import type { Flags } from "../flags.js";
import { failLater, notify, print } from "../output.js";
import { storeLocation } from "../paths.js";
import { loadSettings } from "../settings/load.js";
import { checkNight } from "../settings/nightly.js";
import { chosen } from "../settings/options.js";

const UNREAD = { status: "off", detail: "The settings cannot be read." } as const;

function report(checkups: readonly Checkup[], isUnread: boolean): string {
  const headings = { source: "Sources", model: "Models", memory: "Memory", book: "Books", night: "Nightly" };
  const sections = Object.entries(headings).map(([kind, heading]) => {
    const rows = checkups.filter((checkup) => checkup.kind === kind);
    return [
      heading,
      ...rows.map(({ status, name, detail }) => `  ${status.padEnd(8)}${name.padEnd(13)}${detail}`),
    ].join("\n");
  });
  const broken = checkups.filter(({ status }) => status === "broken").map(({ name }) => name);
  if (isUnread) broken.unshift("the settings");
  const hasModel = checkups.some(({ kind, status }) => kind === "model" && status === "ok");
  const ready = hasModel ? "Ready." : "Ready. With no model key, rules take every seat.";
  return [...sections, broken.length > 0 ? `Broken: ${listOf(broken)}.` : ready].join("\n\n");
}

export async function action({ json, ...flags }: Flags): Promise<void> {
  // Settings that cannot be read stop every run, and must not hide what else is wrong.
  const settings = await loadSettings(flags).catch((error: unknown) => {
    notify(messageOf(error));
    failLater(2);
    return undefined;
  });
  const checkups = await checkUp(process.env, storeLocation(), undefined, chosen(flags, settings ?? {}));
  const night = settings ? await checkNight(settings) : UNREAD;
  checkups.push({ kind: "night", name: "nightly", variable: null, ...night });
  print(json ? checkups.map((checkup) => JSON.stringify(checkup)).join("\n") : report(checkups, !settings));
  if (checkups.some(({ status }) => status === "broken")) failLater(1);
}
