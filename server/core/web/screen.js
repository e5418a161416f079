// What a game's own screen may import, as `../../screen.js`. These names are kept from release to
// release, unlike those of the page's other modules.

export { client, header, notify, runAction, update } from "./app.js";
export { el, h } from "./dom.js";
export { ask } from "./input.js";
export { nameOf, waitingText } from "./match/parts.js";
export { Plan } from "./match/plan.js";
export { button, log, panel } from "./widgets.js";

/** @typedef {import("./games.js").GameModule} GameModule */
/** @typedef {import("./games.js").MatchContext} MatchContext */
