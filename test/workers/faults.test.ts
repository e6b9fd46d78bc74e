import { expect, it } from "vitest";
import { queueWarnings } from "../../src/workers/faults.js";

it("tells of an outage, but not of the queue's own housekeeping losing a deadlock", async () => {
  const told = [];
  const warn = queueWarnings(
    (_verb, work) => work(),
    (message) => told.push(message),
  );
  await warn(Object.assign(new Error("deadlock detected"), { code: "40P01" }));
  await warn(new Error("connection refused"));
  expect(told).toEqual(["connection refused"]);
});
