export { readStatus } from "../doctor/status";
