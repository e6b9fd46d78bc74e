import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { blocksOf, jsonFaults, linkFaults, manual, pageOf, pathFaults, shellFaults } from "./support/docs.js";
import { root, run } from "./support/replay.js";

/** A page with one mistake of each kind, to show that each check can fail. */
const FAULTY = pageOf(
  "docs/faulty.md",
  [
    "[a](absent.md) [b](settings.md#absent) [c](settings.md#risk-profiles) `src/absent.ts` `src/index.ts`",
    "```ts",
    'import { createCouncil } from "stock-council";',
    'createCouncil({ mode: "slow" });',
    "```",
    "```sh",
    "stock-council analyze AAPL --json > out.json # --fine",
    "KEY=1 npx stock-council analyze AAPL \\",
    "  --nonsense",
    "npm ci && npm run absent",
    "stock-council absent | head",
    "npx tsx examples/absent.ts",
    "```",
    "```json",
    '{ "risk": "balanced",',
    '  "polcy": {} }',
    "```",
  ].join("\n"),
);

const placesOf = (faults) => faults.map((fault) => Number(/^docs\/faulty\.md:(\d+): /.exec(fault)?.[1]));

/** Type-checks the examples and each block as a module of its own, in one run. */
async function typeFaults(blocks) {
  // Inside the checkout, so that the blocks find its packages.
  mkdirSync(join(root, ".cache"), { recursive: true });
  const folder = mkdtempSync(join(root, ".cache", "docs-"));
  try {
    for (const [index, { lines }] of blocks.entries())
      writeFileSync(join(folder, `block-${index}.mts`), lines.join("\n"));
    const config = {
      extends: "../../examples/tsconfig.json",
      compilerOptions: { moduleDetection: "force" },
      include: [".", "../../examples"],
    };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    const tsc = [process.execPath, join(root, "node_modules/typescript/bin/tsc")];
    const { stdout, stderr } = await run([...tsc, "-p", folder, "--pretty", "false"]);
    return `${stdout}\n${stderr}`
      .split("\n")
      .filter((line) => /^\S/.test(line))
      .map((fault) =>
        fault.replace(/^.*block-(\d+)\.mts\((\d+),\d+\)/, (_, index, line) => {
          const block = blocks[index];
          return `${block.file}:${block.line + Number(line) - 1}`;
        }),
      );
  } finally {
    rmSync(folder, { recursive: true });
  }
}

describe("the manual", () => {
  const pages = manual();

  it("has TypeScript that type-checks, as do the examples", async () => {
    const faults = await typeFaults(blocksOf([...pages, FAULTY], "ts", "typescript"));
    expect(faults).toEqual([expect.stringMatching(/^docs\/faulty\.md:4: .*"slow"/)]);
  });

  it("names only real commands, flags, scripts and files", () => {
    expect(placesOf(shellFaults([FAULTY]))).toEqual([8, 10, 11, 12]);
    expect(shellFaults(pages)).toEqual([]);
  });

  it("shows only valid settings and JSON", () => {
    expect(placesOf(jsonFaults([FAULTY]))).toEqual([16]);
    expect(jsonFaults(pages)).toEqual([]);
  });

  it("links only to files and headings that exist", () => {
    expect(placesOf(linkFaults([FAULTY]))).toEqual([1, 1]);
    expect(linkFaults(pages)).toEqual([]);
  });

  it("names only source paths that exist", () => {
    expect(placesOf(pathFaults([FAULTY]))).toEqual([1]);
    expect(pathFaults(pages)).toEqual([]);
  });
});
