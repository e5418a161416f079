// The shape of a game. docs/developers/scripts.md says when each function is called.

export type Seat = number;

/** Seeded for each turn, as `Math.random` is. */
export interface Dice {
  /** A whole number from 0 to `bound` - 1. */
  below(bound: number): number;
  /** A whole number from `low` to `high`, both included. */
  between(low: number, high: number): number;
  pick<Item>(items: readonly Item[]): Item;
  /** Shuffles in place, and returns the same array. */
  shuffle<Item>(items: Item[]): Item[];
  uuid(): string;
}

export type Audience = "everyone" | Seat | Seat[];
export type AnyEvent = { kind: string; [field: string]: unknown };

export interface Report<Event = AnyEvent> {
  tell(to: Audience, event: Event): void;
  /** Like `tell`, for an event that is meant to show what the views go on hiding. */
  reveal(to: Audience, event: Event): void;
  /** Sets the turn's frames, which everyone is sent. */
  show(frames: unknown): void;
  showTo(viewer: Seat | "revealed", frames: unknown): void;
}

export type Status =
  | { waiting: Seat[] }
  | { onClock: Seat[] }
  /** The highest scores win, unless `winners` says who does. */
  | { scores: number[]; winners?: Seat[]; reason?: string };

export interface Entrant {
  seat: Seat;
  by: "player" | "bot";
  name: string;
  party: any;
}

export type Move<Orders> = { seat: Seat; by: "player" | "bot"; thinkingMs: number } & (
  { orders: Orders; resigned?: undefined } | { orders?: undefined; resigned: true }
);

export interface Choice<Orders> {
  label: string;
  orders?: Orders;
  /** The items of a menu. */
  choices?: Choice<Orders>[];
  /** Why it cannot be chosen. */
  barred?: string;
  note?: string;
  about?: string;
  question?: string;
  subject?: number;
}

export interface Field {
  key: string;
  label?: string;
  values: (string | number | boolean | { value: unknown; label: string })[];
  default?: unknown;
  when?: Record<string, unknown[]>;
  takesAFile?: boolean;
}

export interface Sentence {
  text: string;
  tone?: "good" | "bad" | "discovery";
  subjects?: number[];
  detail?: boolean;
  highlight?: boolean;
  continues?: boolean;
}

export interface Standing {
  seat: Seat;
  place: number;
  won: boolean;
}

/** A sentence refuses. Anything else accepts, so that `isWrong && "why"` works. */
type Verdict = string | false | null | undefined | void;
type Nothing = null | undefined | void;
type Refuses = { refuse(why: string): never };
/** `refuse` is for a `trial`, which only a game with `checkByPlaying` has. */
type Playing<Event> = Refuses & { dice: Dice; report: Report<Event>; trial?: true };
type InMatch<Scene> = { scene: Scene; seats: number; turn: number };
type At<State, Scene> = InMatch<Scene> & { state: State };
type Viewer = { seat: Seat | null; revealed: boolean };
type Proposal<Orders> = { seat: Seat; orders: Orders; drafts: { seat: Seat; orders: Orders }[] };
type BotInputs<Orders> = Omit<Proposal<Orders>, "orders"> & { dice: Dice };
type Start<Options> = Refuses & {
  options: Options;
  seats: number;
  entrants: Entrant[];
  dice: Dice;
};
type Visit = { now: number; away: { matchId: string; party: any }[]; world: any };
type AtHome = Visit & { home: any };
type Ending<State, Scene> = {
  scene: Scene;
  state: State;
  outcome: { reason: string; standings: Standing[] };
  standing: Standing | null;
  seat: Seat;
  party: any;
  matchId: string;
  sameAddress: Seat[];
};

export interface Home<State, Scene, Options> {
  found(given: Visit & { dice: Dice }): unknown;
  look(given: AtHome): unknown;
  act?(given: AtHome & Refuses & { deed: any; dice: Dice }): Verdict;
  enter?(given: AtHome & Refuses & { options: Options; entry: any; dice: Dice }): unknown;
  settle?(given: AtHome & Ending<State, Scene> & { dice: Dice }): unknown;
  roster?(given: AtHome): {
    id: string;
    name: string;
    matchesPlayed?: number;
    matchesWon?: number;
    inMatch?: string | null;
  }[];
  suggest?(given: AtHome & { options: Options }): unknown;
  warning?(given: { options: Options; party: any }): Verdict;
  stakes?(given: { options: Options; party: any }): string[];
  changes?(given: Ending<State, Scene> & { before: any; after: any }): string[];
}

/** `State`, `View` and `Scene` are inferred from `setup`, `view` and `scene`, so write those before their users. */
export interface Game<
  State = any,
  View = any,
  Orders = any,
  Event = AnyEvent,
  Options = Record<string, any>,
  Scene = null,
