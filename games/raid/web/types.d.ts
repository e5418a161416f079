// @generated from the game's schemas by tests/wire/snapshots.test.js.
export type Ability =
  | "flank"
  | "quick_daggers"
  | "vengeful_smite"
  | "holy_blade"
  | "heal"
  | "banish"
  | "sun_ray"
  | "obliteration"
  | "arcane_ray"
  | "call_lightning";
export interface AbilityInfo {
  ability: Ability;
  about: string;
}
/**
 * The heroes that a player picks. The waiting room shows them to the other players.
 */
export interface AnnouncementEntry {
  heroes: Class[];
}
/**
 * One of the boss's attacks. Its `kind` decides which optional fields it needs.
 */
export interface Attack {
  /**
   * @minItems 2
   * @maxItems 2
   */
  at?: [number, number] | null;
  columns?: number[] | null;
  damage?: number | null;
  distance?: number | null;
  /**
   * How many rounds after `round` it goes off.
   */
  fuse?: number | null;
  kind: AttackKind;
  name: string;
  on?: Class[] | null;
  round: number;
  /**
   * Whole rows and columns, as well as `tiles`.
   */
  rows?: number[] | null;
  tiles?: [number, number][] | null;
}
export type AttackKind = "knockback" | "area" | "tower" | "share" | "tether" | "fire" | "leap";
export interface Boss {
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  /**
   * The names of this round's attacks.
   */
  casting: string[];
  hp: number;
  /**
   * How many more rounds the storm will strike in.
   */
  storm: number;
}
export interface BossSetup {
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  hp: number;
  name: string;
}
export type Class = "rogue" | "paladin" | "cleric" | "mage";
export interface ClassInfo {
  /**
   * In priority order: the hero uses the first that applies.
   */
  abilities: AbilityInfo[];
  class: Class;
  /**
   * How it gains RP.
   */
  gains: string;
  moves: number;
}
export interface Danger {
  /**
   * How many area attacks overlap here. `damage` is their total.
   */
  areas: number;
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  damage: number;
}
/**
 * The body of `POST /games/raid/home`.
 */
export type Deed = {
  do: "forget_symbols";
};
/**
 * The heroes that a player picks. The waiting room shows them to the other players.
 */
export interface Entry {
  heroes?: Class[];
}
/**
 * A round's events are in the order in which they happened.
 */
export type Event =
  | {
      hero: Class;
      kind: "moved";
      /**
       * @minItems 2
       * @maxItems 2
       */
      to: [number, number];
    }
  | {
      hero: Class;
      kind: "blocked";
    }
  | {
      ability: Ability;
      damage: number;
      hero: Class;
      kind: "ability";
      with: Class[];
    }
  | {
      damage: number;
      kind: "storm";
    }
  | {
      kind: "attack";
      name: string;
      symbol: Symbol | null;
      tiles: [number, number][];
    }
  | {
      damage: number;
      hero: Class;
      hp: number;
      kind: "hurt";
    }
  | {
      hero: Class;
      kind: "pushed";
      /**
       * @minItems 2
       * @maxItems 2
       */
      to: [number, number];
    }
  | {
      kind: "boss_moved";
      /**
       * @minItems 2
       * @maxItems 2
       */
      to: [number, number];
    }
  | {
      kind: "learned";
      meaning: string;
      symbol: Symbol;
    }
  | {
      kind: "ultimate";
    }
  | {
      kind: "restarted";
    };
export interface Forecast {
  ability: Ability | null;
  /**
   * The hero's tile after moving.
   *
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  class: Class;
  damage: number;
  /**
   * The hero's tile at the start of the next round. `hp` and `rp` are also for that moment.
   *
   * @minItems 2
   * @maxItems 2
   */
  ends_at: [number, number];
  hp: number;
  rp: number;
  /**
   * Whether the hero gains RP at the end of this round.
   */
  rp_due: boolean;
  /**
   * The allies that the ability heals, or flanks with.
   */
  with: Class[];
}
export interface Hero {
  /**
   * The hero's tile. With 0 `hp`, this is where they fell, and they no longer occupy it.
   *
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  class: Class;
  hp: number;
  /**
   * The tiles that they could go to, if no ally were in the way.
   */
  reach: [number, number][];
  rp: number;
  seat: Seat;
}
export interface HeroSetup {
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  class: Class;
  hp?: number | null;
  rp?: number | null;
}
/**
 * The first round's moves of the best plan that the solver found.
 */
