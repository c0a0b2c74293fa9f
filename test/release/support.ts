import { ROOT } from "../support/sandbox.ts";

/** Both are filled by `.ci/release`. */
export const RELEASE = `${ROOT}/release`;
export const TOOLS = `${ROOT}/.cache/release`;

/** What Claude sends its hook about a command. */
export const claudeEvent = (box, event, command) =>
  JSON.stringify({
    hook_event_name: event,
    session_id: "s",
    tool_use_id: "call-1",
    cwd: box.cwd,
    tool_name: "Bash",
    tool_input: { command },
  });
