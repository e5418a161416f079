// Freezes every built-in object, so that no call can leave anything in one.

() => {
  const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Object;
  /** What no global name leads to. @type {unknown[]} */
  const reached = [
    globalThis,
    function* () {},
    async function () {},
    async function* () {},
    [].values(),
    new Map().values(),
    new Set().values(),
    ""[Symbol.iterator](),
    "".matchAll(/./g),
  ];
  const iterators = /** @type {any} */ (globalThis).Iterator;
  reached.push(
    iterators.from([]).drop(0),
    iterators.from({ next() {} }),
    iterators.concat?.(),
    iterators.zip?.([]),
  );

  /**
   * Assigning a key fails if a frozen prototype has it, as in `counts[word] = 1` for the word "constructor".
   * A setter lets such an assignment make its own property, as it usually would.
   * @param {object} prototype @param {string[]} keys
   */
  function allowOverriding(prototype, keys) {
    for (const key of keys) {
      const { value, writable } = getOwnPropertyDescriptor(prototype, key) ?? {};
      if (!writable) continue;
      reached.push(value);
      defineProperty(prototype, key, {
        get: () => value,
        set(own) {
          defineProperty(this, key, {
            value: own,
            writable: true,
            enumerable: true,
            configurable: true,
          });
        },
      });
    }
  }

  allowOverriding(Object.prototype, Object.getOwnPropertyNames(Object.prototype));
  allowOverriding(Function.prototype, ["constructor", "toString", "bind"]);
  allowOverriding(Array.prototype, ["toString"]);
  for (const { prototype } of [Error, TypeError, RangeError, SyntaxError, ReferenceError])
    allowOverriding(prototype, ["constructor", "name", "message", "toString"]);

  const frozen = new Set();
  while (reached.length > 0) {
    const object = /** @type {object} */ (reached.pop());
    if (Object(object) !== object || frozen.has(object)) continue;
    frozen.add(Object.freeze(object));
    reached.push(getPrototypeOf(object));
    for (const key of Reflect.ownKeys(object)) {
      const { value, get, set } = getOwnPropertyDescriptor(object, key) ?? {};
      reached.push(value, get, set);
    }
  }
};
