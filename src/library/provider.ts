export { finishProviderIndex } from "../search/provider/router";
export {
  PROVIDER_MODELS,
  type ProviderStatus,
  planSetup,
  providerStatus,
  setProvider,
  setupProvider,
} from "../search/provider/status";
