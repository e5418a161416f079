// @generated from the schemas by tests/wire/snapshots.test.js.
/**
 * The orders, or the resignation, are stored.
 */
export interface Accepted {
  /**
   * The turn that they count in.
   */
  turn: number;
}
/**
 * `GET /account`
 */
export interface Account {
  /**
   * A guest has no password, so the token is the only way in.
   */
  guest: boolean;
  /**
   * It stays when a guest registers.
   */
  id: AccountId;
  /**
   * As its owner wrote it.
   */
  name: string;
}
/**
 * Names an account, a guest's too.
 */
export type AccountId = string;
/**
 * The game's answer to a question.
 */
export interface Answer {
  /**
   * In the game's own shape.
   */
  answer: any;
  /**
   * The open turn.
   */
  turn: number;
}
/**
 * A question, such as a request for a hint.
 */
export interface Ask {
  /**
   * In the game's own shape.
   */
  question: any;
  /**
   * The open turn.
   */
  turn: number;
}
/**
 * `GET` and `POST /matches/{id}/bookmark`
 */
export interface Bookmark {
  /**
   * The last turn that the player has been shown. It never goes back.
   */
  seen: number;
}
/**
 * Who holds a seat, or gave an order.
 */
export type By = "player" | "bot";
/**
 * Someone in one of an account's homes.
 */
export interface Character {
  /**
   * The game that they belong to.
   */
  game: string;
  /**
   * As the game's home has it.
   */
  id: CharacterId;
  /**
   * The unfinished match that the character is in.
   */
  in_match: MatchId | null;
  /**
   * Matches that they have come back from.
   */
  matches_played: number;
  /**
   * Those of them that they won.
   */
  matches_won: number;
  /**
   * As players see it.
   */
  name: string;
}
/**
 * Names one of an account's characters.
 */
export type CharacterId = string;
/**
 * `GET /characters`
 */
export interface Characters {
  /**
   * Those of every game.
   */
  characters: Character[];
}
/**
 * A line of chat.
 */
export interface Chat {
  /**
   * The speaker's.
   */
  account: AccountId;
  /**
   * It tells a line that was heard from the same one in the log, and sorts by time.
   */
  line: string;
  /**
   * The speaker's.
   */
  name: string;
  /**
   * Null when a spectator spoke, and in the lobby.
   */
  seat: Seat | null;
  /**
   * Milliseconds since 1970.
   */
  sent_ms: number;
  /**
   * As it was written.
   */
  text: string;
}
/**
 * `GET /chat` and `GET /matches/{id}/chat`
 */
export interface ChatLog {
  /**
   * The latest, oldest first, without those of players whom the caller has muted.
   */
  lines: Chat[];
}
/**
 * Something that a seat can pick in the open turn: orders to send, or a menu of further choices.
 */
export interface Choice {
  /**
   * What it does.
   */
  about?: string;
  /**
   * Why it cannot be picked now.
   */
  barred?: string | null;
  /**
   * A menu's.
   */
  choices?: Choice[];
  /**
   * What a player reads. A menu's label is also its heading, unless it has a `question`.
   */
  label: string;
  /**
   * A few characters to show beside the label, such as a price.
   */
  note?: string;
  /**
   * In the game's own shape. A menu has none.
   */
  orders?: any;
  /**
   * What a menu asks, or what to have confirmed before the orders are sent.
   */
  question?: string | null;
  /**
   * The game's id of the piece that it is about.
   */
  subject?: number | null;
}
/**
 * What a client sends.
 */
