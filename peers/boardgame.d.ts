// The package's entry points are folders, which a module cannot import. These are the files in them.
declare module "boardgame.io/dist/cjs/client.js" {
  import * as all from "boardgame.io/dist/types/packages/client.js";
  export default all;
}
declare module "boardgame.io/dist/cjs/core.js" {
  import * as all from "boardgame.io/dist/types/packages/core.js";
  export default all;
}
declare module "boardgame.io/dist/cjs/multiplayer.js" {
  import * as all from "boardgame.io/dist/types/packages/multiplayer.js";
  export default all;
}
declare module "boardgame.io/dist/cjs/server.js" {
  import * as all from "boardgame.io/dist/types/packages/server.js";
  export default all;
}
