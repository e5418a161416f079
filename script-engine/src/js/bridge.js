// Makes the one argument of each of a script's functions, and calls it.

/** @param {import("./host.js").Host} host */ (host) => {
  /** @template {object} T @param {T} object */
  function frozen(object) {
    for (const value of Object.values(object)) Object.freeze(value);
    return Object.freeze(object);
  }

  /** An arrow, which has no `prototype` to keep things in. @param {number} bound */
  const below = (bound) => {
    if (Number.isInteger(bound) && bound >= 0 && bound < 2 ** 32) return host.below(bound);
    throw new RangeError(`dice.below takes a whole number from 0 to 2³² - 1, and not ${bound}`);
  };

  const hex = (/** @type {number} */ digits) =>
    Array.from({ length: digits }, () => below(16).toString(16)).join("");
  const dice = frozen({
    below,
    between: (/** @type {number} */ low, /** @type {number} */ high) => low + below(high - low + 1),
    pick: (/** @type {unknown[]} */ items) => items[below(items.length)],
    shuffle: (/** @type {unknown[]} */ items) => {
      for (let last = items.length - 1; last > 0; last--) {
        const other = below(last + 1);
        [items[last], items[other]] = [items[other], items[last]];
      }
      return items;
    },
    uuid: () => `${hex(8)}-${hex(4)}-4${hex(3)}-8${hex(3)}-${hex(12)}`,
  });

  /** @param {unknown} to @param {any} event @param {boolean} isMeant */
  function tell(to, event, isMeant) {
    if (typeof event?.kind !== "string")
      throw new TypeError("an event is an object with a `kind`, after its audience");
    host.tell(to === "everyone" ? null : Array.isArray(to) ? to : [to], event, isMeant);
  }

  const report = frozen({
    tell: (/** @type {unknown} */ to, /** @type {unknown} */ event) => tell(to, event, false),
    reveal: (/** @type {unknown} */ to, /** @type {unknown} */ event) => tell(to, event, true),
    show: (/** @type {unknown} */ frames) => host.show("everyone", frames),
    showTo: (/** @type {unknown} */ to, /** @type {unknown} */ frames) => host.show(to, frames),
  });

  /** The sentences of the errors that `refuse` has thrown. @type {WeakMap<object, string>} */
  const refusals = new WeakMap();
  const refuse = Object.freeze((/** @type {unknown} */ why) => {
    const error = new Error(String(why));
    refusals.set(error, error.message);
    throw error;
  });

  /** @param {unknown} value @param {{ state: any }} given */
  function isAnotherState(value, given) {
    if (
      typeof value !== "object" ||
      value === null ||
      value === given.state ||
      Array.isArray(value)
    )
      return false;
    const keys = Object.keys(given.state);
    return keys.length > 0 && keys.every((key) => key in value);
  }

  /** The call of `status` just before, if there was one. @type {{ game: any, stateText?: string, given: { state: any } } | undefined} */
  let statusCall;

  return {
    /** The script gets a `globalThis` and a `Reflect` that packages may add to. @param {(...own: object[]) => unknown} script */
    instantiate(script) {
      const reflect = Object.create(Reflect);
      const global = Object.create(globalThis, { Reflect: { value: reflect } });
      return script(global, global, reflect);
    },

    /**
     * @param {any} game @param {string} path @param {object} fields
     * @param {string} [sceneText] @param {string} [stateText]
     */
    call(game, path, fields, sceneText, stateText) {
      /** @type {unknown} */
      let scene;
      /** @type {unknown} */
      let state;
      // `views` reuses the state that `status` parsed. The server drops the views if that state's JSON has changed.
      const earlier = path === "views" ? statusCall : undefined;
      if (earlier && earlier.game === game && earlier.stateText === stateText)
        [state, stateText] = [earlier.given.state, undefined];
      statusCall = undefined;
      const unparsed = stateText;
      const given = {
        ...fields,
        dice,
        report,
        refuse,
        get scene() {
          return sceneText && (scene ??= JSON.parse(sceneText));
        },
        get state() {
          if (stateText) [state, stateText] = [JSON.parse(stateText), undefined];
          return state;
        },
        set state(next) {
          [state, stateText] = [next, undefined];
        },
      };
      const dot = path.indexOf(".");
      const owner = dot < 0 ? game : game[path.slice(0, dot)];
      let value;
      try {
        value = owner[path.slice(dot + 1)](given);
      } catch (error) {
        const refusal = refusals.get(Object(error));
        if (refusal === undefined) throw error;
        return { refusal };
      }
      if (value instanceof Promise) throw new TypeError("the rules cannot be async");
      if (path.startsWith("resolve") && isAnotherState(value, given))
        throw new TypeError("it returned a new state, which is ignored. Change `state` itself");
      if (path === "status" && game.views) statusCall = { game, stateText: unparsed, given };
      return { value, given };
    },
  };
};
