import { counted } from "../../domain/format.js";
import { publish } from "../../publish/publish.js";
import type { Flags } from "../flags.js";
import { complain, notify, print } from "../output.js";
import { checkPublicFolder } from "../paths.js";
import { withRules } from "../session.js";

export async function action(folder: string, { delay, json }: Flags & { delay?: number }): Promise<void> {
  checkPublicFolder(folder);
  await withRules(async ({ council, run: { signal } }) => {
    const site = await publish(council, folder, { delayDays: delay, signal });
    const { calls, added, opened, late, held, head, warnings } = site;
    for (const warning of warnings) complain(warning);
    const counts = `${added} newly sealed, ${opened} opened${late ? `, ${late} sealed too late to count` : ""}`;
    const empty = "Only complete, live analyses are calls: as-of runs, demos and backtests are not.";
    const summary = `Published ${counted(calls, "call")} in ${folder}${calls ? `: ${counts}.\nHead ${head}` : `. ${empty}`}`;
    print(json ? JSON.stringify(site) : summary);
    if (held) notify(`Left out, so as not to show what you hold: ${counted(held, "listing")}.`);
  });
}
