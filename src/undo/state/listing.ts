import { basename } from "node:path";
import type { Bytes } from "../../system/byte-paths.ts";
import { isBuildFolder } from "../file-kinds.ts";

/** What all in a folder counts as. In a `cache`, only what `undo.include` names is looked at. */
export type Zone = "work" | "ignored" | "generated" | "git" | "cache";

/** The paths that git has listed, as a tree. One with a zone is looked at with all that it holds. */
export interface Listed {
  zone?: Zone;
  children: Map<Bytes, Listed>;
}

export function listingOf(names: readonly Bytes[], ignored: readonly Bytes[], zoneOfNames: Zone = "work"): Listed {
  const top: Listed = { children: new Map() };
  const add = (name: Bytes, zone: Zone): void => {
    let node = top;
    for (const part of name.split("/")) node = node.children.getOrInsertComputed(part, () => ({ children: new Map() }));
    node.zone = zone;
  };
  for (const name of names) add(name, zoneOfNames);
  for (const name of ignored) add(name, isBuildFolder(basename(name)) ? "generated" : "ignored");
  return top;
}
