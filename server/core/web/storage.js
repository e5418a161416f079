// What the browser keeps. Where site data is blocked, it lasts only as long as the page.

/** @typedef {Pick<Storage, "getItem" | "setItem" | "removeItem">} Kept */

export let isStorageBlocked = false;

/** @param {"localStorage" | "sessionStorage"} name @returns {Kept} */
function open(name) {
  try {
    window[name].getItem("");
    return window[name];
  } catch {
    isStorageBlocked = true;
    const values = new Map();
    return {
      getItem: (key) => values.get(key) ?? null,
      setItem: (key, value) => void values.set(key, value),
      removeItem: (key) => void values.delete(key),
    };
  }
}

export const [inBrowser, inTab] = [open("localStorage"), open("sessionStorage")];
