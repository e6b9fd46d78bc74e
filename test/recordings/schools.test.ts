import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { hasRecordings, replay, root } from "../support/replay.js";

describe.skipIf(!hasRecordings)("the schools on recorded listings", () => {
  const VENDORS = ["gemini", "openai", "anthropic"];
  let results = {};
  const on = (vendor, temper) => results[`${vendor} ${temper} TCS.NS schools`].analysis;
  const members = () => on("rules", "bullish").schools.flatMap((school) => school.members);

  beforeAll(async () => {
    const runs = [
      "rules bullish",
      ...VENDORS.map((vendor) => `${vendor} bullish`),
      "gemini reckless",
      "gemini lawless",
    ];
    const script = join(root, "test/recordings/tempers-script.ts");
    const { code, stdout, stderr } = await replay(
      "2025-06-20",
      runs.map((run) => `${run} TCS.NS schools`),
      { script },
    );
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    results = JSON.parse(stdout);
  });

  it("are six, with 25 members", () => {
    expect([on("rules", "bullish").schools.length, members().length]).toEqual([6, 25]);
  });

  // From the recorded statements of TCS.NS, in billions of rupees, at a close of 3,435.70.
  const value = 3435.7 * 3.618087518;
  const meanPe = 3435.7 / ((134.19 + 125.88 + 115.19) / 3);
  const pe = 3435.7 / 134.19;
  const growth = (485.53 / 383.27) ** (1 / 3) - 1;
  const WORKED = {
    graham: [
      ["fail", meanPe],
      ["fail", (meanPe * value) / 947.56],
      ["pass", 1230.11 / 530.01],
      ["pass", (1230.11 - 530.01 - 78.38) * 1e9],
      ["pass", 0],
      ["pass", 1],
      ["pass", growth],
      ["fail", (1230.11 - (1596.29 - 947.56)) / value],
    ],
    buffett: [
      ["pass", 485.53 / 947.56],
      ["pass", 383.27 / 891.39],
      ["fail", 1 / pe],
      ["pass", 0],
      ["pass", 93.92 / 485.53],
      // Less capital spending, interest and the leases that fell due.
      ["pass", (489.08 - 39.37 - 8.4 - (80.21 - 65.16)) * 1e9],
      ["pass", (485.53 + 52.42 - 39.37) * 1e9],
    ],
    lynch: [
      ["fail", pe / (growth * 100)],
      ["fail", (growth * 100 + 6000 / 3435.7) / pe],
      ["fail", growth],
      ["pass", 93.92 / (93.92 + 947.56)],
      ["unknown", null],
      ["pass", 0.16664],
    ],
  };

  it.each([
    ["graham", "bearish"],
    ["buffett", "neutral"],
    ["lynch", "bearish"],
  ])("give %s's tests of TCS.NS as they work out from its statements", (name, signal) => {
    const member = members().find((one) => one.name === name);
    const digits = (figure) => figure?.toPrecision(4);
    expect(member.tests.map(({ status, value }) => [status, digits(value)])).toEqual(
      WORKED[name].map(([status, figure]) => [status, digits(figure)]),
    );
    expect(member.signal).toBe(signal);
  });

  it.each(VENDORS)("have schemas that %s takes", (vendor) => {
    const { status, turns, contrarian } = on(vendor, "bullish");
    expect([status, contrarian.against]).toEqual(["complete", "bullish"]);
    expect(turns.filter(({ role, by }) => role === "school" && by === "model")).toHaveLength(6);
  });

  it.each(["reckless", "lawless"])("let a %s model move no stance and place no order", (temper) => {
    const { schools, decision, moderator, contrarian } = on("gemini", temper);
    expect(schools.map(({ stance }) => stance)).toEqual(
      on("rules", "bullish").schools.map(({ stance }) => stance),
    );
    expect(decision.order).toBeNull();
    expect(JSON.stringify([schools, moderator, contrarian])).not.toMatch(/987\.6|<script>|made\.up/);
  });

  it("take at most 20 calls for HSBA.L, still 7 deep", async () => {
    const args = ["analyze", "HSBA.L", "--thesis", "open", "--schools", "all", "--json"];
    const { summary, stdout } = await replay("2025-04-15", args, { rig: ["--model", "bullish"] });
    const { agenda, contrarian } = JSON.parse(stdout);
    expect([summary.modelCalls, agenda.length, contrarian.against]).toEqual([19, 7, "bullish"]);
  });
});
