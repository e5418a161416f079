// What boardgame.io's moves and hooks run in, in place of Immer's `produce`. Immer wraps each object that is
// read in a proxy, which in an interpreter takes longer than all the rest of a move. This copies each
// field of `G` that is read instead, and gives the same results.

/** Like Immer, it leaves an instance of a class as it is. @param {unknown} value @returns {value is Record<string, any>} */
function isPlain(value) {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Array.isArray(value);
}

/** @param {object} object */
const shallowCopy = (object) =>
  Object.getPrototypeOf(object) ? { ...object } : Object.assign(Object.create(null), object);

/** An object that is in two places becomes two objects, as it does in Immer. @param {any} value @returns {any} */
function copy(value) {
  if (Array.isArray(value)) return value.map(copy);
  if (!isPlain(value)) return value;
  const own = shallowCopy(value);
  for (const key of Object.keys(own)) if (typeof own[key] === "object") own[key] = copy(own[key]);
  return own;
}

/** @param {unknown} one @param {unknown} other @returns {boolean} */
function isEqual(one, other) {
  if (Object.is(one, other)) return true;
  if (!isPlain(one) || !isPlain(other) || Array.isArray(one) !== Array.isArray(other)) return false;
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && isEqual(one[key], other[key]))
  );
}

/** Copies each of `base`'s fields into `next` when it is first read. @param {any} next @param {any} base */
const copyingOnRead = (next, base) =>
  new Proxy(next, {
    get(_, key) {
      const value = next[key];
      const isShared = typeof value === "object" && value === base[key] && Object.hasOwn(next, key);
      return isShared ? (next[key] = copy(value)) : value;
    },
  });

/** @param {any} base @param {(draft: any) => unknown} recipe */
export function produce(base, recipe) {
  const hasFields = isPlain(base) && !Array.isArray(base);
  const next = hasFields ? shallowCopy(base) : copy(base);
  const draft = hasFields ? copyingOnRead(next, base) : next;
  const result = recipe(draft);
  if (result === undefined || result === draft) return next;
  // Otherwise `({ G }) => G.count++` would turn `G` into a number.
  if (!isEqual(next, base))
    throw new Error("a move or a hook changed `G`, and also returned a new one");
  return result;
}
