import { Command } from "commander";
import { hasCode, messageOf } from "../../domain/errors.js";
import { type Night, newNight } from "../../domain/watch/night.js";
import type { NightlySettings } from "../../options/nightly.js";
import { type Flags, type OutputFlags, withFlags } from "../flags.js";
import { complain, notify } from "../output.js";

export function nightlyCommand(): Command {
  const command = new Command("nightly").description(
    "for cron: screen, analyse, cycle the books, score, learn, back up, publish and send a digest",
  );
  return withFlags(command, ["settings"]).option("--json", "print JSON").action(nightly);
}

/** Its cause can quote a portfolio's rows, and so stays on this machine. */
const NOT_BEGUN: Pick<Night, "status" | "stop"> = {
  status: "stopped",
  stop: {
    step: "data",
    reason: "The portfolio, the store or a setting could not be used: the job's output says why.",
  },
};

async function nightly(flags: Flags & OutputFlags): Promise<void> {
  const { heartbeat, MESSENGERS } = await import("../../nightly/messengers.js");
  const { runNight } = await import("../../nightly/run.js");
  const { nightPage } = await import("../../report/night.js");
  const { presentPage } = await import("../present.js");
  const { withSession } = await import("../session.js");
  const { refuseFoldersHosts } = await import("../settings/hosts.js");
  const { loadSettings } = await import("../settings/load.js");
  const { nightlyIn } = await import("../settings/nightly.js");
  const outside = { env: process.env };
  const ping = heartbeat(outside, notify);
  let digest: NightlySettings["digest"];
  try {
    const settings = nightlyIn(await loadSettings(flags));
    digest = settings.digest;
    await withSession(
      flags,
      async ({ council, run, hosts }) => {
        refuseFoldersHosts(hosts);
        const night = await runNight(council, settings, { run, warn: notify, onStart: () => ping("start") });
        digest = undefined;
        await ping(night.stop ? "fail" : "success");
        await presentPage([night], () => nightPage(night), flags);
        if (night.stop) complain(`The night stopped at the ${night.stop.step} step. ${night.stop.reason}`);
      },
      {},
      { unsaved: "throw" },
    );
  } catch (error) {
    // The process that has the night speaks for it.
    if (hasCode(error, "BUSY")) throw error;
    await ping("fail");
    try {
      if (digest) await MESSENGERS[digest](outside)({ ...newNight(Date.now()), ...NOT_BEGUN });
    } catch (unsent) {
      if (messageOf(unsent) !== messageOf(error)) notify(messageOf(unsent));
    }
    throw error;
  }
}
