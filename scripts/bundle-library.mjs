// Empties FOLDER, and bundles each entry of package.json's `exports` into it: node scripts/bundle-library.mjs FOLDER
// The peers stay outside, to be shared with the host. Of other packages, only the code that is used goes in, and
// as ES modules: an app then installs less, and can bundle the library in any format.
import { readFileSync, rmSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { REPLACED, root, writeLicences } from "./bundle.mjs";

const { exports, peerDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const outdir = resolve(process.argv[2]);
rmSync(outdir, { recursive: true, force: true });

const { metafile } = await build({
  absWorkingDir: root,
  entryPoints: Object.values(exports).flatMap(
    (entry) => entry.default?.replace(/^\.\/dist(.*)\.js$/, "src$1.ts") ?? [],
  ),
  outdir,
  outbase: "src",
  chunkNames: "chunks/[name]-[hash]",
  external: Object.keys(peerDependencies),
  bundle: true,
  // What is imported lazily is loaded lazily.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  // CommonJS packages require Node's own modules. Unlike `createRequire`, this survives being bundled again.
  banner: { js: "const require = globalThis.process?.getBuiltinModule;" },
  legalComments: "none",
  metafile: true,
  plugins: REPLACED.map(({ filter, contents }) => ({
    name: filter.source,
    setup: ({ onLoad }) => onLoad({ filter }, ({ path }) => ({ contents: contents(path) })),
  })),
});
const required = Object.values(metafile.outputs)
  .flatMap(({ imports }) => imports)
  .filter(({ kind, path }) => kind === "require-call" && !isBuiltin(path) && !path.startsWith("node:"));
if (required.length) throw new Error(`The bundle cannot require ${required.map(({ path }) => path)}.`);
writeLicences(outdir, Object.keys(metafile.inputs));
