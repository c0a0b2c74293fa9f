import type { Command } from "commander";
import { AGENTS, PROJECT_FLAG } from "../../protocols/agents.ts";

/** `main.ts` runs the hook itself when an agent is named. Here it gets its help and its usage error. */
export function addHook(program: Command): void {
  program
    .command("hook")
    .description("answer an agent's hook; the payload is read from stdin")
    .argument("<agent>", [...AGENTS.keys()].join(", "))
    .option(PROJECT_FLAG, "in a project's settings: stand aside where the user's own hook runs too")
    .addHelpText(
      "after",
      `\nExample:\n  echo '{"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"git status"}}' | rtk hook gemini`,
    );
}
