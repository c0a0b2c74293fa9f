import { sendEvents } from "./scripted-model.ts";

const textOf = (content) => (typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n"));

/** OpenAI's chat completions, with a shell tool of this name. `refusal` matches a result for a command that never ran. */
export const chatApi =
  (script, { tool, refusal, defaults }) =>
  (_url, body, response) => {
    const result = script.current && body.messages?.find((message) => message.tool_call_id === script.current.id);
    if (result) {
      const text = textOf(result.content);
      Object.assign(script.current, { result: text, refused: refusal.test(text) });
    }
    // Side requests, such as for a title, offer no shell.
    const call = body.tools?.some((offered) => offered.function?.name === tool) ? script.next() : undefined;
    const invoked = call && {
      name: call.tool ?? tool,
      arguments: JSON.stringify({ ...(!call.tool && defaults), ...call.input }),
    };
    const message = call
      ? { role: "assistant", tool_calls: [{ index: 0, id: call.id, type: "function", function: invoked }] }
      : { role: "assistant", content: "done" };
    const finish_reason = call ? "tool_calls" : "stop";
    const usage = { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 };
    const reply = (choice) => ({
      id: "chat",
      created: 1,
      model: body.model,
      usage,
      choices: [{ index: 0, ...choice }],
    });
    if (!body.stream) return response.end(JSON.stringify(reply({ message, finish_reason })));
    sendEvents(response, [reply({ delta: message }), reply({ delta: {}, finish_reason })]);
  };
