import { UserError } from "../base/errors";
import type { Host } from "../base/host";
import { type Catalog, isCatalogCurrent, openCatalog } from "../catalog/catalog";
import { isLoadedBy, type Skill } from "../catalog/skill";
import { type Config, readConfig } from "../store/config";
import type { OnProgress } from "./fill-vectors";
import { usesProvider } from "./provider/consent";
import type { Match, RouteOptions, Router, RouterOptions } from "./router";

export type { Match, OnProgress };

export interface SessionOptions {
  vectors: RouterOptions["vectors"];
  /** Overrides the config. Keystroke search passes `local`. */
  provider?: "local" | "api";
  /** `hook` scores as the hook would, which is always with the local model. */
  purpose?: RouteOptions["purpose"];
  onProgress?: OnProgress;
}

export interface Answer {
  /** The provider that really answered. */
  provider: "local" | "api";
  semantic: boolean;
  translation?: string;
  /** What the user should know about this answer. */
  notices: string[];
  matches: Match[];
}

/** Answers requests from the skills and settings as they stood when it was opened. */
export interface Session {
  config: Config;
  catalog: Catalog;
  /** Changes with the skills or the settings. */
  stamp: string;
  /** Checks the files. When they have changed, open a new session. */
  isCurrent(): boolean;
  route(request: string, options?: Partial<Pick<RouteOptions, "top" | "agent">>): Promise<Answer>;
}

/** Several times what any model's window holds of a pasted page. Only the start and the end are ranked. */
const MAX_REQUEST_LENGTH = 4_000_000;
/** The longest that a `brief` local answer takes. */
const BRIEF_QUERY_MS = 2500;

export async function openSession(host: Host, options: SessionOptions): Promise<Session> {
  const config = readConfig(host);
  const { vectors, purpose, onProgress } = options;
  const remote = vectors !== "off" && purpose !== "hook" && usesProvider(host, config, options.provider);
  // The model loads on another thread while the files are checked and the ranking code loads.
  if (vectors !== "off" && !remote) (await import("./local-source")).localSource(host, config)?.load();
  const catalog = await openCatalog(host, config);
  const { openRouter } = await import("./router");
  const provider =
    remote && catalog.summary.ranked > 0
      ? new (await import("./provider/router")).ProviderRouter(host, config, catalog, { vectors, onProgress })
      : undefined;
  let local: Promise<Router> | undefined;

  return {
    config,
    catalog,
    stamp: catalog.stamp + JSON.stringify(config),
    isCurrent: () => JSON.stringify(readConfig(host)) === JSON.stringify(config) && isCatalogCurrent(host, catalog),
    async route(request, { top = config.topN, agent } = {}) {
      if (request.trim() === "") throw new UserError("The request is empty.");
      if (request.length > MAX_REQUEST_LENGTH)
        throw new UserError(`The request is over ${MAX_REQUEST_LENGTH} characters.`);
      const asked = await provider?.route(request, { top, agent });
      const { translation, notices = [], spareMs = Number.POSITIVE_INFINITY } = asked ?? {};
      if (asked?.routed) return { provider: "api", ...asked.routed, translation, notices };
      const isShortOfTime = vectors === "brief" && spareMs < BRIEF_QUERY_MS;
      local ??= openRouter(host, config, catalog, { vectors: isShortOfTime ? "stored" : vectors, onProgress });
      // An agent's hook ranks only the skills that the agent has.
      const askers = purpose === "hook" ? [agent ?? []].flat() : [];
      const accepts = (copies: readonly Skill[]) => askers.every((asker) => isLoadedBy(copies, asker));
      const { notice, ...routed } = await (await local).route(request, { top, purpose, agent, accepts, translation });
      return { provider: "local", ...routed, translation, notices: notice ? [...notices, notice] : notices };
    },
  };
}
