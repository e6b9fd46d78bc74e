import { plainText } from "../domain/text.js";

const unread = new AbortController();

/** Aborted once stdout is closed, unless the command has files to write as well. */
export const nobodyReads: AbortSignal = unread.signal;

/**
 * A reader that has had enough, such as `head`, is no failure. The process is never ended from here, since a
 * save or a report may be under way.
 */
export function outliveClosedPipes(hasOtherOutput: () => boolean): void {
  process.stderr.on("error", () => undefined);
  process.stdout
    .once("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "EPIPE") return;
      complain(`Cannot write the output: ${error.message}`);
    })
    .on("error", () => hasOtherOutput() || unread.abort());
}

export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

/** One line on stderr. It may quote what the user typed, so it is made plain. */
export function notify(text: string): void {
  process.stderr.write(`${plainText(text, 1000)}\n`);
}

export function notifyAll(lines: readonly string[]): void {
  for (const line of lines) notify(line);
}

/** One line on a terminal, written over as it changes. */
export function status(text = ""): void {
  if (process.stderr.isTTY && process.env.TERM !== "dumb") process.stderr.write(`\r\x1b[K${text}`);
}

export function hasColour(stream: NodeJS.WriteStream = process.stdout): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

/** How text should be laid out for stdout. */
export function stdoutLayout(): { colour: boolean; width: number } {
  return { colour: hasColour(), width: Math.min(process.stdout.columns || 100, 110) };
}

/** Lets the command go on, and makes it end with this exit code unless a worse one is set. */
export function failLater(code: 1 | 2): void {
  if (process.exitCode !== 1) process.exitCode = code;
}

/** Says what went wrong, and lets the command go on to end with this exit code. */
export function complain(text: string, code: 1 | 2 = 1): void {
  notify(text);
  failLater(code);
}
