// Node has a WebSocket of its own only from version 22.

import { WebSocket } from "ws";

export * from "./turnpike.js";

globalThis.WebSocket ??= /** @type {any} */ (WebSocket);
