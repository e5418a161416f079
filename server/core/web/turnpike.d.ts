// @generated from turnpike.js by tests/wire/snapshots.test.js.
/**
 * Reads a socket's binary message, and returns what its JSON would have given. A `Connection` does
 * this by itself. Damage throws a `Failure`.
 * @param {Uint8Array} bytes @returns {any}
 */
export function unpack(bytes: Uint8Array): any;
/** A refusal by the server, or `unavailable` when it cannot be reached. */
export class Failure extends Error {
    /** @param {string} code @param {string} message @param {boolean} [banned] */
    constructor(code: string, message: string, banned?: boolean);
    code: string;
    banned: boolean;
}
export class Client {
    /**
     * @param {string | URL} [server] By default, the one that this module was imported from.
     * @param {string} [token]
     */
    constructor(server?: string | URL, token?: string);
    api: URL;
    token: string | undefined;
    /** Milliseconds since 1970 by the server's clock, as this machine's may be wrong. */
    now(): number;
    /**
     * Calls a route and returns its JSON.
     * @param {"GET" | "POST" | "DELETE"} method @param {string} path @param {unknown} [body]
     * @returns {Promise<any>}
     */
    call(method: "GET" | "POST" | "DELETE", path: string, body?: unknown): Promise<any>;
    /**
     * A request that may have been lost is repeated under one key, so that it takes effect once.
     * @param {"GET" | "POST" | "DELETE"} method @param {string} path @param {unknown} [body]
     */
    request(method: "GET" | "POST" | "DELETE", path: string, body?: unknown): Promise<Response>;
    /** @param {string} match An id or a code. @param {Listener} listener */
    follow(match: string, listener: Listener): Connection;
    #private;
}
/**
 * Follows a match. After a break it misses no turn and repeats none, and the server prompts again.
 * What `send` sends may be lost in a break. What `submit` sends is repeated until it is answered.
 */
export class Connection {
    /** @param {URL} url @param {string | undefined} token @param {Listener} listener */
    constructor(url: URL, token: string | undefined, listener: Listener);
    /** @type {Link} */
    link: Link;
    /**
     * Returns the `id` that the answer will repeat. While the link is down, nothing is sent.
     * @param {Request} request
     */
    send(request: Request): number;
    /**
     * Sends orders, an undo or a resignation, and returns the `id` that the answer will repeat. After a lost
     * socket or an `unavailable` it is sent again, with the same id and turn, after the next prompt.
     * @param {Submission} request
     * @param {{ adds?: boolean }} [options] Orders replace earlier unanswered ones, unless `adds` is
     *   set. Set it where the game merges orders, as on a clock.
     */
    submit(request: Submission, { adds }?: {
        adds?: boolean;
    }): number;
    /** Whether a submission has yet to be accepted, refused or replaced. @param {number | undefined} id */
    isPending(id: number | undefined): boolean;
    close(): void;
    #private;
}
export type Account = wire.Account;
export type SeatInfo = wire.SeatInfo;
export type Outcome = wire.Outcome;
export type Match = wire.Match;
export type Chat = {
    type: "chat";
} & wire.Chat;
export type Prompt<View = any> = {
    type: "prompt";
    view: View;
} & Omit<wire.Prompt, "view">;
export type Resolved<Event = any> = {
    type: "resolved";
    events: Event[];
} & Omit<wire.Resolved, "events">;
export type Over<View = any> = {
    type: "over";
    view: View | null;
} & Omit<wire.Over, "view">;
/**
 * What the server sends. The fields of type `any` belong to the game.
 */
export type Message<View = any, Event = any> = {
    id?: number;
} & (Prompt<View> | Resolved<Event> | Over<View> | Exclude<wire.ServerMessage, {
    type: "prompt" | "resolved" | "over";
}>);
export type Request = Exclude<wire.ClientMessage, {
    type: "hello";
}>;
export type Submission = Extract<Request, {
    type: "orders" | "undo" | "resign";
}>;
export type Link = "connecting" | "up" | "lost" | "ended";
export type Listener = {
    hear: (message: Message) => void;
    linked?: ((link: Link) => void) | undefined;
    /**
     * The last turn that is not wanted.
     */
    after?: number | undefined;
    /**
     * Whether to hear `news` of the account's other matches too.
     */
    news?: boolean | undefined;
    /**
     * Whether to be a spectator even if the account has a seat.
     */
    watch?: boolean | undefined;
};
export namespace wire {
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
     * An account's id. Guests have one too.
     */
    export type AccountId = string;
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
     * How far a match has got.
     */
    export type MatchStatus = "open" | "running" | "over";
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
}
