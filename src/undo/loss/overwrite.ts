import { basename, join, resolve } from "node:path";
import type { Copy } from "../../command/effects/copy.ts";
import { type Bytes, follow, followExisting, ifReachable, locate, namesIn, statsOf } from "../../system/byte-paths.ts";
import { ancestors } from "../../system/folders.ts";
import { type Loss, NO_LOSS, type Target } from "./loss.ts";

/** `mv` and `cp` over files that exist. */
export function overwriteLoss(copy: Copy, cwd: Bytes): Loss {
  if (!copy.replaces) return NO_LOSS;
  const files = pairsOf(copy, cwd).flatMap(({ from, to }) => {
    if (from === to) return [];
    return copy.kind === "move" ? movedOver(from, to, copy.isCertain) : copiedOver(from, to, copy.recursive);
  });
  return { files };
}

function pairsOf({ sources, target, targetIsFolder, keepsParents }: Copy, cwd: Bytes): { from: Bytes; to: Bytes }[] {
  const folder = targetIsFolder === false ? undefined : asFolder(follow(cwd, target));
  if (!folder && (targetIsFolder || sources.length !== 1)) return [];
  return sources.flatMap((source) => {
    const from = locate(cwd, source);
    const name = keepsParents ? `./${source}` : basename(source);
    const to = folder ? locate(folder, name) : locate(cwd, target);
    // BSD's cp takes `folder/` for the folder's content.
    const merged = process.platform === "darwin" && folder && source.endsWith("/") ? [folder] : [];
    return from && statsOf(from) ? [...(to ? [to] : []), ...merged].map((path) => ({ from, to: path })) : [];
  });
}

const asFolder = (path: Bytes | undefined): Bytes | undefined =>
  path && statsOf(path)?.isDirectory() ? path : undefined;

function movedOver(from: Bytes, to: Bytes, unlinked: boolean): Target[] {
  const [source, target] = [statsOf(from), statsOf(to)];
  // mv replaces no folder that holds anything, and no file by a folder.
  if (!source || !target || source.isDirectory() || target.isDirectory()) return [];
  // A source that is too large to copy is moved back.
  return [
    { path: to, unlinked },
    { path: from, isOptional: true },
  ];
}

function copiedOver(from: Bytes, to: Bytes, recursive: boolean): Target[] {
  if (!statsOf(to)) return [];
  const real = follow("/", to);
  // cp writes through a link, or with some options replaces it.
  if (!asFolder(real)) return [{ path: to }, ...(real && real !== to ? [{ path: real }] : [])];
  const names = (recursive && ifReachable(() => namesIn(from))) || [];
  return names.flatMap((name) => copiedOver(join(from, name), join(real ?? to, name), recursive));
}

/** A file that a redirection or an agent's write tool is about to write, through any links, with the folders that it lacks. */
export function writtenTargets(cwd: Bytes, name: Bytes): Target[] {
  const whole = resolve(cwd, name);
  const missing = ancestors(whole).filter((path) => !follow("/", path));
  const paths = (missing.length > 0 ? missing : [whole]).map(followExisting);
  return paths.map((path) => ({ path, mayAppear: true, isOptional: true }));
}
