export { finishProviderIndex } from "../search/provider/router";
export { planSetup, setProvider, setupProvider } from "../search/provider/setup";
export { PROVIDER_MODELS, providerStatus } from "../search/provider/status";
