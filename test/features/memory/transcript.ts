/** Writes a Claude Code transcript in which `wrong` was not found and `right` then worked. */
export function writeCorrection(box, wrong, right, cwd = box.cwd) {
  const sessionId = crypto.randomUUID();
  const call = (command, result) => {
    const id = crypto.randomUUID();
    const blocks = [
      { type: "tool_use", name: "Bash", id, input: { command } },
      { type: "tool_result", tool_use_id: id, ...result },
    ];
    return blocks.map((block) => JSON.stringify({ sessionId, cwd, message: { content: [block] } }));
  };
  const failure = { is_error: true, content: `Exit code 127\nbash: ${wrong.split(" ")[0]}: command not found` };
  const lines = [...call(wrong, failure), ...call(right, { content: "ok" })];
  box.write(`~/.claude/projects/any/${sessionId}.jsonl`, `${lines.join("\n")}\n`);
}

export const idIn = (listing) => /^([0-9a-f]{6}) {2}/m.exec(listing)[1];
