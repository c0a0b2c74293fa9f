import { gitArguments } from "../../command/git.ts";
import type { Format } from "../core/format.ts";
import { atEveryLine, formatOf } from "../parts/steps.ts";
import { hashShownBy } from "./arguments.ts";

const COMMIT = /^(?:commit )?([\da-f]{4,64})\b/;

/** A hash may name a file, even a saved patch. Output stays exact until git announces a commit with that hash. */
export const exactBlob: Format = formatOf("git.blob", [], (call) => {
  const hash = hashShownBy(gitArguments(call?.args ?? []));
  if (hash === undefined) return [];
  const announces = (line: string): boolean => {
    const named = COMMIT.exec(line)?.[1];
    return named !== undefined && (named.startsWith(hash) || hash.startsWith(named));
  };
  let announced = false;
  return [
    atEveryLine((page) => {
      announced ||= announces(page.line);
      if (!announced) page.verbatim();
    }),
  ];
});
