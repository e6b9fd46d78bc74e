import { expect, test, vi } from "vitest";
import { enqueue } from "../../src/workers/enqueue.js";

vi.mock("bullmq", () => Promise.reject(new Error("Cannot find package")));

test("without bullmq, the error gives the command that installs it", async () => {
  await expect(enqueue("postgres://127.0.0.1/unused", ["AAPL"])).rejects.toMatchObject({
    code: "MISSING_PACKAGE",
    message: expect.stringContaining("npm install bullmq pg"),
  });
});
