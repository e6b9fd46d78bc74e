import { hasCode, messageOf } from "../../domain/errors.js";
import { type Night, newNight } from "../../domain/watch/night.js";
import { heartbeat, MESSENGERS } from "../../nightly/messengers.js";
import { runNight } from "../../nightly/run.js";
import type { NightlySettings } from "../../options/nightly.js";
import { nightPage } from "../../report/night.js";
import type { Flags } from "../flags.js";
import { complain, notify } from "../output.js";
import { present } from "../present.js";
import { withSession } from "../session.js";
import { loadSettings } from "../settings/load.js";
import { nightlyIn } from "../settings/nightly.js";

/** Its cause can quote a portfolio's rows, and so stays on this machine. */
const NOT_BEGUN: Pick<Night, "status" | "stop"> = {
  status: "stopped",
  stop: {
    step: "data",
    reason: "The portfolio, the store or a setting could not be used: the job's output says why.",
  },
};

export async function action(flags: Flags): Promise<void> {
  const outside = { env: process.env };
  const ping = heartbeat(outside, notify);
  let digest: NightlySettings["digest"];
  try {
    const settings = nightlyIn(await loadSettings(flags));
    digest = settings.digest;
    await withSession(flags, { seesHoldings: true, unsaved: "throw" }, async ({ council, run }) => {
      const night = await runNight(council, settings, { run, warn: notify, onStart: () => ping("start") });
      digest = undefined;
      await ping(night.stop ? "fail" : "success");
      await present([night], () => nightPage(night), flags);
      if (night.stop) complain(`The night stopped at the ${night.stop.step} step. ${night.stop.reason}`);
    });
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
