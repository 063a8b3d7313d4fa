import { UserError } from "../../base/errors";
import type { ApiSettings } from "../../store/config";
import { checkEndpoint, modelFor, type Service, serviceAt } from "./services";

/** An endpoint ready to be called: the user's settings, with defaults that fit it. */
export interface Provider {
  endpoint: string;
  format: Service["format"];
  key: string | undefined;
  model: string;
  /** This is undefined when requests are not translated. */
  translationModel: string | undefined;
  batchSize: number;
  dimensions: number | undefined;
  queryPrefix: string;
  documentPrefix: string;
}

/** Retrieval models are trained to tell a request from a document by these openings. */
const PREFIXES = [
  { models: /gemini-embedding-2/i, query: "task: search result | query: ", document: "title: none | text: " },
  { models: /nomic-embed-text/i, query: "search_query: ", document: "search_document: " },
];

/** Google recommends this size, and it is a quarter of the default to download, store and compare. */
const GEMINI_DIMENSIONS = 768;

/** Throws a `UserError` where no request could succeed. */
export function providerOf(settings: ApiSettings, key: string | undefined): Provider {
  const { host } = checkEndpoint(settings.endpoint);
  const service = serviceAt(settings.endpoint);
  if (!key && service.keyName) {
    throw new UserError(`${host} needs a key, and ${settings.keyName} is not set. Run \`skrt provider setup\`.`);
  }
  if (key) checkKey(key);
  const models = modelsOf(settings);
  const prefixes = PREFIXES.find((prefix) => prefix.models.test(models.model));
  const shortens = service.format === "gemini" && models.model.includes("gemini-embedding");
  return {
    endpoint: settings.endpoint,
    format: service.format,
    key,
    ...models,
    batchSize: settings.batchSize ?? service.batchSize,
    dimensions: settings.dimensions ?? (shortens ? GEMINI_DIMENSIONS : undefined),
    queryPrefix: settings.queryPrefix ?? prefixes?.query ?? "",
    documentPrefix: settings.documentPrefix ?? prefixes?.document ?? "",
  };
}

export function modelsOf(settings: ApiSettings): Pick<Provider, "model" | "translationModel"> {
  const service = serviceAt(settings.endpoint);
  const translationModel = settings.translationModel ?? service.translationModel;
  return {
    model: modelFor(service, settings.model),
    translationModel: translationModel === "off" ? undefined : translationModel,
  };
}

function checkKey(key: string): void {
  if (!/^[\x20-\x7e]{1,8192}$/.test(key)) throw new UserError("The key must be one line of plain ASCII characters.");
}
