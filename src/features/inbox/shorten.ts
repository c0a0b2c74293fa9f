import type { Config } from "../../config/config.ts";
import { StoredOutput } from "../../store/outputs.ts";
import { MAX_TEXT } from "./messages.ts";

const HEAD = 1500;
const TAIL = MAX_TEXT - HEAD - 500;

/** A text that fits in a message: all of it, or its two ends and the way to the rest. `path` is a file that holds it. */
export async function shorten(
  source: Blob,
  limits: Config["outputs"],
  path?: string,
): Promise<{ text: string; needsFile: boolean }> {
  if (source.size <= MAX_TEXT) return { text: (await source.text()).trimEnd(), needsFile: false };
  const stored = new StoredOutput(limits);
  let id: string | undefined;
  for await (const chunk of source.stream()) {
    id = stored.append(chunk);
    if (!id) break;
  }
  stored.close(id !== undefined);
  const head = (await source.slice(0, HEAD).text()).replace(/\n[^\n]*$/, "");
  const tail = (await source.slice(source.size - TAIL).text()).trimEnd().replace(/^[^\n]*\n/, "");
  const omitted = source.size - Buffer.byteLength(head + tail);
  const rest = id ? `rtk recall ${id}` : (path ?? "they could not be stored");
  return { text: `${head}\n[${omitted} bytes left out] ${rest}\n${tail}`, needsFile: !id };
}
