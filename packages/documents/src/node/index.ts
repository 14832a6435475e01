export { lock } from "./lock.ts";
export { syncPath } from "./sync.ts";
