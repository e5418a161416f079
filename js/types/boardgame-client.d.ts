import type { Match } from "#client";

export interface TransportSettings {
  /** Such as `localhost:7420`. By default, the page's own. */
  server?: string;
  /** A Turnpike token. By default it is the client's `credentials`, or else a guest's. */
  token?: string;
  /** The name of a new guest. */
  playerName?: string;
  /** The game's name on the server, if `fromBoardgame` was given another. */
  game?: string;
  /** For a match that this client makes. */
  setupData?: unknown;
  /** How many of the last seats bots take, in a match that this client makes. */
  bots?: number;
  onMatch?(match: Match): void;
  /** Told of each refusal and failure. By default they go to the console. */
  onError?(error: Error): void;
}

/** Pass its result as a client's `multiplayer`. */
export function Turnpike(settings?: TransportSettings): (client: any) => any;
