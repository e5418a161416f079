// @generated from the schemas by tests/wire/snapshots.test.js.
/**
 * The orders, the undo or the resignation are stored.
 */
export interface Accepted {
  /**
   * The turn that the orders count in.
   */
  turn: number;
}
/**
 * `GET /account`
 */
export interface Account {
  /**
   * Whether a program plays on this account.
   */
  bot?: boolean;
  /**
   * A guest has no password, so the token is the only way in.
   */
  guest: boolean;
  /**
   * The id does not change when a guest registers.
   */
  id: AccountId;
  /**
   * The name to log in with, if the player has changed their name since registering.
   */
  login?: string | null;
  /**
   * The name, as its owner wrote it.
   */
  name: string;
  /**
   * The account has no password, and logs in through an outside provider or the host's own system.
   */
  outside?: boolean;
  /**
   * What the account may do under `/host`.
   */
  role?: Role;
}
/**
 * An account, as moderators see it.
 */
export interface AccountDetails {
  ban: Sanction | null;
  /**
   * Whether a program plays on this account.
   */
  bot?: boolean;
  created_ms: number;
  external_id: string | null;
  /**
   * A guest has no password, so the token is the only way in.
   */
  guest: boolean;
  /**
   * The id does not change when a guest registers.
   */
  id: AccountId;
  /**
   * The code that it signed up with.
   */
  invitation: string | null;
  /**
   * The name to log in with, if the player has changed their name since registering.
   */
  login?: string | null;
  /**
   * The name, as its owner wrote it.
   */
  name: string;
  /**
   * The account has no password, and logs in through an outside provider or the host's own system.
   */
  outside?: boolean;
  /**
   * What the account may do under `/host`.
   */
  role?: Role;
  /**
   * When it was last used, to within a day.
   */
  seen_ms: number;
  silence: Sanction | null;
}
/**
 * An account's id. Guests have one too.
 */
export type AccountId = string;
/**
 * A kind of account to list.
 */
export type AccountKind = "banned" | "silenced" | "staff" | "bots";
/**
 * A page of accounts, newest first.
 */
export interface AccountList {
  accounts: AccountDetails[];
  /**
   * Pass this as `after` to get the next page. Null on the last page.
   */
  next: string | null;
}
/**
 * `GET /announcement`, and the socket's message `announcement`.
 */
export interface Announced {
  /**
   * What to show in place of any earlier one. Null if there is none.
   */
  announcement: HostAnnouncement | null;
}
/**
 * The game's answer to a question.
 */
export interface Answer {
  /**
   * The answer, in the game's own format.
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
   * The question, in the game's own format.
   */
  question: any;
  /**
   * The open turn.
   */
  turn: number;
}
/**
 * Something that the host or a moderator did.
 */
export interface AuditEntry {
  /**
   * Such as `ban` or `delete-line`.
   */
  action: string;
  /**
   * Set if the source is an account.
   */
  actor: Player | null;
  at_ms: number;
  detail: string;
  id: string;
  /**
   * Who was acted on.
   */
  player: Player | null;
  /**
   * `account`, `key` or `command`.
   */
  source: string;
}
/**
 * A page of the audit log, newest first.
 */
export interface AuditLog {
  entries: AuditEntry[];
  /**
   * Pass this as `after` to get the next page. Null on the last page.
   */
  next: string | null;
}
/**
 * `GET` and `POST /matches/{id}/bookmark`
 */
export interface Bookmark {
  /**
   * The last turn that the player has been shown. It never decreases.
   */
  seen: number;
}
/**
 * Who holds a seat, or gave an order.
 */
export type By = "player" | "bot";
/**
 * A character in one of an account's homes.
 */
export interface Character {
  /**
   * The game that they belong to.
   */
  game: string;
  /**
   * The same id as in the game's home.
   */
  id: CharacterId;
  /**
   * The unfinished match that the character is in.
   */
  in_match: MatchId | null;
  /**
   * How many matches the character has returned from.
   */
  matches_played: number;
  /**
   * How many of those matches the character won.
   */
  matches_won: number;
  /**
   * The name that players see.
   */
  name: string;
}
/**
 * The id of one of an account's characters.
 */
export type CharacterId = string;
/**
 * `GET /characters`
 */
export interface Characters {
  /**
   * The account's characters in every game.
   */
  characters: Character[];
}
/**
 * A line of chat.
 */
export interface Chat {
  /**
   * The sender's account.
   */
  account: AccountId;
  /**
   * The line's id, which sorts by time. Use it to deduplicate live lines against the chat log.
   */
  line: string;
  /**
   * The sender's name.
   */
  name: string;
  /**
   * The sender's role, if they are a host or a moderator.
   */
  role?: Role;
  /**
   * The sender's seat. Null for a spectator, and in the lobby.
   */
  seat: Seat | null;
  /**
   * When the line was sent, as Unix time in milliseconds.
   */
  sent_ms: number;
  /**
   * The text, as it was written.
   */
  text: string;
}
/**
 * A line of chat that is to be shown no longer.
 */
export interface ChatDeleted {
  /**
   * The line's id.
   */
  line: string;
}
/**
 * `GET /chat` and `GET /matches/{id}/chat`
 */
export interface ChatLog {
  /**
   * The most recent lines, oldest first. Lines from players that the caller has muted are omitted.
   */
  lines: Chat[];
}
/**
 * Something that a seat can pick in the open turn: orders to send, or a menu of further choices.
 */