export type ClientMessage =
  | ({
      /**
       * Anything, which the answer repeats.
       */
      id?: any;
      type: "hello";
    } & Hello)
  | ({
      /**
       * Anything, which the answer repeats.
       */
      id?: any;
      type: "orders";
    } & Orders)
  | ({
      /**
       * Anything, which the answer repeats.
       */
      id?: any;
      type: "preview";
    } & TryOrders)
  | ({
      /**
       * Anything, which the answer repeats.
       */
      id?: any;
      type: "ask";
    } & Ask)
  | {
      /**
       * Anything, which the answer repeats.
       */
      id?: any;
      type: "resign";
    }
  | {
      /**
       * Anything, which the answer repeats.
       */
      id?: any;
      type: "back";
    }
  | ({
      /**
       * Anything, which the answer repeats.
       */
      id?: any;
      type: "chat";
    } & Say)
  | {
      /**
       * Anything, which the answer repeats.
       */
      id?: any;
      type: "ping";
    };
/**
 * The stable name of a failure.
 */
export type Code =
  | "bad_request"
  | "bad_message"
  | "invalid_name"
  | "invalid_password"
  | "invalid_options"
  | "invalid_entry"
  | "invalid_deed"
  | "invalid_orders"
  | "invalid_question"
  | "unknown_game"
  | "unauthorized"
  | "forbidden"
  | "not_found"
  | "method_not_allowed"
  | "name_taken"
  | "match_full"
  | "already_started"
  | "not_started"
  | "not_over"
  | "key_reused"
  | "not_seated"
  | "stale_turn"
  | "replaced"
  | "too_large"
  | "too_slow"
  | "rate_limited"
  | "unavailable"
  | "busy"
  | "internal";
/**
 * `POST /accounts` and `POST /sessions`.
 */
export interface Credentials {
  /**
   * The `device` of an earlier login to this account. Strangers' wrong guesses then cannot lock this one out.
   */
  device?: string | null;
  /**
   * 1 to 32 characters.
   */
  name: string;
  /**
   * 8 to 256 characters.
   */
  password: string;
}
/**
 * An ally's pending orders.
 */
export interface Draft {
  /**
   * Null when the ally has taken them back by resigning.
   */
  orders: any;
  /**
   * Whether the ally has finished.
   */
  ready: boolean;
  /**
   * The ally.
   */
  seat: Seat;
  /**
   * The open turn.
   */
  turn: number;
}
/**
 * What becomes of the seats that nobody took.
 */
export type EmptySeats = "bots" | "drop";
/**
 * A seat as the game meets it at the start.
 */
export interface Entrant {
  /**
   * Who holds it.
   */
  by: By;
  /**
   * The player's name, or the bot's.
   */
  name: string;
  /**
   * What the player brought from home. Without it, the game uses stock characters.
   */
  party?: any;
  /**
   * Its number.
   */
  seat: Seat;
}
/**
 * A match that the server holds again and again.
 */
export interface Event {
  /**
   * How many have a seat for it.
   */
  entrants: number;
  /**
   * From one start to the next.
   */
  every_ms: number;
  /**
   * The game's name.
   */
  game: string;
  /**
   * The one in which the caller has.
   */
  match: MatchId | null;
  /**
   * As the host wrote it.
   */
  name: string;
  /**
   * In the game's own shape.
   */
  options: any;
  /**
   * The next start, in milliseconds since 1970.
   */
  starts_ms: number;
  /**
   * What sets its options apart, in a few words.
   */
  summary: string;
}
/**
 * The body of a failed request, and of an `error` message.
 */
export interface Failure {
  /**
   * The token or the password is right, but the host has banned its account.
   */
  banned?: boolean;
  /**
   * What a program should go by.
   */
  code: Code;
  /**
   * A sentence to act on.
   */
  message: string;
  /**
   * After `rate_limited` or `busy`, how long it is until the same request could pass.
   */
  retry_after_ms?: number | null;
}
/**
 * `DELETE /account`
 */
export interface Farewell {
  /**
   * A guest has none.
   */
  password?: string | null;
}
/**
 * One line of a form. Several may have one key, with conditions that exclude each other.
 */
