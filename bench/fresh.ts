import { execFileSync } from "node:child_process";

type Measures = Record<string, (...args: never[]) => unknown>;

/** No key, store or tracing of the user's reaches a measurement. */
export const BARE_ENV = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot };

/** A module's measures, each of which runs in a process of its own. Arguments and results cross as JSON. */
export function fresh<Module extends Measures>(path: string) {
  const url = new URL(path, import.meta.url).href;
  return <Name extends keyof Module & string>(
    name: Name,
    ...args: Parameters<Module[Name]>
  ): Awaited<ReturnType<Module[Name]>> => {
    const script = `const { ${name}: measure } = await import(${JSON.stringify(url)});
      console.log(JSON.stringify(await measure(...${JSON.stringify(args)})));`;
    const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", script], {
      env: BARE_ENV,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
    });
    return JSON.parse(printed);
  };
}