export interface Choice {
  /**
   * A description of what the choice does.
   */
  about?: string;
  /**
   * If present, the choice is disabled, and this is the reason.
   */
  barred?: string | null;
  /**
   * The items of a menu.
   */
  choices?: Choice[];
  /**
   * The text to show the player. A menu's label is also its heading, unless it has a `question`.
   */
  label: string;
  /**
   * A few characters to show beside the label, such as a price.
   */
  note?: string;
  /**
   * The orders to send, in the game's own format. Absent for a menu.
   */
  orders?: any;
  /**
   * For a menu, its heading. For orders, a question for the player to confirm before sending.
   */
  question?: string | null;
  /**
   * The game's id of the piece that the choice refers to, such as a target.
   */
  subject?: number | null;
}
/**
 * What a client sends.
 */
export type ClientMessage =
  | ({
      /**
       * Any value, echoed on the reply.
       */
      id?: any;
      type: "hello";
    } & Hello)
  | ({
      /**
       * Any value, echoed on the reply.
       */
      id?: any;
      type: "orders";
    } & Orders)
  | ({
      /**
       * Any value, echoed on the reply.
       */
      id?: any;
      type: "preview";
    } & TryOrders)
  | ({
      /**
       * Any value, echoed on the reply.
       */
      id?: any;
      type: "ask";
    } & Ask)
  | ({
      /**
       * Any value, echoed on the reply.
       */
      id?: any;
      type: "undo";
    } & Undo)
  | {
      /**
       * Any value, echoed on the reply.
       */
      id?: any;
      type: "resign";
    }
  | {
      /**
       * Any value, echoed on the reply.
       */
      id?: any;
      type: "back";
    }
  | ({
      /**
       * Any value, echoed on the reply.
       */
      id?: any;
      type: "chat";
    } & Say)
  | {
      /**
       * Any value, echoed on the reply.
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
  | "outdated"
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
   * The `device` from an earlier login to this account. It stops others' wrong guesses locking you out.
   */
  device?: string | null;
  /**
   * An invitation's code, for a server that takes new players only by invitation.
   */
  invitation?: string | null;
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
   * The ally's orders. Null if the ally has withdrawn them by resigning.
   */
  orders: any;
  /**
   * Whether the ally has marked the orders as ready.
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
 * `POST /host/drain` and `POST /host/undrain`
 */
export interface Drain {
  /**
   * What a drain announces. One of every server has a default.
   */
  message?: string | null;
  /**
   * Defaults to every server.
   */
  server?: string | null;
}
/**
 * What becomes of the seats that nobody took.
 */
export type EmptySeats = "bots" | "drop";
/**
 * A page of the matches that were played and have ended. Each comes once.
 */
export interface Endings {
  matches: HostMatch[];
  /**
   * Pass this as `after` for those that follow, even if there are none yet.
   */
  next: string;
}
/**
 * A seat and its occupant, as the game's setup receives them.
 */
export interface Entrant {
  /**
   * Whether a player or a bot holds the seat.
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
   * The seat's number.
   */
  seat: Seat;
}
/**
 * A recurring match that the server schedules.
 */
export interface Event {
  /**
   * How many players have entered for the next start.
   */
  entrants: number;
  /**
   * The interval between starts.
   */
  every_ms: number;
  /**
   * The game's name.
   */
  game: string;
  /**
   * The league that its points count for, besides the season.
   */
  league?: string | null;
  /**
   * The match in which the caller has a seat, if they have entered.
   */
  match: MatchId | null;
  /**
   * The name that the server's host gave the event.
   */
  name: string;
  /**
   * The match's options, in the game's own format.
   */
  options: any;
  /**
   * The next start's number, from 1, if the event has rounds.
   */
  round?: number | null;
  /**
   * The next start, as Unix time in milliseconds.
   */
  starts_ms: number;
  /**
   * A few words that summarise the options.
   */
  summary: string;
}
/**
 * A delivery that has failed.
 */
export interface FailedWebhook {
  error: string;
  event: string;
  match: string;
  /**
   * Null if it has been given up.
   */
  next_try_ms: number | null;
  queued_ms: number;
  tries: number;
  webhook: string;
}
/**
 * The newest deliveries that have failed, and have not succeeded since.
 */
export interface FailedWebhooks {
  /**
   * How many there are in all.
   */
  count: number;
  deliveries: FailedWebhook[];
}
/**
 * The body of a failed request, and of an `error` message.
 */
export interface Failure {
  /**
   * The token or password is correct, but the server's host has banned the account.
   */
  banned?: boolean;
  /**
   * A stable code for programs to match on.
   */
  code: Code;
  /**
   * An explanation for a person.
   */
  message: string;
  /**
   * With `rate_limited` or `busy`, how long to wait before retrying.
   */
  retry_after_ms?: number | null;
}
/**
 * `DELETE /account`
 */
export interface Farewell {
  /**
   * The account's password. A guest has none.
   */
  password?: string | null;
}
/**
 * One field of a form. Several fields may share a key if their `when` conditions never overlap.
 */
export interface Field {
  /**
   * The index in `values` of the initial value.
   */
  default: number;
  /**
   * The option or setting that this field sets.
   */
  key: string;
  /**
   * The text to show the player.
   */
  label: string;
  /**
   * Whether a player's own TOML file may stand in place of the values.
   */
  takes_a_file?: boolean;
  /**
   * The values to choose from. There is at least one.
   */
  values: FieldValue[];
  /**
   * The field applies only if each of these earlier fields has a listed value. Unset counts as null.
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
   * The text to show the player.
   */
  label: string;
  /**
   * The value to send. If it is null, leave the key out of the request.
   */
  value: any;
}
/**
 * `POST /logins/finish`
 */
export interface FinishLogin {
  /**
   * The code that the browser was given.
   */
  code: string;
  /**
   * An invitation's code, for a server that takes new players only by invitation.
   */
  invitation?: string | null;
  /**
   * From `POST /logins`.
   */
  secret: string;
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
   * The fields for the game's options. Each `key` is an option's name.
   */
  options: Field[];
  /**
   * A match against bots, or alone, that one click starts.
   */
  quick: QuickMatch;
  /**
   * The fields `players`, `bots`, `turn_ms` and `private`. A match's `seats` is players plus bots.
   */
  settings: Field[];
  /**
   * The keys of the options that appear in a match's `summary`.
   */
  summarised: string[];
}
/**
 * `POST /games/{game}/form`: what has been chosen so far. The response is the [`Form`] with only the
 * values that the server would then accept from the caller.
 */
export interface FormChoices {
  /**
   * The options, in the game's own format.
   */
  options?: {
    [k: string]: unknown;
  };
  /**
   * The value of the field `players`, which limits that of `bots`.
   */
  players?: number | null;
}
/**
 * A game that the server has.
 */
export interface GameInfo {
  /**
   * Whether the players always win or lose together. A cooperative game has no ratings.
   */
  cooperative: boolean;
  /**
   * The form for creating a match.
   */
  form: Form;
  /**
   * The most seats that a match can have. Some options lower this limit.
   */
  max_seats: number;
  /**
   * The fewest seats that a match can have, including bots.
   */
  min_seats: number;
  /**
   * The game's name in `POST /matches`.
   */
  name: string;
  /**
   * The URL path of the folder with the game's browser screens, if it has any.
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
   * Who held each seat, in seat order.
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
   * Whether the turns include their `log`. Replays saved by version 0.1.0 do not.
   */
  narrated?: boolean;
  /**
   * The match's options, in the game's own format.
   */
  options: any;
  /**
   * A deleted player's name was removed from the game's data, so the replay cannot be verified.
   */
  redacted?: boolean;
  /**
   * The game's rules version when the match began.
   */
  rules_version: number;
  /**
   * The data that never changes during the match, in the game's own format.
   */
  scene: any;
  /**
   * If the game is a script, the SHA-256 of the one that the whole match was played on, in hex.
   */
  script?: string | null;
  /**
   * The random seed. Withheld while the match runs, and afterwards if the game keeps its secrets.
   */
  seed: string | null;
  /**
   * Each seat's clock before turn 1, in seat order. Absent if the seats have no clocks.
   */
  time_left_ms?: number[];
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
   * The last turn that the client has seen. The server sends every later turn.
   */
  after?: number | null;
  /**
   * If true, the server also sends `news` of the account's other matches.
   */
  news?: boolean;
  /**
   * If true, the server may send any message packed, as a binary message.
   */
  packed?: boolean;
  /**
   * The account's token. Send it here, not in an HTTP header.
   */
  token?: string | null;
  /**
   * If true, the client is a spectator even if its account has a seat.
   */
  watch?: boolean;
}
/**
 * A page of `GET /history`.
 */
export interface History {
  /**
   * The player's account.
   */
  account: AccountId;
  /**
   * Whether the account is marked as a bot's.
   */
  bot?: boolean;
  /**
   * The player's name.
   */
  name: string;
  /**
   * Pass this as `after` to get the next page. Null on the last page.
   */
  next: string | null;
  /**
   * A rating for each game in which they have played a rated match.
   */
  ratings: Rating[];
  /**
   * Their match results, newest first.
   */
  results: Played[];
}
/**
 * The host's message to every player.
 */
export interface HostAnnouncement {
  /**
   * Lets a client keep it hidden once the player has dismissed it.
   */
  id: string;
  /**
   * One line of up to 500 characters.
   */
  text: string;
  /**
   * When to stop showing it, as Unix time in milliseconds.
   */
  until_ms: number;
}
/**
 * A match, as the host's own system is told of it.
 */
export interface HostMatch {
  /**
   * Accepted wherever `id` is. Unless the match is private, it is short enough to tell a friend.
   */
  code: string;
  /**
   * When the match was created, as Unix time in milliseconds.
   */
  created_ms: number;
  /**
   * The account that created or inherited the match, seated or not. Null for queued and scheduled ones.
   */
  creator: AccountId | null;
  /**
   * When the waiting room expires, or the open turn stops waiting for players, as Unix time in
   * milliseconds. On a socket, a running match has the prompt's `ms_left` instead.
   */
  deadline_ms?: number | null;
  /**
   * The scheduled event that the match belongs to, if any. The match does not start before its time.
   */
  event: Occasion | null;
  /**
   * Those of the players who have one.
   */
  external_ids: {
    [k: string]: string;
  };
  /**
   * The game's name.
   */
  game: string;
  /**
   * The match's permanent id.
   */
  id: MatchId;
  /**
   * The link that invites others to the match.
   */
  link: string;
  /**
   * The minimum turn length that the creator chose, if any.
   */
  min_turn_ms: number | null;
  /**
   * Accounts that were moved to another heat when the event began, each with that heat's match.
   */
  moved?: {
    [k: string]: MatchId;
  };
  /**
   * The match's options, in the game's own format.
   */
  options: any;
  /**
   * How it ended, once it has.
   */
  outcome: Outcome | null;
  /**
   * Whether the match is unlisted, with an id and a code that cannot be guessed.
   */
  private: boolean;
  /**
   * Whether the match was created as rated. Whether it counts also depends on how it is played.
   */
  rated: boolean;
  /**
   * The match that follows this one, once a player has asked for it.
   */
  rematch: MatchId | null;
  /**
   * Every seat, in order.
   */
  seats: SeatInfo[];
  /**
   * Whether the creator chose the seed, and so can predict every roll.
   */
  seed_chosen: boolean;
  /**
   * Whether the match is open, running or over.
   */
  status: MatchStatus;
  /**
   * A few words that summarise the options.
   */
  summary?: string;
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
 * `GET /host/status`
 */
export interface HostStatus {
  online: Online;
  /**
   * Those that have run in the last hour.
   */
  servers: ServerHistory[];
}
/**
 * What lets someone sign up under `--signups invite`.
 */
export interface Invitation {
  code: string;
  expires_ms: number;
  link: string;
  note: string | null;
  used: number;
  uses: number;
}
/**
 * A page of the invitations that can still be used, newest first.
 */
export interface InvitationList {
  invitations: Invitation[];
  /**
   * Pass this as `after` to get the next page. Null on the last page.
   */
  next: string | null;
}
/**
 * A password that the server has made up. It is shown only this once.
 */
export interface IssuedPassword {
  account: Account;
  password: string;
}
/**
 * `POST /matches/{id}/seats` and `POST /matches/{id}/stakes`
 */
export interface Join {
  /**
   * What to bring to the match, such as characters from home, in the game's own format.
   */
  entry?: any;
  /**
   * The seat to take, if not the first that is free. The route for stakes ignores it.
   */
  seat?: Seat | null;
}
/**
 * A page of `GET /games/{game}/leaderboard`.
 */
export interface Leaderboard {
  /**
   * Pass this as `after` to get the next page. Null on the last page.
   */
  next: string | null;
  /**
   * The players on this page, best first.
   */
  players: Ranked[];
}
/**
 * A page of `GET /games/{game}/league`.
 */
export interface League {
  /**
   * The names of all the game's leagues.
   */
  leagues?: string[];
  /**
   * Pass this as `after` to get the next page. Null on the last page.
   */
  next: string | null;
  /**
   * The players on this page, best first.
   */
  players: Placed[];
  /**
   * The season's month in UTC, or the league's name.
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
  ending?: string;
  /**
   * How the match ended.
   */
  outcome: Outcome;
}
/**
 * A match that is not over.
 */
export interface LiveMatch {
  /**
   * Accepted wherever `id` is. Unless the match is private, it is short enough to tell a friend.
   */
  code: string;
  /**
   * The seats whose players are connected to this match or another.
   */
  connected: Seat[];
  /**
   * When the match was created, as Unix time in milliseconds.
   */
  created_ms: number;
  /**
   * The account that created or inherited the match, seated or not. Null for queued and scheduled ones.
   */
  creator: AccountId | null;
  /**
   * When the waiting room expires, or the open turn stops waiting for players, as Unix time in
   * milliseconds. On a socket, a running match has the prompt's `ms_left` instead.
   */
  deadline_ms?: number | null;
  /**
   * The scheduled event that the match belongs to, if any. The match does not start before its time.
   */
  event: Occasion | null;
  /**
   * The game's name.
   */
  game: string;
  /**
   * The match's permanent id.
   */
  id: MatchId;
  /**
   * The link that invites others to the match.
   */
  link: string;
  /**
   * The minimum turn length that the creator chose, if any.
   */
  min_turn_ms: number | null;
  /**
   * Accounts that were moved to another heat when the event began, each with that heat's match.
   */
  moved?: {
    [k: string]: MatchId;
  };
  /**
   * The match's options, in the game's own format.
   */
  options: any;
  /**
   * How it ended, once it has.
   */
  outcome: Outcome | null;
  /**
   * Whether the match is unlisted, with an id and a code that cannot be guessed.
   */
  private: boolean;
  /**
   * Whether the match was created as rated. Whether it counts also depends on how it is played.
   */
  rated: boolean;
  /**
   * The match that follows this one, once a player has asked for it.
   */
  rematch: MatchId | null;
  /**
   * Every seat, in order.
   */
  seats: SeatInfo[];
  /**
   * Whether the creator chose the seed, and so can predict every roll.
   */
  seed_chosen: boolean;
  /**
   * Whether the match is open, running or over.
   */
  status: MatchStatus;
  /**
   * A few words that summarise the options.
   */
  summary?: string;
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
  /**
   * When the open turn, or the waiting room, opened.
   */
  waiting_since_ms: number;
}
/**
 * A page of the matches that are not over, newest first.
 */
export interface LiveMatches {
  matches: LiveMatch[];
  /**
   * Pass this as `after` to get the next page. Null on the last page.
   */
  next: string | null;
}
/**
 * `POST /games/{game}/log`: asks the server to narrate turns of a saved replay that has no `log`.
 */
export interface LogRequest {
  /**
   * The outcome's `reason`, if the match ends with these turns.
   */
  reason?: string | null;
  /**
   * The match's scene, which the game may need to describe `reason`.
   */
  scene?: any;
  /**
   * The turns to narrate, in order.
   */
  turns: LogRequestTurn[];
  /**
   * The view before the first of `turns`.
   */
  view: any;
}
/**
 * The part of a replay's turn that its log is made from.
 */
export interface LogRequestTurn {
  /**
   * The turn's events, in order.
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
   * The account that the token belongs to.
   */
  account: Account;
  /**
   * A device token. Keep it after logging out, and send it with the next login. Absent for a guest.
   */
  device?: string | null;
  /**
   * Send it in `Authorization: Bearer`, and in a socket's `hello`.
   */
  token: string;
}
/**
 * `GET /logins`
 */
export interface LoginOptions {
  /**
   * The names of the outside providers.
   */
  providers: string[];
  /**
   * Who may sign up.
   */
  signups: Signups;
}
/**
 * The response to `POST /games/{game}/log`.
 */
export interface Logs {
  /**
   * The reason in words, if one was given.
   */
  ending: string | null;
  /**
   * The sentences for each turn of the request.
   */
  logs: Sentence[][];
}
/**
 * What anyone may know about a match.
 */
export interface Match {
  /**
   * Accepted wherever `id` is. Unless the match is private, it is short enough to tell a friend.
   */
  code: string;
  /**
   * When the match was created, as Unix time in milliseconds.
   */
  created_ms: number;
  /**
   * The account that created or inherited the match, seated or not. Null for queued and scheduled ones.
   */
  creator: AccountId | null;
  /**
   * When the waiting room expires, or the open turn stops waiting for players, as Unix time in
   * milliseconds. On a socket, a running match has the prompt's `ms_left` instead.
   */
  deadline_ms?: number | null;
  /**
   * The scheduled event that the match belongs to, if any. The match does not start before its time.
   */
  event: Occasion | null;
  /**
   * The game's name.
   */
  game: string;
  /**
   * The match's permanent id.
   */
  id: MatchId;
  /**
   * The link that invites others to the match.
   */
  link: string;
  /**
   * The minimum turn length that the creator chose, if any.
   */
  min_turn_ms: number | null;
  /**
   * Accounts that were moved to another heat when the event began, each with that heat's match.
   */
  moved?: {
    [k: string]: MatchId;
  };
  /**
   * The match's options, in the game's own format.
   */
  options: any;
  /**
   * How it ended, once it has.
   */
  outcome: Outcome | null;
  /**
   * Whether the match is unlisted, with an id and a code that cannot be guessed.
   */
  private: boolean;
  /**
   * Whether the match was created as rated. Whether it counts also depends on how it is played.
   */
  rated: boolean;
  /**
   * The match that follows this one, once a player has asked for it.
   */
  rematch: MatchId | null;
  /**
   * Every seat, in order.
   */
  seats: SeatInfo[];
  /**
   * Whether the creator chose the seed, and so can predict every roll.
   */
  seed_chosen: boolean;
  /**
   * Whether the match is open, running or over.
   */
  status: MatchStatus;
  /**
   * A few words that summarise the options.
   */
  summary?: string;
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
 * A match's permanent id.
 */
export type MatchId = string;
/**
 * A page of `GET /matches/{id}/log`: the sentences that the caller's seat, or a spectator, was sent.
 */
export interface MatchLog {
  /**
   * Pass this as `before` to get the page of earlier turns. Null if this page starts at turn 1.
   */
  next: number | null;
  /**
   * The turns that have any sentences, oldest first.
   */
  turns: TurnLog[];
}
/**
 * How far a match has got.
 */
export type MatchStatus = "open" | "running" | "over";
/**
 * A page of `GET /matches`, newest first.
 */
export interface Matches {
  /**
   * The matches on this page, which may be fewer than `limit`. Large options are omitted.
   */
  matches: Match[];
  /**
   * Pass this as `before` to get the next page. Null on the last page.
   */
  next: string | null;
}
/**
 * `POST /account/mutes`
 */
export interface Mute {
  /**
   * The name of the player to mute. It is case-insensitive.
   */
  name: string;
}
/**
 * The response of every route under `/account/mutes`.
 */
export interface Mutes {
  /**
   * The muted players, sorted by name.
   */
  players: Player[];
}
/**
 * A seat's player, by one of two ids. With neither, the game's own bot has the seat.
 */
export interface NamedSeat {
  account?: AccountId | null;
  /**
   * What the player brings, in the game's own format.
   */
  entry?: any;
  external_id?: string | null;
}
/**
 * `POST /host/accounts`
 */
export interface NewAccount {
  /**
   * Its name, which is its login too.
   */
  name: string;
}
/**
 * `POST /host/announcement`
 */
export interface NewAnnouncement {
  /**
   * Defaults to 15 minutes.
   */
  duration_ms?: number | null;
  /**
   * Up to 500 characters.
   */
  text: string;
}
/**
 * `POST /guests`
 */
export interface NewGuest {
  /**
   * An invitation's code, for a server that takes new players only by invitation.
   */
  invitation?: string | null;
  /**
   * The guest's name. If omitted, the server picks one.
   */
  name?: string | null;
}
/**
 * `POST /host/matches`. Its other fields are as in `POST /matches`.
 */
export interface NewHostMatch {
  game: string;
  min_turn_ms?: number | null;
  options?: any;
  private?: boolean | null;
  /**
   * Whether it counts for ratings, as a match of the queue does.
   */
  rated?: boolean;
  /**
   * Every seat, in order.
   */
  seats: NamedSeat[];
  seed?: string | null;
  turn_ms?: number | null;
}
/**
 * `POST /host/invitations`
 */
export interface NewInvitation {
  /**
   * Defaults to a week.
   */
  duration_ms?: number | null;
  /**
   * Who it is for.
   */
  note?: string | null;
  /**
   * How many accounts it can make. Defaults to 1.
   */
  uses?: number | null;
}
/**
 * `POST /logins`
 */
export interface NewLogin {
  /**
   * A name from `GET /logins`.
   */
  provider: string;
  /**
   * If true, the browser ends by showing the code. If not, it is sent to the server's page, with `?login=CODE`.
   */
  shows_code?: boolean;
}
/**
 * `POST /matches`
 */
export interface NewMatch {
  /**
   * A name that the players have agreed on, of up to 100 bytes. If an unfinished match of this game
   * has it, that match is returned and none is made.
   */
  alias?: string | null;
  /**
   * The number of bots, which take the last seats. Defaults to 0.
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
   * The match's options, in the game's own format.
   */
  options?: any;
  /**
   * If true, only people with the match's link can find it.
   */
  private?: boolean | null;
  /**
   * The number of seats, including bots.
   */
  seats: number;
  /**
   * Any text. Whoever knows the seed can predict every roll, so a match with one has no stakes.
   */
  seed?: string | null;
  /**
   * The deadline of each turn, from 100 ms to 14 days. Defaults to the game's own.
   */
  turn_ms?: number | null;
}
/**
 * `POST /account/name`
 */
export interface NewName {
  /**
   * 1 to 32 characters.
   */
  name: string;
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
   * The current password.
   */
  password: string;
}
/**
 * `POST /reports`. It has either a `line` or a `name`.
 */
export interface NewReport {
  /**
   * The id of a line of chat.
   */
  line?: string | null;
  /**
   * A player's name.
   */
  name?: string | null;
  /**
   * Up to 200 characters for the moderators.
   */
  reason?: string | null;
}
/**
 * `POST /host/accounts/{account}/role`
 */
export interface NewRole {
  role: Role;
}
/**
 * A ban or a silence.
 */
export interface NewSanction {
  /**
   * By default a ban has no end, and a silence lasts an hour.
   */
  duration_ms?: number | null;
  /**
   * Up to 200 characters, which the player is told.
   */
  reason?: string | null;
}
/**
 * `POST /host/sessions`
 */
export interface NewSession {
  /**
   * Marks a new account as a bot's.
   */
  bot?: boolean;
  /**
   * The user's id in the host's own system, of up to 200 characters.
   */
  external_id: string;
  /**
   * The name for a new account. If it is taken, a number is added.
   */
  name?: string | null;
}
/**
 * A notification about a match, from `GET /account/ws` or `GET /account/events`.
 */
export interface News {
  /**
   * The game's name.
   */
  game: string;
  /**
   * The link to the match.
   */
  link: string;
  /**
   * The match that it happened to.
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
export type NewsKind = "started" | "turn" | "over" | "rematch" | "removed";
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
       * A cursor to send in the next `hello`.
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
 * One occurrence of a scheduled event.
 */
export interface Occasion {
  /**
   * The event's name.
   */
  name: string;
  /**
   * When it starts, as Unix time in milliseconds.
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
 * Replaces the seat's earlier orders for the turn, unless the game plays these ones at once.
 */
export interface Orders {
  /**
   * The orders, in the game's own format.
   */
  orders: any;
  /**
   * If false, the turn keeps waiting for this seat, and the orders count at the deadline.
   */
  ready?: boolean;
  /**
   * The turn number from the `prompt`.
   */
  turn: number;
}
/**
 * What has happened in the account's other matches.
 */
export interface OtherMatches {
  /**
   * The first message lists every turn that waits for the account, and is sent even if none does.
   */
  news: News[];
  /**
   * Give this to `GET /account/ws` to go on from here.
   */
  position: string;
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
   * How the seats ranked, best first.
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
   * The final view. Null if the match never began, or its game failed.
   */
  view: any;
}
/**
 * A row of a season's league table.
 */
export interface Placed {
  /**
   * The player's account.
   */
  account: AccountId;
  /**
   * The player's name.
   */
  name: string;
  /**
   * How many of those events they played.
   */
  played: number;
  /**
   * The points earned in the season's scheduled events.
   */
  points: number;
  /**
   * The player's rank, from 1.
   */
  rank: number;
  /**
   * How many of those events they won.
   */
  won: number;
}
/**
 * How a match went for one player.
 */
export interface Played {
  /**
   * What the match changed in the player's home, in sentences. Only that player is shown them.
   */
  at_home?: string[];
  /**
   * How much the match changed the rating.
   */
  change: number | null;
  /**
   * When the match ended, as Unix time in milliseconds.
   */
  ended_ms: number;
  /**
   * The scheduled event's name, if the match was one.
   */
  event: string | null;
  /**
   * The game's name.
   */
  game: string;
  /**
   * The match. Null if it is no longer stored, or is someone else's private match.
   */
  match: MatchId | null;
  /**
   * The player's place, from 1, with bots ranked too. Null if the game ranked nobody.
   */
  place: number | null;
  /**
   * The league points earned, if the match was a scheduled event.
   */
  points: number | null;
  /**
   * Whether the player resigned, or was away at the end.
   */
  quit: boolean;
  /**
   * The player's rating after the match. Null if the match was unrated.
   */
  rating: number | null;
  /**
   * The number of seats, including bots.
   */
  seats: number;
  /**
   * Whether the player won. Always false if they quit.
   */
  won: boolean;
}
/**
 * An account's public details.
 */
export interface Player {
  /**
   * The account's id, which stays the same when the name changes.
   */
  account: AccountId;
  /**
   * The account's current name.
   */
  name: string;
}
/**
 * A player's report of a line or a name.
 */
export interface PlayerReport {
  created_ms: number;
  id: string;
  is_banned: boolean;
  /**
   * Whether the line is no longer in its chat, or the player no longer has the name.
   */
  is_gone: boolean;
  is_silenced: boolean;
  /**
   * Null for a name.
   */
  line: string | null;
  /**
   * The match in which the line was said.
   */
  match: string | null;
  /**
   * Who is reported.
   */
  player: Player;
  reason: string | null;
  reporter: string;
  /**
   * The line or the name, as it was.
   */
  text: string;
}
/**
 * Someone who is online.
 */
export interface Present {
  /**
   * The player's account.
   */
  account: AccountId;
  /**
   * Whether they are playing or watching a match.
   */
  in_match: boolean;
  /**
   * The player's name.
   */
  name: string;
}
/**
 * What some orders would probably do.
 */
export interface Preview {
  /**
   * The predicted result, in the game's own format.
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
   * Whether this seat may take back its last move.
   */
  can_undo?: boolean;
  /**
   * Menus of this seat's legal orders, if the game provides them.
   */
  choices?: Choice[];
  /**
   * Each seat's clock, in seat order, if the game has clocks.
   */
  clocks?: SeatClock[];
  /**
   * Instant turns have been played since this turn opened, and orders may name any turn from it on.
   */
  first_turn?: number | null;
  /**
   * The time until this seat's deadline, or else the turn's. Null if there is none.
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
   * The open turn's number, from 1.
   */
  turn: number;
  /**
   * With `can_undo`, the time that the seat would have for its move after an undo, if that is limited.
   */
  undo_ms_left?: number | null;
  /**
   * Everything that this seat or spectator may know, in the game's own format.
   */
  view: any;
  /**
   * The players that the turn waits for.
   */
  waiting: Seat[];
}
/**
 * The response to every method of `/games/{game}/queue`.
 */
export interface Queued {
  /**
   * The longest time until bots fill the empty seats.
   */
  bots_in_ms: number | null;
  /**
   * The match that was found. It has started, and the caller has a seat.
   */
  match: MatchId | null;
  /**
   * How many players are waiting, including the caller.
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
   * How many bots join the one player.
   */
  bots: number;
  /**
   * The text of its button.
   */
  label: string;
  /**
   * The match's options, in the game's own format.
   */
  options: {
    [k: string]: unknown;
  };
}
/**
 * A row of a leaderboard.
 */
export interface Ranked {
  /**
   * The player's account.
   */
  account: AccountId;
  /**
   * The player's name.
   */
  name: string;
  /**
   * How many rated matches they have played.
   */
  played: number;
  /**
   * The player's rank, from 1.
   */
  rank: number;
  /**
   * The player's rating, which starts at 1,000.
   */
  rating: number;
  /**
   * How many rated matches they have won.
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
   * How many rated matches they have played.
   */
  played: number;
  /**
   * The player's rating, which starts at 1,000.
   */
  rating: number;
  /**
   * How many rated matches they have won.
   */
  won: number;
}
/**
 * A home as it is stored, which includes what its player is not shown.
 */
export interface RawHome {
  home: any;
  /**
   * It counts the changes. A new home is stored only if this is still the count.
   */
  revision: number;
}
/**
 * A player's best result on one record board.
 */
export interface Record {
  /**
   * The player's account.
   */
  account: AccountId;
  /**
   * The record board's name.
   */
  board: string;
  /**
   * The match that set the record. Its replay is kept for as long as the record stands.
   */
  match: MatchId;
  /**
   * The player's name.
   */
  name: string;
  /**
   * The rank on this board, from 1.
   */
  rank: number;
  /**
   * The result, measured in `unit`.
   */
  score: number;
  /**
   * When the record was set, as Unix time in milliseconds.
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
   * The records, grouped by board, with the best first in each.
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
 * A page of open reports, newest first.
 */
export interface ReportList {
  /**
   * Pass this as `after` to get the next page. Null on the last page.
   */
  next: string | null;
  reports: PlayerReport[];
}
/**
 * A resignation has been stored. It takes effect in the game when the turn is resolved.
 */
export interface Resigned {
  /**
   * The seat that resigned.
   */
  seat: Seat;
  /**
   * The open turn.
   */
  turn: number;
}
/**
 * A turn that has been played and stored.
 */
export interface Resolved {
  /**
   * The events that this seat or spectator may see, in order.
   */
  events: any[];
  /**
   * The turn's animation for this seat or spectator, if the game has any.
   */
  frames?: any;
  /**
   * The turn was one seat's instant orders, so the other orders are still pending.
   */
  instant?: boolean;
  /**
   * The events in words.
   */
  log?: Sentence[];
  /**
   * The turn's number. Turns are numbered from 1, with no gaps.
   */
  turn: number;
}
/**
 * An account's authority. Each role may do all that the one before it may.
 */
export type Role = "player" | "moderator" | "host";
/**
 * A player joined or left, or the match started.
 */
export interface Roster {
  /**
   * The match as it now stands.
   */
  match: Match;
  /**
   * This client's seat. Null for a spectator.
   */
  seat: Seat | null;
}
/**
 * The server was upgraded during the match.
 */
export interface RulesChange {
  /**
   * The game's rules version from this turn on.
   */
  rules_version: number;
  /**
   * The state that the older rules left, as the exact text that was hashed. Withheld like `hash`.
   */
  state?: string | null;
}
/**
 * A server at one time. The counts of turns and errors are since the sample before.
 */
export interface Sample {
  at_ms: number;
  /**
   * Why its config file, as it now is, has been refused.
   */
  config_problem: string | null;
  errors: number;
  is_draining: boolean;
  late_turns: number;
  matches: number;
  sockets: number;
  turns: number;
}
/**
 * A ban or a silence that is in force.
 */
export interface Sanction {
  /**
   * A moderator cannot lift or replace one that a host imposed.
   */
  by_host: boolean;
  reason: string | null;
  /**
   * Null for a ban with no end.
   */
  until_ms: number | null;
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
 * The data that never changes during the match.
 */
export interface Scene {
  /**
   * The scene, in the game's own format.
   */
  scene: any;
}
/**
 * `GET /schedule`
 */
export interface Schedule {
  /**
   * The scheduled events, soonest first.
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
 * A player's or bot's position in a match, numbered from 0.
 */
export type Seat = number;
/**
 * One seat's thinking time.
 */
export interface SeatClock {
  /**
   * What the seat had left as the message was sent.
   */
  ms_left: number;
  /**
   * Whether it is counting down.
   */
  running: boolean;
}
/**
 * A seat, as anyone may know it.
 */
export interface SeatInfo {
  /**
   * The player's account, if a player holds the seat.
   */
  account: AccountId | null;
  /**
   * Whether the player's account is marked as a bot's.
   */
  bot_account?: boolean;
  /**
   * The player's or bot's name. Null for an empty seat.
   */
  name: string | null;
  /**
   * Whether a player, a bot or nobody holds the seat.
   */
  occupant: Occupant;
  /**
   * The public part of the player's party, in the game's own format.
   */
  party: any;
  /**
   * A short description of `party`.
   */
  party_text?: string | null;
  /**
   * Whether a moderator has removed the player from the running match.
   */
  removed?: boolean;
  /**
   * In a rematch, the only account that may take this empty seat.
   */
  reserved_for?: AccountId | null;
  /**
   * The seat's number.
   */
  seat: Seat;
}
/**
 * The response to `POST /matches/{id}/seats`.
 */
export interface Seated {
  /**
   * The caller's seat.
   */
  seat: Seat;
}
/**
 * One event in words.
 */
export interface Sentence {
  /**
   * Show it on the same line as the previous sentence.
   */
  continues?: boolean;
  /**
   * Show it only to a reader who follows one of its `subjects`.
   */
  detail?: boolean;
  /**
   * The index of the described event in the turn's `events`.
   */
  event: number;
  /**
   * Mark it on a replay's timeline.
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
   * Whether this is good or bad for the first of `subjects`, or for the reader if there are none.
   */
  tone?: Tone | null;
}
/**
 * One server's recent load.
 */
export interface ServerHistory {
  is_up: boolean;
  name: string;
  /**
   * One for every 10 seconds, oldest first.
   */
  samples: Sample[];
}
/**
 * A message and its `id`.
 */
export type ServerMessage = {
  /**
   * Any JSON value. The server echoes it on the reply.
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
      type: "chat_deleted";
    } & ChatDeleted)
  | ({
      type: "announcement";
    } & Announced)
  | ({
      type: "over";
    } & Over)
  | ({
      type: "news";
    } & OtherMatches)
  | {
      type: "pong";
    }
  | ({
      type: "error";
    } & Failure)
);
/**
 * Who may make a new account, or become a guest.
 */
export type Signups = "open" | "invite" | "closed";
/**
 * The response to `GET` and `POST /matches/{id}/stakes`: what the caller would bring and risk by joining.
 */
export interface Stakes {
  /**
   * The entry that these stakes are for. `GET` suggests one, to send when joining.
   */
  entry?: any;
  /**
   * The party that would go, in the game's own format. Null if nothing comes from home.
   */
  party: any;
  /**
   * Sentences to show the player.
   */
  stakes: string[];
  /**
   * A reason to think again, which a client should have the player confirm before joining.
   */
  warning?: string | null;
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
   * The ranked seat.
   */
  seat: Seat;
  /**
   * Whether the seat won. Several seats may win, or none.
   */
  won: boolean;
}
/**
 * `POST /matches/{id}/start`
 */
export interface Start {
  /**
   * What to do with empty seats. Defaults to `bots`.
   */
  empty?: EmptySeats;
}
/**
 * An outside login that has begun.
 */
export interface StartedLogin {
  /**
   * Keep this for `POST /logins/finish`.
   */
  secret: string;
  /**
   * The provider's page, for the player to open in a browser.
   */
  url: string;
}
/**
 * What one seat did in a turn: it gave orders, took a move back, or resigned.
 */
export interface Submission {
  /**
   * Whether a player or a bot submitted it. A bot may stand in for an absent player.
   */
  by: By;
  /**
   * The resignation left one side with no rivals, and so ended the match.
   */
  decisive?: boolean;
  /**
   * The orders acted at once, as a turn of their own.
   */
  instant?: boolean;
  /**
   * The orders, in the game's own format. Absent for an undo or a resignation.
   */
  orders?: any;
  /**
   * Whether the seat resigned.
   */
  resign?: boolean;
  /**
   * The seat that submitted it.
   */
  seat: Seat;
  /**
   * The seat took back its move of the turn before.
   */
  undo?: boolean;
}
/**
 * `POST /toml`: a player's own file, such as a track. The response is its value as an option.
 */
export interface TomlFile {
  /**
   * The file's text, of at most 128 KiB.
   */
  text: string;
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
   * If true, a game that can also previews a grid of other orders, for the client to blend.
   */
  grid?: boolean;
  /**
   * The orders to try, in the game's own format.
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
   * The turn's events, in order.
   */
  events: any[];
  /**
   * The turn's animation, if the game has any.
   */
  frames?: any;
  /**
   * SHA-256 of the state after the turn. Withheld whenever the header's `seed` is.
   */
  hash?: string | null;
  /**
   * The events in words.
   */
  log?: Sentence[];
  /**
   * What each seat submitted, in order of arrival. Withheld whenever the header's `seed` is.
   */
  orders?: Submission[] | null;
  /**
   * Present on the first turn that was played under a newer rules version.
   */
  rules_change?: RulesChange | null;
  /**
   * How long each seat had been thinking, in seat order. Absent if the seats have no clocks.
   */
  thinking_ms?: number[];
  /**
   * Each seat's clock after the turn, not counting a wait that goes on. Absent like `thinking_ms`.
   */
  time_left_ms?: number[];
  /**
   * The turn's number, from 1.
   */
  turn: number;
  /**
   * The view after the turn.
   */
  view: any;
}
/**
 * One turn's sentences.
 */
export interface TurnLog {
  /**
   * Its sentences, in order.
   */
  log: Sentence[];
  /**
   * The turn's number.
   */
  turn: number;
}
/**
 * Takes back the seat's last move.
 */
export interface Undo {
  /**
   * The open turn, so that a repeat of the message takes back nothing more.
   */
  turn: number;
}
/**
 * The players that the open turn still waits for.
 */
export interface Waiting {
  /**
   * Each seat's clock, as in the prompt.
   */
  clocks?: SeatClock[];
  /**
   * The open turn.
   */
  turn: number;
  /**
   * The seats that are not ready yet.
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
   * This client's seat. Null for a spectator.
   */
  seat: Seat | null;
}