export interface Field {
  /**
   * The index of the value to start with.
   */
  default: number;
  /**
   * What it sets.
   */
  key: string;
  /**
   * What a player reads.
   */
  label: string;
  /**
   * There is at least one.
   */
  values: FieldValue[];
  /**
   * It applies only while each of these earlier fields has one of the listed values. An absent one is null.
   */
  when?: {
    [k: string]: unknown[];
  };
}
/**
 * A value that a field offers.
 */
export interface FieldValue {
  /**
   * What a player reads.
   */
  label: string;
  /**
   * Null leaves the key out of the request.
   */
  value: any;
}
/**
 * The form for a new match.
 */
export interface Form {
  /**
   * The game in a sentence or two.
   */
  about: string;
  /**
   * Their keys are the game's options.
   */
  options: Field[];
  /**
   * A match against bots, or alone, that one click starts.
   */
  quick: QuickMatch;
  /**
   * Their keys are `players`, `bots`, `turn_ms` and `private`. A match's seats are its players and its bots.
   */
  settings: Field[];
  /**
   * The options that a match's `summary` is made from.
   */
  summarised: string[];
}
/**
 * A game that the server has.
 */
export interface GameInfo {
  /**
   * Its players are never rivals, so it has no ratings.
   */
  cooperative: boolean;
  /**
   * How to offer a new match of it.
   */
  form: Form;
  /**
   * The most. Some options allow fewer.
   */
  max_seats: number;
  /**
   * The fewest seats that a match of it can have, counting the bots.
   */
  min_seats: number;
  /**
   * What `POST /matches` calls it.
   */
  name: string;
  /**
   * The folder that its screens are served from, if it has any, from the server's root.
   */
  page: string | null;
  /**
   * A replay verifies only under the version that it was played with.
   */
  rules_version: number;
}
/**
 * `GET /games`
 */
export interface Games {
  /**
   * In the server's own order.
   */
  games: GameInfo[];
}
/**
 * How the match began.
 */
export interface Header {
  /**
   * In seat order.
   */
  entrants: Entrant[];
  /**
   * The version of the file's format.
   */
  format: number;
  /**
   * The match, as it stood when the replay was written.
   */
  match: Match;
  /**
   * Its turns have their `log`. One that 0.1.0 saved has none.
   */
  narrated: boolean;
  /**
   * In the game's own shape.
   */
  options: any;
  /**
   * A deleted player's name was taken out of the game's own data, so it cannot be verified.
   */
  redacted?: boolean;
  /**
   * The game's, when the match began.
   */
  rules_version: number;
  /**
   * What never changes.
   */
  scene: any;
  /**
   * Withheld while the match runs.
   */
  seed: string | null;
  /**
   * The view before turn 1.
   */
  view: any;
}
/**
 * The first message. Without a token, or without a seat, the client is a spectator.
 */
export interface Hello {
  /**
   * The last turn seen. Every later one is sent.
   */
  after?: number | null;
  /**
   * It goes here, and not in a header.
   */
  token?: string | null;
}
/**
 * A page of `GET /history`.
 */
export interface History {
  /**
   * Whose it is.
   */
  account: AccountId;
  /**
   * The account's.
   */
  name: string;
  /**
   * The `after` of the next page, if there is one.
   */
  next: string | null;
  /**
   * For each game in which they have played a rated match.
   */
  ratings: Rating[];
  /**
   * The latest first.
   */
  results: Played[];
}
/**
 * `POST /matches/{id}/seats` and `POST /matches/{id}/stakes`
 */
export interface Join {
  /**
   * Who and what to bring from home, in the game's own shape.
   */
  entry?: any;
}
/**
 * A page of `GET /games/{game}/leaderboard`.
 */
export interface Leaderboard {
  /**
   * The `after` of the next page, if there is one.
   */
  next: string | null;
  /**
   * Best first.
   */
  players: Ranked[];
}
/**
 * A page of `GET /games/{game}/league`.
 */
