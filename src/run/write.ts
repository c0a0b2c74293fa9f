import { codeOf } from "../system/errors.ts";
import { writeSync } from "../system/fs.ts";
import { poll, WRITABLE } from "./libc.ts";

/** Writes every byte, waiting for a slow reader. False if the reader has gone. */
export function writeAll(fd: number, bytes: Uint8Array): boolean {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") return false;
      poll([fd], WRITABLE, 1000);
    }
  }
  return true;
}
