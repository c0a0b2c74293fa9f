import path from "node:path";
import { describe, expect, test } from "vitest";
import { decisionFor } from "./policy.ts";

// Every line that goes through here is only text for the decision code. None is ever run.

export const PROJECT = "/home/user/project";

/** One command a line, with `⏎` for a line break, `§` for a `$` before a brace, and `´` for a backtick. */
export const lines = (text) => text.trim().split(/\n\s*/).map(spelled);

export const spelled = (text) => text.replaceAll("⏎", "\n").replaceAll("§", "$").replaceAll("´", "`");

/** The decision under default settings, on a machine that has just these files. */
export function decisionAmong(files, line, { undoCovers = () => false, cwd = PROJECT, ...request } = {}) {
  const texts = new Map(Object.entries(files).map(([name, text]) => [path.resolve(cwd, name), spelled(text)]));
  const list = (folder) => [
    ...new Set(
      [...texts.keys()].flatMap((file) =>
        file.startsWith(`${folder}/`) ? file.slice(folder.length + 1).split("/")[0] : [],
      ),
    ),
  ];
  const machine = {
    disk: { read: (file) => texts.get(file), list },
    project: cwd,
    home: "/home/user",
    temporaryFolders: ["/tmp"],
    undoCovers,
  };
  return decisionFor(line, { route: "none", canAsk: true, cwd, machine: async () => machine, ...request });
}

export function verdicts(kind, { files = {}, stop, pass }) {
  describe(kind, () => {
    test.each(lines(stop))("stops %s", async (line) =>
      expect((await decisionAmong(files, line)).action).toMatch(/ask|deny/),
    );
    test.each(lines(pass))("passes %s", async (line) => {
      const { action, reason } = await decisionAmong(files, line);
      expect(action, reason).toBe("pass");
    });
  });
}