export interface League {
  /**
   * The `after` of the next page, if there is one.
   */
  next: string | null;
  /**
   * Best first.
   */
  players: Placed[];
  /**
   * A month, by UTC.
   */
  season: string;
}
/**
 * A line of a replay.
 */
export type Line =
  | ({
      type: "header";
    } & Header)
  | ({
      type: "turn";
    } & Turn)
  | ({
      type: "over";
    } & LineOver);
/**
 * The end of a replay.
 */
export interface LineOver {
  /**
   * The outcome's reason in words.
   */
  ending: string;
  /**
   * How the match ended.
   */
  outcome: Outcome;
}
/**
 * `POST /games/{game}/log`: some turns of a saved replay that has no `log`.
 */
export interface LogRequest {
  /**
   * The outcome's `reason`, if the match ends with these turns.
   */
  reason?: string | null;
  /**
   * The match's scene, which the words for the reason may need.
   */
  scene?: any;
  /**
   * In order.
   */
  turns: LogRequestTurn[];
  /**
   * The view before the first of them.
   */
  view: any;
}
/**
 * The part of a replay's turn that its log is made from.
 */
export interface LogRequestTurn {
  /**
   * In order.
   */
  events: any[];
  /**
   * The view after the turn.
   */
  view: any;
}
/**
 * A token and its owner.
 */
export interface Login {
  /**
   * Its owner.
   */
  account: Account;
  /**
   * Keep it after logging out, and send it with the next login. A guest has none.
   */
  device?: string | null;
  /**
   * For `Authorization: Bearer`, and for `hello`.
   */
  token: string;
}
/**
 * The answer to `POST /games/{game}/log`.
 */
export interface Logs {
  /**
   * The reason in words, if one was given.
   */
  ending: string | null;
  /**
   * One for each turn.
   */
  logs: Sentence[][];
}
/**
 * What anyone may know about a match.
 */
export interface Match {
  /**
   * Accepted wherever the id is. Unless the match is private, it is short enough to tell a friend.
   */
  code: string;
  /**
   * Milliseconds since 1970.
   */
  created_ms: number;
  /**
   * Who made it, or took it over when they left. They need not have a seat. Null for a match of the queue or the schedule.
   */
  creator: AccountId | null;
  /**
   * If it is a scheduled event, it starts at that time and no sooner.
   */
  event: Occasion | null;
  /**
   * The game's name.
   */
  game: string;
  /**
   * It never changes.
   */
  id: MatchId;
  /**
   * The invitation.
   */
  link: string;
  /**
   * The shortest turn that the creator chose, if any.
   */
  min_turn_ms: number | null;
  /**
   * The entrants who were moved to another heat as the event began, and that heat.
   */
  moved?: {
    [k: string]: MatchId;
  };
  /**
   * In the game's own shape.
   */
  options: any;
  /**
   * How it ended, once it has.
   */
  outcome: Outcome | null;
  /**
   * It is not listed, and its id and its code cannot be guessed.
   */
  private: boolean;
  /**
   * It was made to count for ratings. Whether it does also depends on how it is played.
   */
  rated: boolean;
  /**
   * The match that follows this one, once a player has asked for it.
   */
  rematch: MatchId | null;
  /**
   * In seat order.
   */
  seats: SeatInfo[];
  /**
   * Its creator chose the seed, and so can work out every roll.
   */
  seed_chosen: boolean;
  /**
   * How far it has got.
   */
  status: MatchStatus;
  /**
   * What sets its options apart, in a few words.
   */
  summary: string;
  /**
   * 0 before the start, then the open turn, and at the end the last one played.
   */
  turn: number;
  /**
   * The deadline that the creator chose, if any.
   */
  turn_ms: number | null;
  /**
   * The players whom the open turn waits for.
   */
  waiting: Seat[];
}
/**
 * Names a match for good.
 */
export type MatchId = string;
/**
 * How far a match has got.
 */
export type MatchStatus = "open" | "running" | "over";
/**
 * A page of `GET /matches`, newest first.
 */
