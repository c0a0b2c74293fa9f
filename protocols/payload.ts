/** The fields that Claude Code's hook payloads have, and that Gemini CLI, Codex and Qwen Code share. */
export interface Payload {
  hook_event_name: string;
  session_id: string | undefined;
  transcript_path: string | undefined;
  cwd: string | undefined;
  permission_mode: string | undefined;
  tool_name: string | undefined;
  /** With every other field that the agent sent, since a rewrite must echo them. */
  tool_input: (Fields & { command: string }) | undefined;
}

export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields => Object(value);

export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Checked by hand: loading a schema library would be a third of all that the hook adds to Bun's start-up. */
export function readPayload(json: unknown): Payload | undefined {
  const fields = fieldsOf(json);
  const input = fieldsOf(fields.tool_input);
  if (typeof fields.hook_event_name !== "string") return undefined;
  return {
    hook_event_name: fields.hook_event_name,
    session_id: textOf(fields.session_id),
    transcript_path: textOf(fields.transcript_path),
    cwd: textOf(fields.cwd),
    permission_mode: textOf(fields.permission_mode),
    tool_name: textOf(fields.tool_name),
    tool_input: typeof input.command === "string" ? { ...input, command: input.command } : undefined,
  };
}
