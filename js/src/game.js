/** It is there for its types. @template Game @param {Game} game */
export const defineGame = (game) => game;