export interface Matches {
  /**
   * Those on this page. It may hold fewer than `limit`, and their large options are left out.
   */
  matches: Match[];
  /**
   * The `before` of the next page, if there is one.
   */
  next: string | null;
}
/**
 * `POST /account/mutes`
 */
export interface Mute {
  /**
   * A player's, in any case.
   */
  name: string;
}
/**
 * The answer to every route under `/account/mutes`.
 */
export interface Mutes {
  /**
   * By name.
   */
  players: Player[];
}
/**
 * `POST /guests`
 */
export interface NewGuest {
  /**
   * Without it, the server picks one.
   */
  name?: string | null;
}
/**
 * `POST /matches`
 */
export interface NewMatch {
  /**
   * They take the last seats. None, unless given.
   */
  bots?: number | null;
  /**
   * A name from `GET /games`.
   */
  game: string;
  /**
   * Holds each turn open at least this long.
   */
  min_turn_ms?: number | null;
  /**
   * In the game's own shape.
   */
  options?: any;
  /**
   * Only those who have its link can find it.
   */
  private?: boolean | null;
  /**
   * Counts the bots too.
   */
  seats: number;
  /**
   * Any text. Whoever knows it can work out every roll, so nothing is then at stake.
   */
  seed?: string | null;
  /**
   * The deadline of each turn, from 100 ms to 14 days. The game's own, unless given.
   */
  turn_ms?: number | null;
}
/**
 * `POST /account/password`
 */
export interface NewPassword {
  /**
   * 8 to 256 characters.
   */
  new_password: string;
  /**
   * The present one.
   */
  password: string;
}
/**
 * Something that has happened to a match, from `GET /account/ws` or `GET /account/events`.
 */
export interface News {
  /**
   * The game's name.
   */
  game: string;
  /**
   * The way to the match.
   */
  link: string;
  /**
   * To which match.
   */
  match: MatchId;
  /**
   * The open turn, or the last one played.
   */
  turn: number;
  /**
   * What has happened.
   */
  type: NewsKind;
}
/**
 * What has happened to one of an account's matches.
 */
export type NewsKind = "started" | "turn" | "over" | "rematch";
/**
 * What the server sends on `GET /account/ws`.
 */
export type NewsMessage =
  | {
      /**
       * What has happened.
       */
      news: News[];
      /**
       * For the next `hello`.
       */
      position: string;
      type: "news";
    }
  | {
      type: "pong";
    }
  | ({
      type: "error";
    } & Failure);
/**
 * The time that an event is held.
 */
export interface Occasion {
  /**
   * The event's.
   */
  name: string;
  /**
   * Milliseconds since 1970.
   */
  starts_ms: number;
}
/**
 * What holds a seat.
 */
export type Occupant = "empty" | "player" | "bot";
/**
 * `GET /online`
 */
export interface Online {
  /**
   * How many accounts are in the lobby or connected to a match.
   */
  count: number;
  /**
   * Up to 100 of them, by name. Those in the lobby come first.
   */
  players: Present[];
}
/**
 * Replaces the seat's earlier orders for the turn.
 */
export interface Orders {
  /**
   * In the game's own shape.
   */
  orders: any;
  /**
   * Orders that are not ready still count at the deadline.
   */
  ready?: boolean;
  /**
   * The one that the `prompt` named.
   */
  turn: number;
}
/**
 * How a match ended.
 */
export interface Outcome {
  /**
   * One of the game's reasons, or `resigned`, `abandoned`, `max_turns`, `stopped`, `cancelled`,
   * `expired` or `fault`.
   */
  reason: string;
  /**
   * Best first.
   */
  standings: Standing[];
}
/**
 * The end of the match.
 */
export interface Over {
  /**
   * The outcome's reason in words.
   */
  ending: string;
  /**
   * How it ended.
   */
  outcome: Outcome;
  /**
   * Null when the match never began, or its game failed.
   */
  view: any;
}
/**
 * A line of a season's table.
 */
