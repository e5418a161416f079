// @generated from the game's schemas by tests/wire/snapshots.test.js.
export interface Action {
  ability?: string | null;
  actor: CombatantId;
  do: Verb;
  item?: string | null;
  /**
   * If the target is omitted or has fallen, the game picks one.
   */
  target?: CombatantId | null;
}
/**
 * A hero in town. The stats include equipment.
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
   * The time until they are fully healed.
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
   * The total experience needed for the next level. Absent at the highest level.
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
 * The id of one of an account's characters.
 */
export type CharacterId = string;
export type Clock = "active" | "wait";
export interface Combatant {
  abilities: string[];
  aggro: number;
  armour: number;
  /**
   * Strength plus weapon, with conditions applied.
   */
  attack: number;
  conditions: Affliction[];
  /**
   * Includes conditions such as haste.
   */
  dex: number;
  /**
   * 0 for the fallen, and for those whose player has resigned.
   */
  hp: number;
  id: CombatantId;
  /**
   * How full their meter is, from 0 to 1,000. Under `turnpoints`, their points.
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
 * A hero's id lasts the whole match. The monsters of each fight are numbered after the heroes.
 */
export type CombatantId = number;
/**
 * What one seat carries.
 */
export interface Company {
  /**
   * Excludes items that queued heroes are about to use.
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
   * The time until the next crop is ripe. Absent when the barn is full.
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
 * The animation of one turn of an `atb` fight.
 */
export interface Frames {
  meters: Meter[];
  ticks: number;
}
/**
 * A dungeon as the town lists it, with the player's progress.
 */
export interface Gate {
  about: string;
  danger: number;
  /**
   * The percentage of its rooms explored.
   */
  explored: number;
  /**
   * The recommended hero level.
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
   * The index into the turn's frames at which it happened, if the turn has frames.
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
      kind: "timed_out";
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
  /**
   * All that the trip changed in town, in sentences: what became of the loot, and then the `news`.
   */
  changes?: string[];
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
 * A match's permanent id.
 */
export type MatchId = string;
export interface Meter {
  /**
   * How full the meter is after each tick, from 0 to 1,000.
   */
  fill: number[];
  id: CombatantId;
}
export interface Options {
  /**
   * Only for `atb`.
   */
  clock?: Clock | null;
  /**
   * The dungeon's index. Defaults to 0, the cave.
   */
  dungeon?: number | null;
  initiative?: Initiative | null;
  /**
   * Only for `atb`: whether meters pause while an action plays. Defaults to true.
   */
  pause_meters?: boolean | null;
  skirmish?: Skirmish | null;
}
export interface Orders {
  /**
   * Actions for ready heroes, during a fight.
   */
  actions?: Action[];
  /**
   * What the party should do next, between fights.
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
 * A hero in town. The stats include equipment.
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
   * The time until they are fully healed.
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
   * The total experience needed for the next level. Absent at the highest level.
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
 * A player's or bot's position in a match, numbered from 0.
 */
export type Seat = number;
/**
 * What an action does. Omitted fields default to those of a plain attack that deals no damage.
 */
export interface Skill {
  /**
   * A description of the skill's effects.
   */
  about: string;
  /**
   * Flat damage per hit, or healing for an ally, added to that from `power`.
   */
  amount: number;
  condition: Condition | null;
  /**
   * Under `turnpoints`, the percentage of the actor's points that the skill costs.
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
   * Damage per hit, or healing for an ally, as a percentage of the actor's attack.
   */
  power: number;
  reach: Reach;
  restores_mana: number;
  /**
   * Under `atb`, how many ticks the action takes.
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
 * The response to `GET` and `POST /games/dungeon/home`.
 */
export interface Town {
  adventurers: Adventurer[];
  /**
   * The clues found so far, in story order.
   */
  clues: string[];
  /**
   * In the order in which they open.
   */
  dungeons: Gate[];
  /**
   * The few trips before the last, newest first.
   */
  earlier_trips: Homecoming[];
  farm: Farm;
  last_trip: Homecoming | null;
  purse: Goods;
  recipes: Recipe[];
  recruits: Recruit[];
  reputation: number;
}
export type Verb = "attack" | "defend" | "ability" | "item" | "flee";
/**
 * The state of the match. Everyone gets the same view.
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
   * The percentage of the dungeon's rooms explored.
   */
  explored: number;
  /**
   * A percentage.
   */
  flee_chance: number;
  phase: Phase;
  /**
   * The heroes who can be given an action now.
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
 * Listed from least to most careful. A tie goes to the more careful vote.
 */
export type Vote = "explore" | "rest" | "leave";
