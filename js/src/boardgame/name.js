/** Turnpike's name for a boardgame.io game. @param {string} [name] */
export const nameOf = (name = "default") => name.toLowerCase().replace(/[^a-z0-9_]+/g, "-");
