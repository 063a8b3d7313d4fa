import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** One request of the main conversation. Side requests, such as for a title, carry no tools and are not kept. */
export interface ModelRequest {
  body: unknown;
  /** Every string in the body, in order. */
  strings: string[];
  /** Those strings, joined by line breaks. */
  text: string;
}

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

/** Decides the model's reply: a tool call, or nothing to end the turn. `turn` counts requests from 0. */
export type Script = (request: ModelRequest, turn: number) => ToolCall | undefined;

type Events = (call: ToolCall | undefined, model: unknown) => (object | string)[];

const ANSWER = "Done.";

/** Speaks the four protocols of the six clients on a loopback port. As their proxy, it refuses all other traffic. */
export async function startMockModel(script?: Script) {
  const requests: ModelRequest[] = [];
  const errors: unknown[] = [];
  const server = createServer(async (request, response) => {
    const url = request.url ?? "";
    const events = url.startsWith("/") && PROTOCOLS.find(([route]) => route.test(url))?.[1];
    if (!events || request.method !== "POST") return void response.writeHead(404).end();
    try {
      const body = (await json(request)) as { model?: unknown; tools?: unknown[]; input?: unknown };
      const strings = stringsIn(body);
      const seen = { body, strings, text: strings.join("\n") };
      const isMain = body.input !== undefined || Boolean(body.tools?.length);
      const call = isMain ? script?.(seen, requests.length) : undefined;
      if (isMain) requests.push(seen);
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(events(call, body.model).map(serverSentEvent).join(""));
    } catch (error) {
      errors.push(error);
      response.writeHead(400).end();
    }
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => {
    server.close().closeAllConnections();
    if (errors.length > 0) throw errors[0];
  };
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close };
}

const anthropic: Events = (call, model) => [
  {
    type: "message_start",
    message: {
      ...{ id: freshId("msg"), type: "message", role: "assistant", model, content: [], stop_reason: null },
      usage: { input_tokens: 10, output_tokens: 1 },
    },
  },
  {
    type: "content_block_start",
    index: 0,
    content_block: call
      ? { type: "tool_use", id: freshId("toolu"), name: call.name, input: {} }
      : { type: "text", text: "" },
  },
  {
    type: "content_block_delta",
    index: 0,
    delta: call
      ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
      : { type: "text_delta", text: ANSWER },
  },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
  { type: "message_stop" },
];

const responses: Events = (call) => {
  const id = freshId("resp");
  const item = call
    ? { type: "function_call", call_id: freshId("call"), name: call.name, arguments: JSON.stringify(call.input) }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: ANSWER }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage: { input_tokens: 10, output_tokens: 1, total_tokens: 11 } } },
  ];
};

const gemini: Events = (call) => {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: ANSWER };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
};

const chat: Events = (call, model) => {
  const chunk = { id: freshId("chat"), object: "chat.completion.chunk", created: 1, model };
  const invoked = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const said = invoked
    ? { tool_calls: [{ index: 0, id: freshId("call"), type: "function", function: invoked }] }
    : { content: ANSWER };
  return [
    { ...chunk, choices: [{ index: 0, delta: { role: "assistant", ...said } }] },
    {
      ...chunk,
      choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 },
    },
    "[DONE]",
  ];
};

const PROTOCOLS: [RegExp, Events][] = [
  [/\/v1\/messages(\?|$)/, anthropic],
  [/\/v1\/responses$/, responses],
  [/:streamGenerateContent/, gemini],
  [/\/v1\/chat\/completions$/, chat],
];

function serverSentEvent(event: object | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

function freshId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll("-", "")}`;
}
