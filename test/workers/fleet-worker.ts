// One process of a fleet: see fleet.ts.
import { startWorker } from "../../src/workers/worker.js";
import { firmsSource } from "./firms.js";

const { url, modelUrl, requestsPerMinute, concurrency } = JSON.parse(process.argv[2]);
let doomed = false;

const worker = await startWorker(url, {
  // Each process has other news, so a job that changes hands finds that the facts have moved.
  sources: [firmsSource(`wins order number ${process.pid}`)],
  env: { OPENAI_API_KEY: "sk-not-a-real-key", OPENAI_BASE_URL: modelUrl },
  rateLimit: { requestsPerMinute },
  concurrency,
  onWarning: console.error,
  onResult() {
    // The worst moment: one analysis is saved but its job is not finished, and others are part way.
    if (doomed) process.kill(process.pid, "SIGKILL");
  },
});
process.on("message", () => {
  doomed = true;
});
process.on("disconnect", () => worker.stop());
process.send("ready");
await worker.stopped;
