// Starts a local Chroma server: npm run chroma -- [--port 8000] [--path .cache/chroma-data] [--install-only]
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const HOST = "127.0.0.1";
/** The last server that runs on a glibc older than 2.39, such as Debian 12's. */
const OLD_SERVER = "1.0.5";

const root = fileURLToPath(new URL("..", import.meta.url));
const abi = { linux: "-gnu", win32: "-msvc" }[process.platform] ?? "";
const binding = `chromadb-js-bindings-${process.platform}-${process.arch}${abi}`;

/** The path of the server that is installed in a folder, if it runs on this machine. */
function serverIn(folder) {
  const script = "require(process.argv[1]); process.stdout.write(require.resolve(process.argv[1]))";
  try {
    const path = join(folder, "node_modules", binding);
    return execFileSync(process.execPath, ["-e", script, path], { encoding: "utf8", stdio: "pipe" });
  } catch {
    return undefined;
  }
}

function findServer() {
  const folder = join(root, ".cache", "chroma-server");
  const found = serverIn(root) ?? serverIn(folder);
  if (found) return found;
  console.error(
    `The bundled server does not run here. Installing ${OLD_SERVER} (about 400 MB) into ${folder}.`,
  );
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "private": true }\n');
  execFileSync("npm", ["install", "--prefix", ".", "--no-audit", "--no-fund", `${binding}@${OLD_SERVER}`], {
    cwd: folder,
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  const installed = serverIn(folder);
  if (!installed)
    throw new Error("No Chroma server runs on this machine. Set CHROMA_URL to one that runs elsewhere.");
  return installed;
}

/** Otherwise whatever holds the port would answer the heartbeat in the new server's place. */
function checkFree(port) {
  return new Promise((done, fail) => {
    const probe = createServer().listen(port, HOST, () => probe.close(done));
    probe.on("error", () =>
      fail(new Error(`Port ${port} is taken. Choose another: npm run chroma -- --port 8001`)),
    );
  });
}

async function main() {
  const { values } = parseArgs({
    options: {
      port: { type: "string", default: "8000" },
      path: { type: "string", default: join(root, ".cache", "chroma-data") },
      "install-only": { type: "boolean" },
    },
  });
  const server = findServer();
  if (values["install-only"]) return;
  await checkFree(Number(values.port));

  // The server blocks its thread, so it gets a process of its own and this one stays free to hear signals.
  const args = ["chroma", "run", "--path", resolve(values.path), "--host", HOST, "--port", values.port];
  const script = "require(process.argv[1]).cli(process.argv.slice(2))";
  const child = spawn(process.execPath, ["-e", script, server, ...args], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill());
  child.on("exit", (code) => process.exit(code ?? 0));

  const url = `http://${HOST}:${values.port}`;
  while (!(await fetch(`${url}/api/v2/heartbeat`).catch(() => {}))?.ok) await sleep(50);
  console.log(`CHROMA_URL=${url}`);
}

await main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
