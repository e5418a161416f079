// Screens describe themselves with `h` and `el`, and `patch` updates the page to match. Elements are
// kept where they can be, so that focus, typing and a half-made click outlive an update. Text is only
// ever text.

/** @typedef {{ [VNODE]: true, tag: string, identity: string, props: Record<string, any>, children: Child[] }} VNode */
/** @typedef {VNode | Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | unknown[]} Child A leaf, or an array of children. JSDoc cannot spell the recursion. */

/** JSON cannot hold this, so nothing in a replay file can pass for a virtual node. */
const VNODE = Symbol();
const SVG_TAGS = ["svg", "path", "circle"];
/** Set as properties, as an attribute does not override what the user has changed. */
const PROPERTIES = ["value", "checked"];

/** @type {WeakMap<Node, VNode>} */
const rendered = new WeakMap();

/**
 * @param {string} tag With any classes, as in `button.primary`.
 * @param {Record<string, any>} [props] Attributes, `on…` handlers, `--…` style variables and a `key`.
 *   An element is reused only for the same tag, classes in it, and key.
 * @param {Child[]} children
 * @returns {VNode}
 */
export function h(tag, { key = "", ...props } = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const all = [...classes, props.class].flat().filter(Boolean).join(" ");
  return {
    [VNODE]: true,
    tag: name,
    identity: `${tag} ${key}`,
    props: { ...props, class: all || undefined },
    children,
  };
}

/**
 * An element without props. `h` does not guess whether it was given any, or an object in a replay file
 * could pass for them.
 * @param {string} tag @param {Child[]} children
 */
export const el = (tag, ...children) => h(tag, {}, ...children);

/** Describes a part again only when what it depends on has changed. `patch` then skips it. */
export function memo() {
  /** @type {{ inputs: unknown[], vnode: VNode } | undefined} */
  let last;
  return (/** @type {unknown[]} */ inputs, /** @type {() => VNode} */ describe) => {
    if (!last?.inputs.every((input, index) => input === inputs[index]))
      last = { inputs, vnode: describe() };
    return last.vnode;
  };
}

/** @param {Element} parent @param {Child[]} children */
export function patch(parent, children) {
  const leaves = /** @type {Leaf[]} */ (children.flat(9));
  /** @type {Set<Node>} */
  const spare = new Set(parent.childNodes);
  const nodes = leaves.flatMap((leaf) => (leaf || leaf === 0 ? [toNode(leaf, spare)] : []));
  spare.forEach((node) => parent.removeChild(node));
  nodes.forEach((node, index) => {
    const there = parent.childNodes[index] ?? null;
    if (there !== node) parent.insertBefore(node, there);
  });
}

/** @param {Set<Node>} spare @param {(node: Node) => boolean} fits */
function reuse(spare, fits) {
  for (const node of spare) if (fits(node) && spare.delete(node)) return node;
}

/** @param {VNode | Node | string | number} leaf @param {Set<Node>} spare @returns {Node} */
function toNode(leaf, spare) {
  if (leaf instanceof Node) return reuse(spare, (node) => node === leaf) ?? leaf;
  if (typeof leaf !== "object" || !leaf[VNODE]) {
    const text = reuse(spare, (node) => node instanceof Text) ?? new Text();
    if (text.nodeValue !== String(leaf)) text.nodeValue = String(leaf);
    return text;
  }
  const space = `http://www.w3.org/${SVG_TAGS.includes(leaf.tag) ? "2000/svg" : "1999/xhtml"}`;
  const found = reuse(spare, (node) => rendered.get(node)?.identity === leaf.identity);
  const element = /** @type {HTMLElement} */ (found ?? document.createElementNS(space, leaf.tag));
  if (rendered.get(element) === leaf) return element;
  // Children come first, so that a list has its options before it is given a value.
  patch(element, leaf.children);
  const before = rendered.get(element)?.props ?? {};
  for (const name in { ...before, ...leaf.props }) {
    const value = leaf.props[name];
    if (value !== before[name] || PROPERTIES.includes(name)) set(element, name, value);
  }
  rendered.set(element, leaf);
  return element;
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function set(element, name, value) {
  if (name.startsWith("on") || PROPERTIES.includes(name)) {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? null);
  } else if (name.startsWith("--")) element.style.setProperty(name, value);
  else if (name.startsWith("aria-") && value !== undefined) element.setAttribute(name, value);
  else if (value || value === 0 || name === "alt")
    element.setAttribute(name, value === true ? "" : value);
  else element.removeAttribute(name);
}
