import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { mkdir, open, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

export type FileContent = string | AsyncIterable<string | Uint8Array>;

const DRAFT = /^\.stock-council-(\d+)-\w+\.part$/;

/** The drafts that this process is writing. */
const drafts = new Set<string>();

/** For a process that is about to end. */
export function discardDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A process that is killed cannot remove its draft, so the next to write in that folder does. */
async function removeStaleDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const pid = Number(DRAFT.exec(name)?.[1]);
    // In a container, the process that was killed may have had this one's id.
    const isStale = pid === process.pid ? !drafts.size : pid > 0 && !isRunning(pid);
    if (isStale) await rm(join(folder, name)).catch(() => undefined);
  }
}

/** Puts a folder's new names on the disk. Windows, and some network disks, cannot. */
async function syncFolder(folder: string): Promise<void> {
  const handle = await open(folder).catch(() => undefined);
  await handle?.sync().catch(() => undefined);
  await handle?.close();
}

/**
 * Leaves the old file or the whole new one, on the disk and by default for its owner alone. `check` may read the
 * draft, and throw to keep the old file.
 */
export async function replaceFile(
  path: string,
  content: FileContent,
  { mode = 0o600, check }: { mode?: number; check?(draft: string): Promise<void> } = {},
): Promise<void> {
  const folder = dirname(path);
  const draft = join(folder, `.stock-council-${process.pid}-${randomBytes(4).toString("hex")}.part`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await removeStaleDrafts(folder);
  drafts.add(draft);
  try {
    const handle = await open(draft, "wx", mode);
    await writeFile(handle, content)
      .then(() => handle.sync())
      .finally(() => handle.close());
    await check?.(draft);
    await rename(draft, path);
    await syncFolder(folder);
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
    drafts.delete(draft);
  }
}