export interface Placed {
  /**
   * Whose it is.
   */
  account: AccountId;
  /**
   * The account's.
   */
  name: string;
  /**
   * How many of those they played.
   */
  played: number;
  /**
   * From the season's events.
   */
  points: number;
  /**
   * From 1.
   */
  rank: number;
  /**
   * How many they won.
   */
  won: number;
}
/**
 * How a match went for one player.
 */
export interface Played {
  /**
   * What it did to the rating.
   */
  change: number | null;
  /**
   * Milliseconds since 1970.
   */
  ended_ms: number;
  /**
   * The name of the scheduled event that it was.
   */
  event: string | null;
  /**
   * The game's name.
   */
  game: string;
  /**
   * Null if it is no longer kept, or is private and someone else's.
   */
  match: MatchId | null;
  /**
   * From 1, counting the bots. Null if the game ranked nobody.
   */
  place: number | null;
  /**
   * What an event added to the season's table.
   */
  points: number | null;
  /**
   * They resigned, or were away at the end.
   */
  quit: boolean;
  /**
   * Afterwards. Null if it was unrated.
   */
  rating: number | null;
  /**
   * Counting the bots.
   */
  seats: number;
  /**
   * Never, if they quit.
   */
  won: boolean;
}
/**
 * An account, as others know it.
 */
export interface Player {
  /**
   * It stays when the name changes.
   */
  account: AccountId;
  /**
   * The present one.
   */
  name: string;
}
/**
 * Someone who is online.
 */
export interface Present {
  /**
   * Whose it is.
   */
  account: AccountId;
  /**
   * They are playing or watching.
   */
  in_match: boolean;
  /**
   * The account's.
   */
  name: string;
}
/**
 * What some orders would probably do.
 */
export interface Preview {
  /**
   * In the game's own shape.
   */
  preview: any;
  /**
   * The open turn.
   */
  turn: number;
}
/**
 * A turn is open.
 */
export interface Prompt {
  /**
   * The players for whom a bot stands in.
   */
  away?: Seat[];
  /**
   * What this seat can do, in a game that lists it.
   */
  choices?: Choice[];
  /**
   * Null when the turn has no deadline.
   */
  ms_left: number | null;
  /**
   * This seat's own orders so far.
   */
  orders: any;
  /**
   * The players who have resigned, in this turn or before it.
   */
  resigned?: Seat[];
  /**
   * From 1.
   */
  turn: number;
  /**
   * All that this seat or spectator may know.
   */
  view: any;
  /**
   * The players whom it waits for.
   */
  waiting: Seat[];
}
/**
 * The answer to every method of `/games/{game}/queue`.
 */
export interface Queued {
  /**
   * How long it is at most until bots fill the empty seats.
   */
  bots_in_ms: number | null;
  /**
   * The match that was found. It has started, and the caller has a seat.
   */
  match: MatchId | null;
  /**
   * How many are, the caller included.
   */
  players: number;
  /**
   * Whether the caller is still waiting.
   */
  queued: boolean;
}
/**
 * A match that needs no form.
 */
export interface QuickMatch {
  /**
   * They play beside one player.
   */
  bots: number;
  /**
   * What its button says.
   */
  label: string;
  /**
   * In the game's own shape.
   */
  options: {
    [k: string]: unknown;
  };
}
/**
 * A line of a leaderboard.
 */
export interface Ranked {
  /**
   * Whose it is.
   */
  account: AccountId;
  /**
   * The account's.
   */
  name: string;
  /**
   * Rated matches.
   */
  played: number;
  /**
   * From 1.
   */
  rank: number;
  /**
   * It starts at 1,000.
   */
  rating: number;
  /**
   * Those of them that they won.
   */
  won: number;
}
/**
 * A player's strength in a game.
 */
