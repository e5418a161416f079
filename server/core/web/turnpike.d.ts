// Generated from turnpike.js.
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
     * Calls a route and gives its JSON.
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
 * What was sent and not answered may be lost, so answer every prompt that waits for you.
 */
export class Connection {
    /** @param {URL} url @param {string | undefined} token @param {Listener} listener */
    constructor(url: URL, token: string | undefined, listener: Listener);
    /** @type {Link} */
    link: Link;
    /**
     * Gives the `id` that the answer will repeat. While the link is down, nothing is sent.
     * @param {Request} request
     */
    send(request: Request): number;
    close(): void;
    #private;
}
export type Account = {
    id: string;
    name: string;
    guest: boolean;
};
export type SeatInfo = {
    seat: number;
    occupant: "empty" | "player" | "bot";
    name: string | null;
    account: string | null;
    reserved_for?: string;
    party: any;
};
export type Outcome = {
    reason: string;
    standings: {
        seat: number;
        place: number;
        won: boolean;
    }[];
};
export type Match = {
    id: string;
    code: string;
    link: string;
    game: string;
    status: "open" | "running" | "over";
    turn: number;
    waiting: number[];
    seed_chosen: boolean;
    private: boolean;
    rated: boolean;
    creator: string | null;
    event: {
        name: string;
        starts_ms: number;
    } | null;
    turn_ms: number | null;
    seats: SeatInfo[];
    options: any;
    outcome: Outcome | null;
    rematch: string | null;
    /**
     * By account, the heat that an entrant was moved to.
     */
    moved?: Record<string, string> | undefined;
};
export type Prompt<View = any> = {
    type: "prompt";
    turn: number;
    ms_left: number | null;
    waiting: number[];
    away?: number[];
    resigned?: number[];
    view: View;
    orders: any;
};
export type Resolved<Event = any> = {
    type: "resolved";
    turn: number;
    frames?: any;
    events: Event[];
};
export type Chat = {
    type: "chat";
    name: string;
    text: string;
    seat: number | null;
    account: string;
    line: string;
    sent_ms: number;
};
/**
 * What the server sends. The fields of type `any` belong to the game.
 */
export type Message<View = any, Event = any> = {
    id?: number;
} & (Prompt<View> | Resolved<Event> | Chat | {
    type: "welcome" | "match";
    match: Match;
    seat: number | null;
} | {
    type: "scene";
    scene: any;
} | {
    type: "accepted";
    turn: number;
} | {
    type: "preview";
    turn: number;
    preview: any;
} | {
    type: "answer";
    turn: number;
    answer: any;
} | {
    type: "draft";
    turn: number;
    seat: number;
    orders: any;
    ready: boolean;
} | {
    type: "waiting";
    turn: number;
    waiting: number[];
} | {
    type: "resigned";
    turn: number;
    seat: number;
} | {
    type: "pong";
} | {
    type: "over";
    view: View | null;
    outcome: Outcome;
} | {
    type: "error";
    code: string;
    message: string;
});
export type Request = {
    type: "orders";
    turn: number;
    orders: unknown;
    ready?: boolean;
} | {
    type: "preview";
    turn: number;
    orders: unknown;
} | {
    type: "ask";
    turn: number;
    question: unknown;
} | {
    type: "chat";
    text: string;
} | {
    type: "resign" | "back" | "ping";
};
export type Link = "connecting" | "up" | "lost" | "ended";
export type Listener = {
    hear: (message: Message) => void;
    linked?: ((link: Link) => void) | undefined;
    /**
     * The last turn that is not wanted.
     */
    after?: number | undefined;
};
