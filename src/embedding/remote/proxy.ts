import type { Agent } from "node:http";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { isLoopback } from "./services";

/** Tunnels through `HTTPS_PROXY`. Plain http is for servers nearby, and would show the proxy the key, so it goes direct. */
export function proxyAgent(url: URL, signal: AbortSignal): Agent | undefined {
  const proxy = url.protocol === "https:" && !isLoopback(url) ? getProxyForUrl(url.href) : "";
  if (!/^https?:/i.test(proxy)) return undefined;
  // A request's own signal does not reach a tunnel that is still being opened.
  return new HttpsProxyAgent(proxy, { signal });
}