export interface Rating {
  /**
   * The game's name.
   */
  game: string;
  /**
   * Rated matches.
   */
  played: number;
  /**
   * It starts at 1,000.
   */
  rating: number;
  /**
   * Those of them that they won.
   */
  won: number;
}
/**
 * A player's best on one board.
 */
export interface Record {
  /**
   * Whose it is.
   */
  account: AccountId;
  /**
   * What it is a record of, such as a track.
   */
  board: string;
  /**
   * Its replay is kept for as long as the record stands.
   */
  match: MatchId;
  /**
   * The account's.
   */
  name: string;
  /**
   * From 1.
   */
  rank: number;
  /**
   * In the `unit`.
   */
  score: number;
  /**
   * Milliseconds since 1970.
   */
  set_ms: number;
  /**
   * `ms`, or a plural such as `rounds`.
   */
  unit: string;
}
/**
 * `GET /games/{game}/records`
 */
export interface Records {
  /**
   * By board, and best first on each.
   */
  records: Record[];
}
/**
 * `POST /chat`
 */
export interface Remark {
  /**
   * Up to 500 characters.
   */
  text: string;
}
/**
 * A resignation is stored. The game meets it when the turn is played.
 */
export interface Resigned {
  /**
   * Whose it is.
   */
  seat: Seat;
  /**
   * The open turn.
   */
  turn: number;
}
/**
 * A turn, stored.
 */
export interface Resolved {
  /**
   * Those that this seat or spectator may know of, in order.
   */
  events: any[];
  /**
   * What to animate, in a game that has that.
   */
  frames?: any;
  /**
   * The events in words.
   */
  log?: Sentence[];
  /**
   * From 1, with no gap.
   */
  turn: number;
}
/**
 * Someone came or went, or the match began.
 */
export interface Roster {
  /**
   * The match as it now stands.
   */
  match: Match;
  /**
   * Null for a spectator.
   */
  seat: Seat | null;
}
/**
 * The server was upgraded during the match.
 */
export interface RulesChange {
  /**
   * The game's, from this turn on.
   */
  rules_version: number;
  /**
   * The state that the older rules left, as the text that was hashed. Withheld like the hash.
   */
  state?: string | null;
}
/**
 * A line of chat.
 */
export interface Say {
  /**
   * Up to 500 characters.
   */
  text: string;
}
/**
 * What never changes in the match.
 */
export interface Scene {
  /**
   * In the game's own shape.
   */
  scene: any;
}
/**
 * `GET /schedule`
 */
export interface Schedule {
  /**
   * The soonest first.
   */
  events: Event[];
}
/**
 * `GET /schemas`
 */
export interface SchemaList {
  /**
   * The path of each JSON Schema, under `/api/v1`.
   */
  schemas: string[];
}
/**
 * A place in a match, counted from 0.
 */
export type Seat = number;
/**
 * A seat, as anyone may know it.
 */
export interface SeatInfo {
  /**
   * If a player holds it.
   */
  account: AccountId | null;
  /**
   * Unless it is empty.
   */
  name: string | null;
  /**
   * What holds it.
   */
  occupant: Occupant;
  /**
   * What the game makes known of what the player brought.
   */
  party: any;
  /**
   * That party in words.
   */
  party_text?: string | null;
  /**
   * In a rematch, the only account that may take this empty seat.
   */
  reserved_for?: AccountId | null;
  /**
   * Its number.
   */
  seat: Seat;
}
/**
 * The answer to `POST /matches/{id}/seats`.
 */
export interface Seated {
  /**
   * The caller's.
   */
  seat: Seat;
}
/**
 * One event in words.
 */
