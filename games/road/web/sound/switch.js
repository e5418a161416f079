// Whether road makes sound. The synthesizer loads when there is first something to hear.

import { inBrowser } from "../../../storage.js";
/** @import { Timeline } from "../timeline.js" */
/** @import { Vehicle } from "../types.js" */
/** @import { Soundtrack } from "./soundtrack.js" */

const KEY = "turnpike road muted";

/** @param {Timeline} timeline */
export function soundSwitch(timeline) {
  /** @type {Promise<Soundtrack> | undefined} */
  let loaded;
  let heardAt = timeline.now;
  const isOn = () => !inBrowser.getItem(KEY);
  function close() {
    void loaded?.then((soundtrack) => soundtrack.close());
    loaded = undefined;
  }
  return {
    isOn,
    close,
    toggle: () => (isOn() ? inBrowser.setItem(KEY, "yes") : inBrowser.removeItem(KEY)),

    /** @param {Vehicle} listener */
    frame(listener) {
      const ticks = timeline.now - heardAt;
      heardAt = timeline.now;
      if (ticks <= 0) return;
      if (!isOn()) return close();
      loaded ??= import("./soundtrack.js").then(({ Soundtrack }) => new Soundtrack(timeline));
      void loaded.then((soundtrack) => soundtrack.play(listener, ticks));
    },
  };
}
