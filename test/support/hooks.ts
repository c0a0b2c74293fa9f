import fs from "node:fs";
import path from "node:path";

/** A payload recorded from a real agent, moved into the sandbox. */
export function recorded(box, name, changes = {}) {
  const text = fs.readFileSync(path.join(import.meta.dirname, "../protocols/payloads", `${name}.json`), "utf8");
  return { ...JSON.parse(text.replaceAll("/home/user/proj", box.cwd).replaceAll("/home/user", box.home)), ...changes };
}

/** The line that Claude would run after asking the pre-tool hook. */
export function claudeRuns(box, command, changes = {}, options = {}) {
  const answer = box.hook(
    "claude",
    recorded(box, "claude.PreToolUse", { tool_input: { command }, ...changes }),
    options,
  );
  return answer?.hookSpecificOutput?.updatedInput?.command ?? command;
}

/** A shell script that prints a line a hundred times, which any compaction folds. */
export const NOISY = 'i=0; while [ $i -lt 100 ]; do echo "the same line again"; i=$((i+1)); done';
export const NOISY_OUTPUT = "the same line again\n".repeat(100);