export interface Sentence {
  /**
   * It goes on the line of the sentence before it.
   */
  continues?: boolean;
  /**
   * Only a reader who follows one of its subjects needs it.
   */
  detail?: boolean;
  /**
   * Its event's index among the turn's `events`.
   */
  event: number;
  /**
   * It deserves a mark on a replay's timeline.
   */
  highlight?: boolean;
  /**
   * The game's ids of the pieces that it is about.
   */
  subjects?: number[];
  /**
   * Plain text.
   */
  text: string;
  /**
   * What it means for the first of its subjects, or with none, for the reader.
   */
  tone?: Tone | null;
}
/**
 * A message and its `id`.
 */
export type ServerMessage = {
  /**
   * Anything, which the answer repeats.
   */
  id?: any;
} & (
  | ({
      type: "welcome";
    } & Welcome)
  | ({
      type: "match";
    } & Roster)
  | ({
      type: "scene";
    } & Scene)
  | ({
      type: "prompt";
    } & Prompt)
  | ({
      type: "accepted";
    } & Accepted)
  | ({
      type: "preview";
    } & Preview)
  | ({
      type: "answer";
    } & Answer)
  | ({
      type: "draft";
    } & Draft)
  | ({
      type: "waiting";
    } & Waiting)
  | ({
      type: "resigned";
    } & Resigned)
  | ({
      type: "resolved";
    } & Resolved)
  | ({
      type: "chat";
    } & Chat)
  | ({
      type: "over";
    } & Over)
  | {
      type: "pong";
    }
  | ({
      type: "error";
    } & Failure)
);
/**
 * What joining a match would bring to it, and put at risk.
 */
export interface Stakes {
  /**
   * In the game's own shape. Null if nothing comes from home.
   */
  party: any;
  /**
   * Sentences to show the player.
   */
  stakes: string[];
}
/**
 * How a seat ranked.
 */
export interface Standing {
  /**
   * From 1. Seats that tie share a place.
   */
  place: number;
  /**
   * Whose it is.
   */
  seat: Seat;
  /**
   * Several seats may win, or none.
   */
  won: boolean;
}
/**
 * `POST /matches/{id}/start`
 */
export interface Start {
  /**
   * Bots, unless given.
   */
  empty?: EmptySeats;
}
/**
 * What one seat did in a turn: it gave orders, or resigned.
 */
export interface Submission {
  /**
   * A bot may have stood in for the seat's player.
   */
  by: By;
  /**
   * The resignation left one side with no rivals, and so ended the match.
   */
  decisive?: boolean;
  /**
   * Unless it resigned.
   */
  orders?: any;
  /**
   * Whether it resigned.
   */
  resign?: boolean;
  /**
   * Whose it is.
   */
  seat: Seat;
}
/**
 * How to colour a sentence.
 */
export type Tone = "good" | "bad" | "discovery";
/**
 * Asks what some orders would probably do.
 */
export interface TryOrders {
  /**
   * In the game's own shape.
   */
  orders: any;
  /**
   * The open turn.
   */
  turn: number;
}
/**
 * What happened in a turn.
 */
export interface Turn {
  /**
   * In order.
   */
  events: any[];
  /**
   * In a game that has them.
   */
  frames?: any;
  /**
   * SHA-256 of the state after the turn.
   */
  hash?: string | null;
  /**
   * The events in words.
   */
  log?: Sentence[];
  /**
   * In the order of arrival. Withheld while the match runs, like the hash.
   */
  orders?: Submission[] | null;
  /**
   * In the first turn that was played under a newer version of the rules.
   */
  rules_change?: RulesChange | null;
  /**
   * From 1.
   */
  turn: number;
  /**
   * The view after the turn.
   */
  view: any;
}
/**
 * Who is still thinking.
 */
export interface Waiting {
  /**
   * The open turn.
   */
  turn: number;
  /**
   * The players whom it still waits for.
   */
  waiting: Seat[];
}
/**
 * The answer to `hello`.
 */
export interface Welcome {
  /**
   * The match as it stands.
   */
  match: Match;
  /**
   * The protocol's version.
   */
  protocol: number;
  /**
   * Null for a spectator.
   */
  seat: Seat | null;
}