export interface Hint {
  /**
   * The plan's moves for each later round, if it wins.
   */
  later?: {
    /**
     * @minItems 2
     * @maxItems 2
     */
    cleric?: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    mage?: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    paladin?: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    rogue?: [number, number];
  }[];
  /**
   * A tile for every living hero, including other players' heroes.
   */
  moves: {
    /**
     * @minItems 2
     * @maxItems 2
     */
    cleric?: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    mage?: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    paladin?: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    rogue?: [number, number];
  };
  /**
   * Absent if no win was found from here.
   */
  wins_in_round: number | null;
}
/**
 * Marks a track or a level as one of the host's own files. Only the server can set it, in the field `hosted`.
 */
export interface Hosted {
  /**
   * A short hash of the file's content.
   */
  edition: string;
  /**
   * The file's name, by which players choose it.
   */
  name: string;
}
export interface Level {
  /**
   * A one-line description for players.
   */
  about?: string | null;
  attacks?: Attack[];
  boss: BossSetup;
  height: number;
  heroes: HeroSetup[];
  /**
   * Set by the server on one of its host's own files.
   */
  hosted?: Hosted | null;
  name: string;
  /**
   * Defaults to 10.
   */
  rounds?: number | null;
  width: number;
}
export type LevelChoice = string | Level;
export interface LevelRecord {
  best_rounds: number | null;
  cleared: boolean;
  /**
   * The level's name in a match's options.
   */
  level: string;
  name: string;
}
export interface Mark {
  /**
   * What the mark will do. Absent until a mark with its symbol has gone off.
   */
  effect?: string | null;
  /**
   * The rounds until it goes off, or 0 for this round.
   */
  fuse: number;
  name: string;
  on: Class[];
  symbol: Symbol;
  tiles: [number, number][];
}
export interface Meaning {
  meaning: string;
  symbol: Symbol;
}
export interface Options {
  /**
   * A shipped level's name, or a whole level. Defaults to the tutorial.
   */
  level?: LevelChoice | null;
}
export interface Orders {
  /**
   * A hero who is left out stands still.
   */
  moves?: {
    /**
     * @minItems 2
     * @maxItems 2
     */
    cleric?: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    mage?: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    paladin?: [number, number];
    /**
     * @minItems 2
     * @maxItems 2
     */
    rogue?: [number, number];
  };
  /**
   * The level begins again when every human asks for it in one turn.
   * False tells an ally who has asked for one that this player wants to go on.
   */
  restart?: boolean | null;
}
/**
 * The result of the round with these orders and the allies' drafts. It ignores marks whose symbols
 * have never gone off.
 */
export interface Preview {
  boss_hp: number;
  /**
   * A forecast for each living hero.
   */
  heroes: Forecast[];
  /**
   * The symbols that go off this round and have been left out.
   */
  unknown: Symbol[];
}
/**
 * The response to `GET /games/raid/home`.
 */
export interface Progress {
  /**
   * Every shipped level, in the order in which to play them.
   */
  levels: LevelRecord[];
  /**
   * The symbols that the account has seen go off.
   */
  meanings: Meaning[];
}
/**
 * The `question` of an `ask` message.
 */
export type Question =
  | "hint"
  | {
      hint_along: {
        /**
         * @minItems 2
         * @maxItems 2
         */
        cleric?: [number, number];
        /**
         * @minItems 2
         * @maxItems 2
         */
        mage?: [number, number];
        /**
         * @minItems 2
         * @maxItems 2
         */
        paladin?: [number, number];
        /**
         * @minItems 2
         * @maxItems 2
         */
        rogue?: [number, number];
      }[];
    };
/**
 * The board, and what a client needs to describe the heroes. It holds nothing of the boss's script.
 */
export interface Scene {
  about: string | null;
  boss_hp: number;
  boss_name: string;
  /**
   * The bots' seats. Bots choose their moves after the humans.
   */
  bots: Seat[];
  classes: ClassInfo[];
  height: number;
  /**
   * Its record board: a shipped level's name, or the name and edition of one of the host's. Null for a player's own.
   */
  level: string | null;
  name: string;
  /**
   * The shipped level that follows it.
   */
  next_level: string | null;
  rounds: number;
  width: number;
}
/**
 * A player's or bot's position in a match, numbered from 0.
 */
export type Seat = number;
/**
 * What a mark looks like. It says nothing of what the mark does.
 */
export type Symbol = "triangle" | "diamond" | "square" | "star" | "ring" | "cross";
export interface View {
  /**
   * Starts at 1, and increases with each restart.
   */
  attempt: number;
  boss: Boss;
  /**
   * The tiles that this round's areas will strike.
   */
  danger: Danger[];
  heroes: Hero[];
  marks: Mark[];
  /**
   * The meanings of the symbols that have gone off.
   */
  meanings: Meaning[];
  /**
   * The round to be played next or, once the match is over, the last one played.
   */
  round: number;
}
