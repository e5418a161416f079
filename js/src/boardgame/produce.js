// What boardgame.io's moves and hooks run in, in place of Immer's `produce`. Immer wraps each object that is
// read in a proxy, which in an interpreter takes longer than all the rest of a move. This copies each field
// of `G` that is read instead, and afterwards puts back the original of each object that has not changed.

/** @typedef {Map<unknown, any>} Originals The original of each copy. */

/** Like Immer, it leaves an instance of a class as it is. @param {unknown} value @returns {value is Record<string, any>} */
function isPlain(value) {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Array.isArray(value);
}

/** @param {object} object */
function shallowCopy(object) {
  if (Array.isArray(object)) return object.slice();
  return Object.getPrototypeOf(object) ? { ...object } : Object.assign(Object.create(null), object);
}

/** An object that is in two places gets two copies, as it gets two drafts. @param {any} value @param {Originals} originals */
function copy(value, originals) {
  if (!isPlain(value)) return value;
  const own = shallowCopy(value);
  originals.set(own, value);
  // `slice` drops an array's named fields, such as a match's `groups`.
  for (const key of Object.keys(value)) {
    const child = value[key];
    own[key] = typeof child === "object" ? copy(child, originals) : child;
  }
  return own;
}

/** @param {any} one @param {any} other */
function isShallowEqual(one, other) {
  const keys = Object.keys(one);
  const otherKeys = Object.keys(other);
  if (keys.length !== otherKeys.length || !Object.is(one.length, other.length)) return false;
  return keys.every((key, at) => key === otherKeys[at] && Object.is(one[key], other[key]));
}

/** Replaces each unchanged copy with its original, as `endIf` may compare objects with `===`. @param {any} value @param {Originals} originals */
function restore(value, originals) {
  if (!isPlain(value)) return value;
  const original = originals.get(value);
  for (const key of Object.keys(value)) {
    const child = value[key];
    if (typeof child !== "object" || child === original?.[key]) continue;
    const restored = restore(child, originals);
    if (restored !== child) value[key] = restored;
  }
  return original && isShallowEqual(value, original) ? original : value;
}

/** Copies each of `base`'s fields into `next` when it is first read. @param {any} next @param {any} base @param {Originals} originals */
const copyingOnRead = (next, base, originals) =>
  new Proxy(next, {
    get(_, key) {
      const value = next[key];
      const isShared = typeof value === "object" && value === base[key] && Object.hasOwn(next, key);
      return isShared ? (next[key] = copy(value, originals)) : value;
    },
  });

/** @param {any} base @param {(draft: any) => unknown} recipe */
export function produce(base, recipe) {
  /** @type {Originals} */
  const originals = new Map();
  const hasFields = isPlain(base) && !Array.isArray(base);
  const next = hasFields ? shallowCopy(base) : copy(base, originals);
  if (hasFields) originals.set(next, base);
  const draft = hasFields ? copyingOnRead(next, base, originals) : next;
  const result = recipe(draft);
  if (result === undefined || result === draft) return restore(next, originals);
  // Otherwise `({ G }) => G.count++` would turn `G` into a number.
  if (!Object.is(restore(next, originals), base))
    throw new Error("a move or a hook changed `G`, and also returned a new one");
  return restore(result, originals);
}
