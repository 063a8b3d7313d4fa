export { cacheName, fingerprint } from "../store/fingerprint";
