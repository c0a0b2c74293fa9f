import type { DiskPath } from "../system/disk-path.ts";
import type { UndoSettings } from "../undo/scope.ts";
import { ReviewedProject } from "./project.ts";
import { responderFor } from "./requests.ts";
import { type ReviewAddresses, serve } from "./server.ts";

/** Below the ports that systems hand out by themselves. */
const [FIRST_PORT, PORTS] = [20_000, 10_000];
const ANY_PORT = 0;

/** A project gets the same port each time if that is free, since a browser keeps its ticks and choices by port. */
export function startReview(root: DiskPath, settings: UndoSettings, port: number | undefined): ReviewAddresses {
  const project = new ReviewedProject(root, settings);
  project.catchUp();
  const usual = FIRST_PORT + (Bun.hash.crc32(root) % PORTS);
  return serve(port === undefined ? [usual, ANY_PORT] : [port], responderFor(project));
}
