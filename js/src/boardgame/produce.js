// A quicker `produce` for the move or hook that an action begins with. Immer wraps each object that is read
// in a proxy, which in an interpreter takes longer than all the rest of a move. This copies each field of
// `G` that is read instead. A copy is another object, which only goes unnoticed in a `G` that has just
// been parsed from JSON, where no object is in two places. Any other `G` is left to Immer.

/** @type {unknown} */
let parsedG;

/** @param {unknown} value @returns {value is Record<string, any>} */
const isObject = (value) => typeof value === "object" && value !== null;

/** @template T @param {unknown} G It has just been parsed from JSON. @param {() => T} action */
export function withParsed(G, action) {
  parsedG = G;
  try {
    return action();
  } finally {
    parsedG = undefined;
  }
}

/** @param {unknown} base */
export const canCopy = (base) => base === parsedG && isObject(base) && !Array.isArray(base);

/** @param {any} value @returns {any} */
function copy(value) {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map(copy);
  const own = { ...value };
  for (const key of Object.keys(own)) if (typeof own[key] === "object") own[key] = copy(own[key]);
  return own;
}

/** @param {unknown} one @param {unknown} other @returns {boolean} */
function isEqual(one, other) {
  if (Object.is(one, other)) return true;
  if (!isObject(one) || !isObject(other) || Array.isArray(one) !== Array.isArray(other))
    return false;
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && isEqual(one[key], other[key]))
  );
}

/** @param {any} base One that `canCopy` accepts. @param {(draft: any) => unknown} recipe */
export function produceByCopying(base, recipe) {
  const next = { ...base };
  const draft = new Proxy(next, {
    get(_, key) {
      const value = next[key];
      const isShared = typeof value === "object" && value === base[key] && Object.hasOwn(next, key);
      return isShared ? (next[key] = copy(value)) : value;
    },
  });
  const result = recipe(draft);
  if (result === undefined || result === draft) return next;
  // Otherwise `({ G }) => G.count++` would turn `G` into a number.
  if (!isEqual(next, base))
    throw new Error("a move or a hook changed `G`, and also returned a new one");
  return result;
}
