// Copies in what the package shares with the server: the client, and the licences.

import { copyFileSync } from "node:fs";

const copy = (/** @type {string} */ from, /** @type {string} */ to) =>
  copyFileSync(new URL(from, import.meta.url), new URL(to, import.meta.url));

for (const name of ["turnpike.js", "turnpike.d.ts"])
  copy(`../server/core/web/${name}`, `src/${name}`);
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) copy(`../${name}`, name);
