// @generated from turnpike.js by tests/wire/snapshots.test.js.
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
     * Sends orders or a resignation, and returns the `id` that the answer will repeat. After a lost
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
    type: "orders" | "resign";
}>;
export type Link = "connecting" | "up" | "lost" | "ended";
export type Listener = {
    hear: (message: Message) => void;
    linked?: ((link: Link) => void) | undefined;
    /**
     * The last turn that is not wanted.
     */
    after?: number | undefined;
};
export namespace wire {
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
}
