// @generated from the game's schemas by tests/wire/snapshots.test.js.
export interface Action {
  ability?: string | null;
  actor: CombatantId;
  do: Verb;
  item?: string | null;
  /**
   * If it is left out or has fallen, the action finds another.
   */
  target?: CombatantId | null;
}
/**
 * With their equipment counted in.
 */
export interface Adventurer {
  abilities: string[];
  active: boolean;
  armour: number;
  attack: number;
  class: string;
  dex: number;
  experience: number;
  /**
   * Until they are whole again.
   */
  heals_in_ms: number;
  hp: number;
  id: CharacterId;
  in_match: MatchId | null;
  level: number;
  mana: number;
  max_hp: number;
  name: string;
  /**
   * The experience that brings the next level, if there is one.
   */
  next_level_at: number | null;
  weapon: string | null;
  wears: string | null;
}
/**
 * A condition, good or bad, and how many more of its bearer's actions it lasts.
 */
export interface Affliction {
  condition: Condition;
  turns: number;
}
/**
 * What the waiting room shows of a seat's party.
 */
export interface Announcement {
  /**
   * Such as "Maud (knight 3)".
   */
  adventurers: string[];
}
/**
 * Names one of an account's characters.
 */
export type CharacterId = string;
export type Clock = "active" | "wait";
export interface Combatant {
  abilities: string[];
  aggro: number;
  armour: number;
  /**
   * Strength and weapon.
   */
  attack: number;
  conditions: Affliction[];
  /**
   * With haste and the like.
   */
  dex: number;
  /**
   * 0 for the fallen, and for those whose player has resigned.
   */
  hp: number;
  id: CombatantId;
  /**
   * Thousandths of a meter or, under `turnpoints`, points.
   */
  initiative: number;
  /**
   * A class, or a kind of monster.
   */
  kind: string;
  level: number;
  mana: number;
  max_hp: number;
  max_mana: number;
  name: string;
  /**
   * Absent for a monster.
   */
  seat: Seat | null;
}
/**
 * A hero keeps theirs for the whole match. The monsters of each fight are numbered after the heroes.
 */
export type CombatantId = number;
/**
 * What one seat carries.
 */
export interface Company {
  /**
   * Less those that queued heroes are about to use.
   */
  items: {
    [k: string]: number;
  };
  loot: Goods;
  resigned: boolean;
  seat: Seat;
}
export type Condition =
  "defending" | "haste" | "slow" | "overdrive" | "overclock" | "might" | "ward" | "taunt";
/**
 * The body of `POST /games/dungeon/home`.
 */
export type Deed =
  | {
      do: "hire";
      recruit: CharacterId;
    }
  | {
      adventurer: CharacterId;
      do: "dismiss";
    }
  | {
      active: boolean;
      adventurer: CharacterId;
      do: "activate";
    }
  | {
      do: "craft";
      item: string;
    }
  | {
      adventurer: CharacterId;
      do: "equip";
      item: string;
    }
  | {
      adventurer: CharacterId;
      do: "unequip";
      slot: Slot;
    }
  | {
      do: "harvest";
    }
  | {
      do: "upgrade_farm";
    }
  | {
      do: "start_over";
    };
/**
 * There is nothing to choose on joining: the active adventurers go.
 */
export interface Entry {}
export interface Farm {
  hourly: Goods;
  level: number;
  /**
   * Until more is ripe. Absent when the barn is full.
   */
  next_in_ms: number | null;
  /**
   * What a harvest would bring now.
   */
  ripe: Goods;
  /**
   * Absent at the highest level.
   */
  upgrade_price: Goods | null;
}
/**
 * A turn of an `atb` fight.
 */
export interface Frames {
  meters: Meter[];
  ticks: number;
}
/**
 * The way into a dungeon.
 */
export interface Gate {
  about: string;
  danger: number;
  /**
   * A percentage.
   */
  explored: number;
  /**
   * The level that it suits.
   */
  level: number;
  name: string;
  open: boolean;
}
export interface Goods {
  gold: number;
  materials: number;
}
/**
 * One of a turn's events, which are in the order in which they happened.
 */
export type Happening = {
  /**
   * An index into the frames, in a turn that has any.
   */
  tick?: number | null;
} & (
  | {
      actor: CombatantId;
      do: Verb;
      kind: "acted";
      skill: string;
      targets: CombatantId[];
    }
  | {
      damage: number;
      hp: number;
      kind: "hurt";
      target: CombatantId;
    }
  | {
      amount: number;
      hp: number;
      kind: "healed";
      target: CombatantId;
    }
  | {
      condition: Condition;
      kind: "affected";
      target: CombatantId;
    }
  | {
      jolt: Jolt;
      kind: "jolted";
      target: CombatantId;
    }
  | {
      escaped: boolean;
      kind: "ran";
    }
  | {
      kind: "decided";
      vote: Vote;
    }
  | {
      kind: "fight";
      monsters: Combatant[];
    }
  | {
      experience: number;
      kind: "won";
      loot: Goods;
    }
  | {
      kind: "treasure";
      loot: Goods;
    }
  | {
      kind: "clue";
      text: string;
    }
  | {
      kind: "resigned";
      seat: Seat;
    }
);
/**
 * How a trip went.
 */
