import { join } from "node:path";
import type { InstallTarget, ManagedFile } from "./installer.ts";

/** Read by the model at the start of every session, so it stays under 100 tokens. */
export const INSTRUCTIONS = `# rtk

Shell output is compacted for you: type commands as usual, without \`rtk\`.
Failures, file reads and piped output stay whole.
If output ends with \`rtk recall <id>\`, that command prints the raw text (\`--grep RE\`, \`--lines A-B\`).
\`rtk undo\` takes back your last change to files; repeat to go further. Also \`rtk redo\`, \`rtk changes\`.
`;

/** For an agent in which rtk cannot insert itself. */
export const TYPED_INSTRUCTIONS = `# rtk

Put \`rtk\` before test, build, lint and install commands for shorter output: \`rtk npm test\`. Not before a pipe or redirect.
If output ends with \`rtk recall <id>\`, that command prints the raw text.
`;

/** A project's instructions also reach a colleague who has no rtk. */
export const typedInstructions = ({ project }: InstallTarget): string =>
  project ? TYPED_INSTRUCTIONS.replace("Put `rtk`", "If `command -v rtk` finds it, put `rtk`") : TYPED_INSTRUCTIONS;

/** All that an install approves in advance. It runs no other program. */
export const PRE_APPROVED: readonly string[] = ["rtk recall"];

const IMPORT_LINE = /^\uFEFF?@RTK\.md[ \t]*\r?$/m;

/** `RTK.md`, and the line in the agent's memory file that loads it. */
export function importedInstructions(folder: string, memoryFile: string): ManagedFile[] {
  return [ownFile(join(folder, "RTK.md"), "instructions", INSTRUCTIONS), importLine(join(folder, memoryFile))];
}

/** A file that is rtk's alone. Once the user has edited it, an uninstall leaves it, unless it has rtk's `header`. */
export function ownFile(path: string, role: string, text: string, header?: string): ManagedFile {
  return {
    path,
    role,
    install: () => text,
    remove: (current, original) => (current === text || (header && current.startsWith(header)) ? original : current),
    manual: text,
  };
}

function importLine(path: string): ManagedFile {
  return {
    path,
    role: "import",
    install(current = "") {
      if (IMPORT_LINE.test(current)) return current;
      const newline = current.includes("\r\n") ? "\r\n" : "\n";
      return `${current}${current === "" || current.endsWith("\n") ? "" : newline}@RTK.md${newline}`;
    },
    remove(current, original) {
      if (IMPORT_LINE.test(original ?? "")) return current;
      const text = current.replace(/(?<=^\uFEFF?)@RTK\.md[ \t]*(\r?\n|$)/m, "");
      return text === "" && current !== "" && original === undefined ? undefined : text;
    },
    manual: "@RTK.md\n",
  };
}
