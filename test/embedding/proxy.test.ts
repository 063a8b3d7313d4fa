import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, it, onTestFinished, vi } from "vitest";
import { proxyAgent } from "../../src/embedding/remote/post";
import { KEY } from "../support/provider-server";
import { scratch } from "../support/scratch";

/** Queries through a proxy that opens no tunnel: it gives `reply`, or stays silent. */
async function queryThrough(reply: string | undefined, timeout_ms: number) {
  let heard = "";
  const proxy = createServer((socket) => {
    socket
      .on("error", () => {})
      .on("data", (data) => {
        heard += data;
        if (reply) socket.end(reply);
      });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const { port } = proxy.address() as AddressInfo;
  // Not loopback by name, so it takes the proxy, yet nothing leaves this machine if it does not.
  const endpoint = `https://0.0.0.0:${port}/v1`;
  const { skill, write, skrt } = scratch();
  skill("pdf", "Merge PDF files.");
  write(".skrt/config.json", { embedder: "off", providers: { api: { endpoint } }, fusion: { timeout_ms } });
  const HTTPS_PROXY = `http://user:hunter2@127.0.0.1:${port}`;
  const { stdout, stderr } = await skrt(["query", "-p", "api", "pdf"], { env: { HTTPS_PROXY, GEMINI_API_KEY: KEY } });
  expect(JSON.parse(stdout)).toMatchObject({ provider: "local", total: 1 });
  expect(heard).not.toContain(KEY);
  expect(stderr).not.toContain("hunter2");
  return { heard, stderr };
}

it("asks HTTPS_PROXY for a tunnel, and does not blame the key for its refusal", async () => {
  const { heard, stderr } = await queryThrough("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n", 60_000);
  expect(heard).toMatch(/^CONNECT 0\.0\.0\.0:\d+ /);
  expect(stderr).toContain("the proxy answered HTTP 403");
});

it("gives up on a silent proxy at the deadline", async () => {
  expect((await queryThrough(undefined, 1000)).stderr).toContain("timed out");
});

it.each([
  ["https://provider.invalid/v1", true],
  ["https://direct.invalid/v1", false],
  ["https://localhost:8000/v1", false],
  ["http://provider.invalid/v1", false],
])("takes the proxy for %s: %s", (endpoint, proxied) => {
  vi.stubEnv("https_proxy", "http://127.0.0.1:9");
  vi.stubEnv("no_proxy", "direct.invalid");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(proxyAgent(new URL(endpoint), new AbortController().signal) !== undefined).toBe(proxied);
});
