// Reads the text of a bundle.

/** The author's own files, which are those outside `node_modules`. @param {string} bundle */
export const ownFiles = (bundle) =>
  bundle
    // esbuild heads each file's code with its path.
    .split(/^\s*\/\/ (?=\S+\.\w+$)/m)
    .map((part) => part.split("\n"))
    .map(([path, ...lines]) => ({ path, lines }))
    .filter(({ path }) => !path.includes("node_modules/"));
