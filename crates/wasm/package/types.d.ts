export * from "./index.js";
export type * from "./generated/protocol.js";
