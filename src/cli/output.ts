import { plainText } from "../domain/text.js";

export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

/** One line on stderr. It may quote what the user typed, so it is made plain. */
export function notify(text: string): void {
  process.stderr.write(`${plainText(text, 1000)}\n`);
}

export function hasColour(stream: NodeJS.WriteStream = process.stdout): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

/** How text should be laid out for stdout. */
export function screen(): { colour: boolean; width: number } {
  return { colour: hasColour(), width: Math.min(process.stdout.columns || 100, 110) };
}

/** Lets the command go on, and makes it end with this exit code unless a worse one is set. */
export function failLater(code: 1 | 2): void {
  if (process.exitCode !== 1) process.exitCode = code;
}
