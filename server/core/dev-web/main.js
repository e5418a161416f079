// The development mode. Its page holds a frame for each seat, in which the same address shows that seat.

await import(window === parent ? "./workbench.js" : "./pane.js");

export {};
