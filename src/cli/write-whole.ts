import { createWriteStream, fstatSync, type Stats } from "node:fs";
import { access, constants, lstat, stat } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { CouncilError, messageOf } from "../domain/errors.js";
import { discardDrafts, type FileContent, replaceFile } from "../memory/replace-file.js";
import { realPath, statOf, storeLocation } from "./paths.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const STORE_ENDINGS = ["", "-wal", "-shm", "-journal"];

export const cannotWrite = (file: string, cause: string): CouncilError =>
  new CouncilError("BAD_FILE", `Cannot write ${file}: ${cause}. Choose another name.`);

const isSame = (one: Stats, other?: Stats): boolean => one.dev === other?.dev && one.ino === other.ino;

/** Such as /dev/stdout, which may lead to a socket that cannot be opened, or to a file that the shell holds. */
function ownStream(file: string, found: Stats): NodeJS.WriteStream | undefined {
  if (!/^\/(dev\/(std|fd\/)|proc\/)/.test(resolve(file))) return undefined;
  return [process.stdout, process.stderr].find(({ fd }) => isSame(found, fstatSync(fd)));
}

/** Whether `file` is a pipe or a device, which is written to and never replaced. */
export async function isStream(file: string): Promise<boolean> {
  const found = await statOf(file);
  return Boolean(found && (found.isFIFO() || found.isCharacterDevice() || ownStream(file, found)));
}

async function checkFolder(folder: string): Promise<void> {
  const found = await statOf(folder);
  if (!found && dirname(folder) !== folder) return checkFolder(dirname(folder));
  if (!found?.isDirectory()) throw new Error(`${folder} is not a folder`);
  await access(folder, constants.W_OK);
}

/**
 * Throws `BAD_FILE` if nothing may be written at `file`, and says whether content is there, which the caller
 * must then know for its own before it is replaced.
 */
export async function checkTarget(file: string): Promise<boolean> {
  if (await isStream(file)) return false;
  const [path, found] = [realPath(file), await statOf(file)];
  for (const part of STORE_ENDINGS.map((ending) => realPath(storeLocation()) + ending)) {
    if (path === part || (found && isSame(found, await statOf(part))))
      throw cannotWrite(file, "it is the store itself");
  }
  if (found ? !found.isFile() : /(^|[\\/])$/.test(file)) throw cannotWrite(file, "it is not a file");
  if (!found && (await lstat(file).catch(() => undefined)))
    throw cannotWrite(file, "it is a link to nothing");
  try {
    await checkFolder(dirname(path));
    if (found) await access(path, constants.R_OK | constants.W_OK);
  } catch (error) {
    throw cannotWrite(file, messageOf(error));
  }
  if (found?.size) return true;
  // These have a meaning even when they are empty or absent.
  if ([".env", "stock-council.json"].includes(basename(path))) throw cannotWrite(file, "it is for settings");
  return false;
}

function onSignal(signal: NodeJS.Signals): void {
  // A command that listens too is stopping in good order, and waits for the file.
  if (process.listenerCount(signal) > 1) return;
  discardDrafts();
  process.off(signal, onSignal).kill(process.pid, signal);
}

/** Writes to a stream, until its reader has had enough. Says whether all was written. */
export async function pour(content: FileContent, stream: NodeJS.WritableStream): Promise<boolean> {
  try {
    await pipeline(Readable.from(content), stream, {
      end: stream !== process.stdout && stream !== process.stderr,
    });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return false;
    throw error;
  }
}

/** Leaves the old file or the whole new one, on the disk and for its owner alone. False if a pipe was closed. */
export async function writeWhole(file: string, content: FileContent): Promise<boolean> {
  if (await isStream(file))
    return pour(content, ownStream(file, await stat(file)) ?? createWriteStream(file));
  process.on("exit", discardDrafts);
  for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  try {
    await replaceFile(realPath(file), content);
    return true;
  } finally {
    process.off("exit", discardDrafts);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
