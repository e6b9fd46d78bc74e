// Bundles the CLI into FOLDER/cli: node scripts/bundle-cli.mjs FOLDER
// It holds LangGraph and zod too: most of a short run would otherwise go on finding and reading a thousand modules.
import { readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { build as esbuild } from "esbuild";
import { build as rolldown } from "rolldown";
import { REPLACED, root, writeLicences } from "./bundle.mjs";

const outdir = resolve(process.argv[2], "cli");
rmSync(outdir, { recursive: true, force: true });

/** zod carries its messages in fifty languages, and the CLI speaks one. */
const englishOnly = {
  filter: /zod.v4.locales.index\.js$/,
  contents: () => 'export { default as en } from "./en.js";',
};

/** LangGraph imports all of LangChain, for the case that a checkpoint holds one of its objects. */
const lazyReviver = {
  filter: /langgraph-checkpoint.dist.serde.jsonplus\.js$/,
  contents: (path) =>
    readFileSync(path, "utf8").replace(
      'import { load } from "@langchain/core/load";',
      'const load = async (text) => (await import("@langchain/core/load")).load(text);',
    ),
};

/** Where a plain `analyze` begins, and what it imports lazily. */
const ANALYSIS = /src.(cli.commands.analyze|tools.yahoo.session)\.ts$/;

/** Whether a module is one of these, or is linked to one by a chain of `importers` or of `importedIds`. */
function leadsTo(pattern, links, id, graph) {
  const found = new Set([id]);
  for (const one of found) {
    if (pattern.test(one)) return true;
    for (const next of graph.getModuleInfo(one)?.[links] ?? []) found.add(next);
  }
  return false;
}

/**
 * Node takes about a millisecond for each file, and splitting at every lazy import leaves an analysis 170 of them.
 * Each group is one file instead: its modules, with all that they import and no earlier group has.
 */
const groups = [
  // main.ts awaits its command, so nothing that the command imports can be in one file with it.
  { name: "program", tags: ["$initial"], test: (id) => !id.endsWith("main.ts") },
  { name: "store", test: /src.(cli.with-store|memory.(sql.)?(sql-store|store|sqlite))\.ts$/ },
  // What makes facts of a listing's data, which main.ts has compiled in one go.
  { name: "facts", test: /src.(domain.derive|tools.market-data|tools.yahoo.source)\.ts$/ },
  {
    // Other commands use much of an analysis's own code, and must not load LangChain for it.
    name: (id, graph) =>
      leadsTo(ANALYSIS, "importers", id, graph) && !leadsTo(/@langchain/, "importedIds", id, graph)
        ? "shared"
        : null,
    test: (id) => !id.includes("node_modules"),
  },
  { name: "council", test: ANALYSIS },
];

const { output } = await rolldown({
  cwd: root,
  input: "src/cli/main.ts",
  platform: "node",
  // These do nothing as they load, and do not say so.
  treeshake: {
    moduleSideEffects: [{ test: /node_modules.(openai|@langchain.openai)[\\/]/, sideEffects: false }],
  },
  transform: { target: "node20.19" },
  // jsonc-parser's `main` loads its parts in a way that no bundler can follow.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  plugins: [...REPLACED, englishOnly, lazyReviver].map(({ filter, contents }) => ({
    name: filter.source,
    load: { filter: { id: filter }, handler: contents },
  })),
  onLog(level, { code, message }) {
    if (code === "UNRESOLVED_IMPORT" || code === "CIRCULAR_CHUNK") throw new Error(`${level}: ${message}`);
  },
  output: {
    dir: outdir,
    comments: false,
    codeSplitting: { groups },
    minify: {
      // Names stay, since LangChain tells classes apart by them.
      compress: { keepNames: { class: true, function: true } },
      mangle: { keepNames: true },
      // One character past Latin-1 makes V8 hold a whole file at two bytes each.
      codegen: { removeWhitespace: true, asciiOnly: true },
    },
  },
});
writeLicences(
  outdir,
  output.flatMap(({ moduleIds = [] }) => moduleIds),
);

// What `serve` sends to the browser.
const { metafile } = await esbuild({
  absWorkingDir: root,
  entryPoints: ["src/web/client/app.ts", "src/web/client/app.css"],
  outdir: resolve(outdir, "web"),
  bundle: true,
  format: "esm",
  target: "es2023",
  minify: true,
  legalComments: "none",
  metafile: true,
});
writeLicences(resolve(outdir, "web"), Object.keys(metafile.inputs));
