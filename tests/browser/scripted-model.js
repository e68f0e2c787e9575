// A stand-in for an OpenAI-compatible server, on loopback. tests/scripts/README.md has the format of its scripts.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { root } from "./support.js";

/**
 * Replays a script. Start keyvis with `env` added to its environment, and call `close` afterwards.
 * @param {string} name A file in tests/scripts.
 * @returns {Promise<{env: Record<string, string>, close: () => void}>}
 */
export async function scriptedModel(name) {
  const script = JSON.parse(readFileSync(join(root, "tests/scripts", name), "utf8"));
  let calls = 0;
  const server = createServer(async (request, response) => {
    const { tools } = await json(request);
    const replies = tools.map((tool) => script[tool.function.name]).find(Boolean);
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    const toolCalls = reply.calls?.map((call) => ({
      id: `call_${++calls}`,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(call.arguments) },
    }));
    const message = { role: "assistant", content: reply.text ?? null, tool_calls: toolCalls };
    const choices = [{ message, finish_reason: toolCalls ? "tool_calls" : "stop" }];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices, usage: { prompt_tokens: 1000, completion_tokens: 100 } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const env = {
    KEYVIS_LOCAL_URL: `http://127.0.0.1:${server.address().port}/v1`,
    KEYVIS_MODEL: "local:worker",
    KEYVIS_JUDGE: "local:judge",
    NO_PROXY: "127.0.0.1",
  };
  return { env, close: () => server.close().closeAllConnections() };
}
