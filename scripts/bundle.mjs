// What the library's bundle and the CLI's have in common.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Modules that are bundled with other contents than their file's. */
export const REPLACED = [
  {
    // The files of prompts/ take the place of the module that reads them.
    filter: /nodes.prompt-files\.ts$/,
    contents() {
      const folder = join(root, "prompts");
      const files = readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
      return `export const PROMPT_FILES = ${JSON.stringify(Object.fromEntries(files), null, 2)};`;
    },
  },
  {
    // Chroma's client looks for embedding packages, which fails an app's build. We give it our own vectors.
    filter: /chromadb.dist.chromadb\.mjs$/,
    contents: (path) =>
      readFileSync(path, "utf8").replace(
        /import\((fullPackageName|"@chroma-core\/default-embed")\)/g,
        'Promise.reject(new Error("No embedding package is bundled."))',
      ),
  },
  {
    // OpenAI's SDK is most of what its model takes to load, and src/models/openai.ts makes the requests itself.
    filter: /node_modules.openai.client\.mjs$/,
    contents: () =>
      'export class OpenAI { constructor() { throw new Error("OpenAI\'s SDK is not bundled."); } }',
  },
  {
    // The list of every public suffix takes 30 ms to load, for a cookie jar that only meets the hosts of yahoo.com.
    filter: /tldts.dist.cjs.index\.js$/,
    contents: () => String.raw`exports.getDomain = (host) => /[^.]+\.[^.]+$/.exec(host)?.[0] ?? null;`,
  },
];

/** Writes the licences of the packages that these modules belong to. */
export function writeLicences(outdir, modules) {
  const packages = modules.flatMap(
    (path) => /^[^\0]*node_modules\/(@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/"))?.[0] ?? [],
  );
  const notices = [...new Set(packages)].sort().flatMap((path) => {
    const folder = resolve(root, path);
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [
      `${name} ${version} (${license})`,
      ...files.map((file) => readFileSync(join(folder, file), "utf8")),
    ].join("\n\n");
  });
  writeFileSync(join(outdir, "LICENSES.txt"), notices.join(`\n${"-".repeat(80)}\n`));
}
