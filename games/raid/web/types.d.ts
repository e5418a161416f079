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
 * The heroes that a player picks. It is also what the waiting room shows of them.
 */
export interface AnnouncementEntry {
  heroes: Class[];
}
/**
 * Which of the optional fields it needs depends on its kind.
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
   * The first that applies is used.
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
   * How many overlap here, and their damage together.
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
 * The heroes that a player picks. It is also what the waiting room shows of them.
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
   * After moving.
   *
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  class: Class;
  damage: number;
  /**
   * At the start of the next round.
   *
   * @minItems 2
   * @maxItems 2
   */
  ends_at: [number, number];
  hp: number;
  rp: number;
  /**
   * Whether some of that RP is a gain.
   */
  rp_due: boolean;
  /**
   * The allies that the ability heals, or flanks with.
   */
  with: Class[];
}
export interface Hero {
  /**
   * With 0 `hp`, where they fell. They are no longer on the board.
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
 * The first moves of the best line that was found.
 */
export interface Hint {
  /**
   * For every living hero, the asker's or not.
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
export interface Level {
  /**
   * A line for its players.
   */
  about?: string | null;
  attacks?: Attack[];
  boss: BossSetup;
  height: number;
  heroes: HeroSetup[];
  name: string;
  /**
   * 10, unless given.
   */
  rounds?: number | null;
  width: number;
}
export type LevelChoice = string | Level;
export interface LevelRecord {
  best_rounds: number | null;
  cleared: boolean;
  /**
   * As the options name it.
   */
  level: string;
  name: string;
}
export interface Mark {
  /**
   * What this one will do, once its symbol has gone off.
   */
  effect?: string | null;
  /**
   * 0 if it goes off this round.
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
   * The tutorial, unless given.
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
   */
  restart?: boolean;
}
/**
 * The round as it would go with these orders and the allies' drafts, if marks that have never gone
 * off did nothing.
 */
export interface Preview {
  boss_hp: number;
  /**
   * The living.
   */
  heroes: Forecast[];
  /**
   * The symbols that go off this round and have been left out.
   */
  unknown: Symbol[];
}
/**
 * The answer to `GET /games/raid/home`.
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
 * What `ask` takes.
 */
export type Question = "hint";
/**
 * The board, and what a client needs to describe the heroes. It holds nothing of the boss's script.
 */
export interface Scene {
  about: string | null;
  boss_hp: number;
  boss_name: string;
  /**
   * They move after the humans have.
   */
  bots: Seat[];
  classes: ClassInfo[];
  height: number;
  /**
   * The name in the options, if it is a shipped level.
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
 * A place in a match, counted from 0.
 */
export type Seat = number;
/**
 * What a mark looks like. It says nothing of what the mark does.
 */
export type Symbol = "triangle" | "diamond" | "square" | "star" | "ring" | "cross";
export interface View {
  /**
   * From 1. Each restart is another.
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
   * Of the symbols that have gone off.
   */
  meanings: Meaning[];
  /**
   * The one to be played, or at the end the last that was.
   */
  round: number;
}
