import { spawnSync } from "node:child_process";

type Measures = Record<string, (...args: never[]) => unknown>;

/** No key, store or tracing of the user's reaches a measurement. */
export const BARE_ENV = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot };

/** A module's measures, each of which runs in a process of its own. Arguments and results cross as JSON. */
export function fresh<Module extends Measures>(path: string) {
  const url = JSON.stringify(new URL(path, import.meta.url).href);
  const loader = path.endsWith(".ts") ? ["--import", import.meta.resolve("tsx")] : [];
  return <Name extends keyof Module & string>(
    name: Name,
    ...args: Parameters<Module[Name]>
  ): Awaited<ReturnType<Module[Name]>> => {
    // The script goes in on stdin, since an argument may be a URL with a password in it.
    const input = `const { ${name}: measure } = await import(${url});
      console.log(JSON.stringify(await measure(...${JSON.stringify(args)})));`;
    const { status, stdout } = spawnSync(process.execPath, [...loader, "--input-type=module"], {
      input,
      env: BARE_ENV,
      encoding: "utf8",
      stdio: ["pipe", "pipe", "inherit"],
    });
    if (status !== 0) throw new Error(`${name} stopped with the error above.`);
    return JSON.parse(stdout);
  };
}
