// Reads vitest's JSON report, and fails if a test was skipped that could have run.
import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";

const tests = JSON.parse(readFileSync(process.argv[2], "utf8")).testResults.flatMap((file) =>
  file.assertionResults.map((test) => ({ ...test, file: relative(".", file.name) })),
);
const count = (status) => tests.filter((test) => test.status === status).length;
const skipped = tests.filter(({ status }) => status !== "passed" && status !== "failed");

// The recorded data cannot be redistributed, so it lives beside the checkout, if anywhere.
const hasRecordings = existsSync("../shared/replay/run");
const needsRecordings = ({ file, fullName }) =>
  file.startsWith("test/recordings/") || fullName.includes("on the recordings");
const unexcused = skipped.filter((test) => hasRecordings || !needsRecordings(test));
for (const { file, fullName } of unexcused) console.error(`Skipped, but must run: ${file}: ${fullName}`);

console.log(`${count("passed")} passed, ${count("failed")} failed, ${skipped.length} skipped`);
process.exitCode = unexcused.length || count("failed") || !count("passed") ? 1 : 0;
