import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { deflateRaw, inflateRawSync } from "node:zlib";

/** About fifty analyses. */
const MOST_BYTES_HELD = 4_000_000;
/** Room for a whole record, so that the other thread is asked once. */
const CHUNK_BYTES = 131_072;

/** The disk has its space back once nothing that was put in a spool can be asked for. */
const files = new FinalizationRegistry(closeSync);

/** Values that wait for the end of a list: compressed, and past the first few in a file, so that any list fits in memory. */
export class Spool {
  private file?: number;
  private size = 0;

  constructor(private room = MOST_BYTES_HELD) {}

  /**
   * Takes a copy, which another thread compresses, and gives the way to read it back. It gives no promise, since
   * one that is made during a run keeps that run's whole state alive.
   */
  put<Value>(value: Value): () => Value {
    let held: Buffer | (() => Buffer) = serialize(value);
    deflateRaw(held, { level: 1, chunkSize: CHUNK_BYTES }, (error, bytes) => {
      if (!error) held = this.keep(bytes);
    });
    return () => deserialize(typeof held === "function" ? inflateRawSync(held()) : held);
  }

  private keep(bytes: Buffer): () => Buffer {
    this.room -= bytes.length;
    try {
      if (this.room < 0) return this.write(bytes);
    } catch {
      // These are paid for, so a full or read-only disk only costs memory.
    }
    // zlib's own buffer is larger than what it holds.
    const copy = Buffer.from(bytes);
    return () => copy;
  }

  private write(bytes: Buffer): () => Buffer {
    this.file ??= this.open();
    const [position, length] = [this.size, bytes.length];
    if (writeSync(this.file, bytes, 0, length, position) < length) throw new Error("The disk is full.");
    this.size += length;
    return () => {
      const found = Buffer.alloc(length);
      readSync(this.file as number, found, 0, length, position);
      return found;
    };
  }

  /** With no name, the file can be opened by nobody else, and is gone with the process. */
  private open(): number {
    const path = join(tmpdir(), `stock-council-${randomUUID()}`);
    const file = openSync(path, "wx+", 0o600);
    files.register(this, file);
    unlinkSync(path);
    return file;
  }
}
