import { realpathSync, type Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { refuseOption } from "../domain/errors.js";

/** A path with every link followed, as far as it exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? resolve(path) : join(realPath(parent), basename(path));
  }
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(realPath(folder), realPath(path));
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

export const statOf = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

/** A leading `~` as the user's home folder. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir);
}

export function homeFolder(): string {
  return expandHome(process.env.STOCK_COUNCIL_HOME || "~/.stock-council");
}

/** Whether the working folder is the home, whose files are the user's own. */
export function isAtHome(): boolean {
  return realPath(".") === realPath(homeFolder());
}

/** Where the CLI keeps its store. */
export function storeLocation(): string {
  return process.env.STOCK_COUNCIL_DATABASE_URL || join(homeFolder(), "council.db");
}

/** A site's folder is uploaded whole, so neither the home, the store nor any of these `others` may lie in it. */
export function checkPublicFolder(folder: string, others: readonly (string | undefined)[] = []): void {
  const own = [homeFolder(), storeLocation(), ...others].find(
    (path) => path && !path.includes("://") && isInside(folder, path),
  );
  if (own) refuseOption(`${folder} holds ${own}, which is private. Publish to a folder of its own.`);
}