> {
  name: string;
  seats: number | readonly [fewest: number, most: number];
  version?: number;
  /** For TypeScript alone, as in `types: {} as { orders: Bid }`. */
  types?: { orders?: Orders; event?: Event; options?: Options };

  scene?(given: Start<NoInfer<Options>>): Scene;
  setup(given: Start<NoInfer<Options>> & { scene: Scene }): State;
  status(given: At<State, Scene>): Status;
  /** `orders` are whatever a client sent, until this has checked them. */
  check(given: At<State, Scene> & Proposal<Orders> & Refuses): Verdict;
  resolve(given: At<State, Scene> & Playing<Event> & { moves: Move<Orders>[] }): unknown;
  view(given: At<State, Scene> & Viewer): View;
  views?(given: At<State, Scene>): NoInfer<View>[];
  bot?(given: InMatch<Scene> & BotInputs<Orders> & { view: View }): NoInfer<Orders> | Nothing;
  botWithState?(given: At<State, Scene> & BotInputs<Orders>): NoInfer<Orders> | Nothing;

  turnMs?: number | ((given: At<State, Scene>) => number);
  timeLeft?(given: At<State, Scene>): number[] | Nothing;
  charge?(given: At<State, Scene> & { seat: Seat; thinkingMs: number }): unknown;
  checkClock?(given: {
    options: Options;
    turnMs: number | null;
    minTurnMs: number | null;
  }): Verdict;
  merge?(
    given: At<State, Scene> & {
      seat: Seat;
      orders: Orders;
      turnsLate: number;
      earlier: Orders | null;
    },
  ): NoInfer<Orders> | Nothing;
  isInstant?(given: At<State, Scene> & { seat: Seat; orders: Orders; waiting: Seat[] }): boolean;
  resolveInstant?(
    given: At<State, Scene> & Playing<Event> & { seat: Seat; orders: Orders },
  ): unknown;
  mayUndo?(
    given: InMatch<Scene> & { before: State; after: State; seat: Seat; orders: Orders },
  ): boolean;
  shares?(given: At<State, Scene> & { seat: Seat; ally: Seat }): boolean;
  preview?(
    given: At<State, Scene> & Proposal<Orders> & Refuses & { grid: boolean; dice: Dice },
  ): unknown;
  answer?(given: At<State, Scene> & Refuses & { seat: Seat; question: any }): unknown;
  choices?(given: At<State, Scene> & { seat: Seat }): Choice<NoInfer<Orders>>[] | Nothing;
  narrate?(given: {
    event: Event;
    before: View | null;
    after: View | null;
  }): string | Sentence | Nothing;
  ending?(given: { reason: string; scene: Scene; view: View | null }): string | Nothing;

  standings?(given: At<State, Scene>): number[] | Nothing;
  team?(given: At<State, Scene> & { seat: Seat }): number;
  isDecided?(given: At<State, Scene> & { resigning: Seat[]; staying: Seat[] }): boolean;
  hasPlayed?(given: At<State, Scene> & { seat: Seat }): boolean;
  isRanked?(given: InMatch<Scene>): boolean;
  feats?(
    given: At<State, Scene>,
  ): { seat: Seat; board: string; score: number; unit: string; higherIsBetter?: boolean }[];
  keepSeats?(given: Refuses & { options: Options; kept: Seat[] }): unknown;
  upgrade?(given: {
    part: "scene" | "state" | "orders" | "home" | "world" | "party" | "board";
    version: number;
    stored: any;
  }): unknown;
  secrets?(given: At<State, Scene>): { name: string; value: unknown; knownTo?: Seat[] }[];
  scramble?(given: At<State, Scene> & Viewer & { dice: Dice }): unknown;

  home?: Home<State, Scene, Options>;
  world?: {
    create(given: object): unknown;
    view(given: { world: any }): unknown;
    advance?(given: { world: any; now: number }): unknown;
  };
  parties?: {
    announce(given: { party: any }): { text?: string; [field: string]: unknown };
    choose?(given: Refuses & { options: Options; entry: any }): unknown;
    admit?(given: { announced: any; seated: any[] }): Verdict;
  };

  about?: string;
  fields?: Field[];
  summarised?: string[];
  quickMatch?: { label?: string; bots?: number; options?: Partial<NoInfer<Options>> };
  /** JSON Schemas by name. That of `orders` gives a game with no screen its form. */
  schemas?: Record<string, object>;
  turnsMax?: number;
  cpuMs?: number;
  revealsReplay?: boolean;
  takesOrdersOutOfTurn?: boolean;
  ranksResignedLast?: boolean;
  cooperative?: boolean;
  oneView?: boolean;
  answersAreHints?: boolean;
  reuseModule?: boolean;
  checkByPlaying?: boolean;
  looseJson?: boolean;
}

/** Returns the game as it is, with its types inferred. */
export function defineGame<
  State,
  View,
  const Orders = any,
  Event = AnyEvent,
  Options = Record<string, any>,
  Scene = null,
>(
  game: Game<State, View, Orders, Event, Options, Scene>,
): Game<State, View, Orders, Event, Options, Scene>;

type Parts<G> =
  G extends Game<infer State, infer View, infer Orders, infer Event, any, infer Scene>
    ? { state: State; view: View; orders: Orders; event: Event; scene: Scene }
    : never;
export type StateOf<G> = Parts<G>["state"];
export type ViewOf<G> = Parts<G>["view"];
export type OrdersOf<G> = Parts<G>["orders"];
export type EventOf<G> = Parts<G>["event"];
export type SceneOf<G> = Parts<G>["scene"];
