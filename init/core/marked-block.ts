import { FileProblem, type ManagedFile } from "./installer.ts";
import { lineAt } from "./json-text.ts";

const BEGIN = "<!-- rtk:begin -->";
const END = "<!-- rtk:end -->";

/** Instructions between two markers in the user's own file, for an agent that has no imports. */
export function markedBlock(path: string, text: string): ManagedFile {
  const block = `${BEGIN}\n${text}${END}\n`;
  return {
    path,
    role: "instructions",
    install(current = "") {
      const newline = current.includes("\r\n") ? "\r\n" : "\n";
      const wanted = block.replaceAll("\n", newline);
      const [before, after] = around(current) ?? [];
      if (before !== undefined) return before + wanted + after;
      return current + (current === "" || current.endsWith("\n") ? "" : newline) + wanted;
    },
    remove(current, original) {
      const rest = around(current)?.join("") ?? current;
      return rest === "" && current !== "" && original === undefined ? undefined : rest;
    },
    manual: block,
  };
}

/** The text before and after the block. With a marker missing, the user's text cannot be told from rtk's. */
function around(text: string): [string, string] | undefined {
  const [start, end] = [text.indexOf(BEGIN), text.indexOf(END)];
  if (start === -1 && end === -1) return undefined;
  if (start === -1 || end < start) {
    throw new FileProblem(`${BEGIN} and ${END} must come as a pair`, lineAt(text, Math.max(start, end)));
  }
  return [text.slice(0, start), text.slice(end + END.length).replace(/^\r?\n/, "")];
}