export interface Homecoming {
  loot: Goods;
  match: MatchId;
  /**
   * Sentences: who fell, who learned what, and what has opened.
   */
  news: string[];
  options: Options;
  reason: string;
}
export type Initiative = "meter" | "turnpoints" | "atb";
/**
 * A setback to a meter, or to turn points.
 */
export type Jolt = "interrupt" | "stun";
/**
 * Names a match for good.
 */
export type MatchId = string;
export interface Meter {
  /**
   * In thousandths, after each tick.
   */
  fill: number[];
  id: CombatantId;
}
export interface Options {
  /**
   * For `atb` alone.
   */
  clock?: Clock | null;
  /**
   * From 0, the cave, which is the default.
   */
  dungeon?: number | null;
  initiative?: Initiative | null;
  /**
   * For `atb` alone: whether meters pause while an action plays. They do unless this is false.
   */
  pause_meters?: boolean | null;
  skirmish?: Skirmish | null;
}
export interface Orders {
  /**
   * In a fight.
   */
  actions?: Action[];
  /**
   * Between fights.
   */
  vote?: Vote | null;
}
export type Phase = "map" | "battle";
export type Reach = ("enemy" | "enemies" | "allies" | "actor") | "ally";
export interface Recipe {
  about: string;
  name: string;
  price: Goods;
  /**
   * Absent for a battle item.
   */
  slot: Slot | null;
  /**
   * How many the town has that are neither worn nor on a trip.
   */
  spare: number;
}
/**
 * With their equipment counted in.
 */
export interface Recruit {
  abilities: string[];
  active: boolean;
  armour: number;
  attack: number;
  class: string;
  dex: number;
  experience: number;
  /**
   * Until they are whole again.
   */
  heals_in_ms: number;
  hp: number;
  id: CharacterId;
  in_match: MatchId | null;
  level: number;
  mana: number;
  max_hp: number;
  name: string;
  /**
   * The experience that brings the next level, if there is one.
   */
  next_level_at: number | null;
  /**
   * In gold.
   */
  price: number;
  weapon: string | null;
  wears: string | null;
}
export type Room = ("unexplored" | "fight" | "treasure" | "clue") | "lair" | "known";
export interface Scene {
  about: string;
  bots: Seat[];
  clock: Clock;
  /**
   * Absent in a skirmish.
   */
  dungeon: number | null;
  initiative: Initiative;
  name: string;
  pause_meters: boolean;
  /**
   * Attacking, defending, fleeing, and every ability and item.
   */
  skills: Skill[];
}
/**
 * A place in a match, counted from 0.
 */
export type Seat = number;
/**
 * What an action does. Whatever is left out is as in a plain attack that deals no damage.
 */
export interface Skill {
  /**
   * The rest of these fields in words.
   */
  about: string;
  /**
   * What each hit deals, or it heals an ally by, whoever acts.
   */
  amount: number;
  condition: Condition | null;
  /**
   * Under `turnpoints`, the percentage of the actor's points that it takes.
   */
  cost: number;
  /**
   * It clears the actor's aggro.
   */
  hides: boolean;
  hits: number;
  jolt: Jolt | null;
  mana: number;
  name: string;
  /**
   * It ignores armour.
   */
  pierces: boolean;
  /**
   * The percentage of the actor's attack that each hit deals, or that it heals an ally by.
   */
  power: number;
  reach: Reach;
  restores_mana: number;
  /**
   * Under `atb`, how long it plays.
   */
  ticks: number;
  /**
   * How many of its bearer's actions the condition lasts.
   */
  turns: number;
}
/**
 * One battle of the given fighters, with nothing at stake.
 */
export interface Skirmish {
  enemies: Stats[];
  party: Stats[];
}
export type Slot = "weapon" | "armour";
export interface Stats {
  dex: number;
  hp: number;
  name: string;
  str: number;
}
/**
 * The answer to `GET` and `POST /games/dungeon/home`.
 */
export interface Town {
  adventurers: Adventurer[];
  /**
   * Those that have been found, in the order of the story.
   */
  clues: string[];
  /**
   * In the order in which they open.
   */
  dungeons: Gate[];
  farm: Farm;
  last_trip: Homecoming | null;
  purse: Goods;
  recipes: Recipe[];
  recruits: Recruit[];
  reputation: number;
}
export type Verb = "attack" | "defend" | "ability" | "item" | "flee";
/**
 * Everyone is shown the same.
 */
export interface View {
  /**
   * In order of id: the heroes and then, in a fight, the monsters.
   */
  combatants: Combatant[];
  /**
   * One for each seat.
   */
  companies: Company[];
  /**
   * A percentage.
   */
  explored: number;
  /**
   * A percentage.
   */
  flee_chance: number;
  phase: Phase;
  /**
   * Who may be given an action now.
   */
  ready: CombatantId[];
  rests: number;
  /**
   * Every room of the dungeon, in order.
   */
  rooms: Room[];
  upcoming: CombatantId[];
}
/**
 * In order of caution.
 */
export type Vote = "explore" | "rest" | "leave";
