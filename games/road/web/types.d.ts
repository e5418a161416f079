// @generated from the game's schemas by tests/wire/snapshots.test.js.
/**
 * What is wrong with some orders, and which way to move each control.
 */
export interface Advice {
  kind: AdviceKind;
  pedal?: Pedal | null;
  steer?: Side | null;
  /**
   * A sentence for the player.
   */
  text: string;
  /**
   * A word or two in capitals, if it is a warning. Without one it is only a tip.
   */
  warning?: string | null;
}
export type AdviceKind =
  | ("wrong_way" | "too_fast" | "spin")
  | "stalled"
  | "stuck"
  | "leaving"
  | "wall"
  | "wall_ahead"
  | "hard_landing"
  | "roll_over"
  | "overturned"
  | "in_the_air"
  | "line"
  | "pace";
export interface Announced {
  chassis: string;
  /**
   * Absent for a hired hand.
   */
  driver: string | null;
}
/**
 * What the waiting room shows of a party.
 */
export interface Announcement {
  /**
   * The pirate chief whom the player is hunting.
   */
  hunts?: string | null;
  vehicles: Announced[];
}
/**
 * A gun as anyone can see it.
 */
export interface Armament {
  /**
   * The whole width of the arc.
   */
  arc: number;
  /**
   * The middle of its arc, anticlockwise from the vehicle's nose.
   */
  facing: number;
  id: GunId;
  range: number;
  weapon: string;
}
/**
 * The pirates of a town's region.
 */
export interface Band {
  /**
   * How they fight.
   */
  about: string;
  chief: string;
  name: string;
  /**
   * Their strength, in percent of the usual.
   */
  piracy: number;
}
export interface Bend {
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  /**
   * How far the road leans towards the inside of the corner.
   */
  bank?: number | null;
  /**
   * Of the centre line, halfway round the corner. 0, unless given.
   */
  height?: number | null;
  /**
   * The bank at the outer wall. If it is given, `bank` is that at the inner wall.
   */
  outer_bank?: number | null;
  /**
   * As large as fits, unless given.
   */
  radius?: number | null;
  /**
   * The circuit's own, unless given.
   */
  width?: number | null;
}
export type Blast = "rocket" | "mine" | "fuel";
/**
 * A block of cover, which stops cars and shots.
 */
export interface Block {
  /**
   * Anticlockwise.
   */
  angle?: number;
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  /**
   * Shots pass over a low block, and so does a car in the air.
   */
  low?: boolean;
  /**
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
}
export type BotLevel = ("easy" | "medium" | "hard") | "mixed";
/**
 * How a vehicle differs from a stock one, besides its guns. What is absent is standard.
 */
export interface Build {
  /**
   * Each side's armour when it is undamaged.
   */
  armour?: HomeFaces | null;
  engine?: string | null;
  tyres?: string | null;
}
/**
 * One of a gang's own cars.
 */
export type CarId = number;
export type Cause =
  | (
      | "weapon"
      | "range"
      | "own_motion"
      | "target_motion"
      | "target_size"
      | "skill"
      | "wounds"
      | "stress"
      | "driving"
      | "sustained_fire"
      | "specialism"
    )
  | "dodging";
/**
 * The id of one of an account's characters.
 */
export type CharacterId = string;
export interface ChassisOffer {
  about: string;
  armour: HomeFaces;
  figures: Figures;
  hull: number;
  mass_kg: number;
  mounts: Mount[];
  name: string;
  power_kw: number;
  /**
   * Includes the default guns.
   */
  price: number;
  seats: number;
}
/**
 * The centre line runs from the finish through each corner and back.
 */
export interface Circuit {
  corners: Bend[];
  /**
   * On the straight from the last corner to the first. Halfway along it, unless given.
   *
   * @minItems 2
   * @maxItems 2
   */
  finish?: [number, number] | null;
  hills?: CircuitLandform[];
  laps?: number | null;
  props?: CircuitProp[];
  ramps?: CircuitLandform[];
  stretches?: Paving[];
  width: number;
}
/**
 * A hill or a ramp on a circuit.
 */
export interface CircuitLandform {
  /**
   * To the left of the centre line.
   */
  across?: number;
  /**
   * The distance from the finish to a hill's top, or to a ramp's foot.
   */
  along: number;
  /**
   * The direction of its length, anticlockwise from that of the road.
   */
  angle?: number;
  height: number;
  /**
   * Length and width.
   *
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
}
export interface CircuitProp {
  /**
   * To the left of the centre line.
   */
  across?: number;
  /**
   * The distance along the centre line from the finish.
   */
  along: number;
  kind: PropKind;
}
/**
 * What a driver holds for a whole turn.
 */
export interface Controls {
  handbrake: boolean;
  /**
   * From -1, full left, to 1, full right.
   */
  steer: number;
  /**
   * From -1, brake and then reverse, to 1.
   */
  throttle: number;
}
export interface Corner {
  /**
   * Along the track, from where the vehicle is now.
   */
  distance: number;
  is_jump?: boolean;
  /**
   * The highest speed that the vehicle's grip allows there, or from which it lands well.
   */
  speed: number;
}
/**
 * The scene, and the geometry worked out from it. Only the scene is stored and sent.
 */
export interface Course {
  /**
   * Arrows that mark a fast line round a circuit, each as `[x, y, yaw]`.
   */
  arrows?: [number, number, number][];
  /**
   * On one of the host's tracks, the record board for its laps.
   */
  board?: string | null;
  bot_level: BotLevel;
  /**
   * Indices into `line`, to be passed in order. The first is the finish line.
   */
  checkpoints: number[];
  /**
   * On a scout, a vehicle that ends a turn this far from the middle has left the fight.
   */
  exit_radius?: number | null;
  /**
   * Whether wounds, damage and prizes are applied to the players' gangs after the match.
   */
  for_keeps: boolean;
  /**
   * The first turn in which guns may fire.
   */
  guns_from_turn: number;
  laps: number;
  /**
   * A circuit's closed centre line in driving order, from the finish line. Empty on open ground.
   */
  line: [number, number][];
  /**
   * Indices into `walls` of the low cover, which stops neither shots nor a vehicle that flies over it.
   */
  low_walls?: number[];
  max_turns: number;
  mode: Mode;
  stretches: Stretch[];
  /**
   * The ground wherever no stretch says otherwise.
   */
  surface: Surface;
  /**
   * The shape of the ground. Absent if the whole track is level.
   */
  terrain?: Terrain | null;
  track: string;
  /**
   * Closed loops, cover included. The ground to drive on lies to the right of each.
   */
  walls: [number, number][][];
  /**
   * The width from wall to wall, at the narrowest.
   */
  width: number;
  /**
   * The width at each point of `line`. Empty if they are all `width`.
   */
  widths?: number[];
}
/**
 * Someone aboard.
 */
export interface Crew {
  /**
   * Up to 100. A better driver's ghost is more accurate.
   */
  driving: number;
  /**
   * Up to 100.
   */
  gunnery: number;
  /**
   * Up to 100. At 25 or less they can do nothing, and at 0 they are dead.
   */
  health: number;
  /**
   * Absent for a hired hand, who belongs to no gang.
   */
  id?: CharacterId | null;
  /**
   * Wounds that do not heal. In a match, the figures above include their effects.
   */
  injuries?: Injury[];
  name: string;
  specialisms?: Specialism[];
  /**
   * From 1 to 10. Faster people fire earlier in a turn.
   */
  speed: number;
  /**
   * Up to 100. The crew surrenders when everyone who can still act reaches 100.
   */
  stress: number;
}
/**
 * The damage that anyone can see.
 */
export interface Damage {
  body: Wear;
  burning: boolean;
  flats: Wheel[];
  sides: Faces;
  smoking: boolean;
}
/**
 * The body of `POST /games/road/home`.
 */
export type Deed =
  | {
      do: "hire";
      recruit: CharacterId;
    }
  | {
      do: "dismiss";
      member: CharacterId;
    }
  | {
      chassis: string;
      do: "buy";
    }
  | {
      car: CarId;
      do: "sell";
    }
  | {
      car: CarId;
      do: "repair";
    }
  | {
      car: CarId;
      do: "fit";
      mount: GunId;
      weapon: string | null;
    }
  | {
      car: CarId;
      do: "install";
      part: string;
    }
  | {
      car: CarId;
      do: "armour";
      points: number;
      side: Face;
    }
  | {
      car: CarId;
      do: "ammo";
      mount: GunId;
      spare_magazines: number;
    }
  | {
      do: "sell_part";
      part: string;
    }
  | {
      car: CarId;
      crates: number;
      do: "buy_goods";
      good: string;
      /**
       * The most to pay in all, as other players move the price.
       */
      limit?: number | null;
    }
  | {
      car: CarId;
      crates: number;
      do: "sell_goods";
      good: string;
      /**
       * The least to be paid in all.
       */
      limit?: number | null;
    }
  | {
      do: "travel";
      to: string;
    }
  | {
      /**
       * The car that carries a delivery.
       */
      car?: CarId | null;
      do: "take_job";
      job: JobId;
    }
  | {
      do: "drop_job";
      job: JobId;
    }
  | {
      do: "specialise";
      member: CharacterId;
      specialism: Specialism;
    }
  | {
      do: "treat";
      injury: Injury;
      member: CharacterId;
    };
/**
 * Who and what to bring to a match. Whatever is left out is chosen for the player.
 */
export interface Entry {
  vehicles?: VehicleEntry[];
}
export interface Epitaph {
  died_ms: number;
  match: MatchId;
  name: string;
  text: string;
}
/**
 * Something that happened. `tick` is an index into the frames.
 */
export type Event =
  | {
      kind: "lap";
      lap: number;
      lap_ms: number;
      tick: number;
      vehicle: VehicleId;
    }
  | {
      finish_ms: number;
      kind: "finished";
      place: number;
      tick: number;
      vehicle: VehicleId;
    }
  | {
      impact: number;
      into: Obstacle;
      kind: "crash";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      kind: "stalled";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      angle: number;
      kind: "slide";
      slide_ms: number;
      tick: number;
      vehicle: VehicleId;
    }
  | {
      air_ms: number;
      impact: number;
      kind: "landed";
      strain: number;
      tick: number;
      vehicle: VehicleId;
    }
  | {
      kind: "overturned";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      kind: "righted";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      kind: "retired";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      gun: GunId;
      hit: boolean;
      kind: "shot";
      target: VehicleId;
      tick: number;
      vehicle: VehicleId;
      weapon: string;
    }
  | {
      gun: GunId;
      hazard: Hazard;
      kind: "dropped";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      hazard?: number | null;
      kind: "explosion";
      of: Blast;
      radius: number;
      tick: number;
      vehicle?: VehicleId | null;
      x: number;
      y: number;
      /**
       * Absent on a level track.
       */
      z?: number | null;
    }
  | {
      armour: number;
      by: VehicleId | null;
      hull: number;
      kind: "damaged";
      side: Face;
      tick: number;
      vehicle: VehicleId;
    }
  | ({
      kind: "critical";
      tick: number;
      vehicle: VehicleId;
    } & (
      | {
          part: "engine";
        }
      | {
          part: "tyre";
          wheel: Wheel;
        }
      | {
          part: "fuel";
        }
      | {
          gun: GunId;
          part: "gun";
        }
      | {
          crew: number;
          health: number;
          part: "crew";
        }
    ))
  | {
      crew: number;
      kind: "new_driver";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      hull: number;
      kind: "burned";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      kind: "fire_out";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      by: VehicleId | null;
      kind: "out";
      status: VehicleStatus;
      tick: number;
      vehicle: VehicleId;
    }
  | {
      kind: "flees";
      tick: number;
      vehicle: VehicleId;
    }
  | {
      fight: number;
      kind: "fight_won";
      tick: number;
    }
  | {
      fight: number;
      kind: "pushed_on";
      tick: number;
    };
/**
 * One of a vehicle's six sides.
 */
export type Face = "front" | "rear" | "left" | "right" | "top" | "bottom";
/**
 * Something for each side.
 */
export interface Faces {
  bottom: Wear;
  front: Wear;
  left: Wear;
  rear: Wear;
  right: Wear;
  top: Wear;
}
/**
 * Something for each side.
 */
export interface Faces2 {
  bottom: number;
  front: number;
  left: number;
  rear: number;
  right: number;
  top: number;
}
/**
 * A walled square centred on `[0, 0]`.
 */
export interface Field {
  cover?: Block[];
  hills?: FieldLandform[];
  props?: FieldProp[];
  ramps?: FieldLandform[];
  random_hills?: RandomHills | null;
  size: number;
}
/**
 * A hill or a ramp on a field.
 */
export interface FieldLandform {
  /**
   * The direction of its length, anticlockwise from east.
   */
  angle?: number;
  /**
   * A hill's top, or the middle of a ramp's foot.
   *
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  height: number;
  /**
   * Length and width.
   *
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
}
export interface FieldProp {
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  kind: PropKind;
}
/**
 * One match in a member's record.
 */
export interface FightRecord {
  match: MatchId;
  text: string;
}
export interface Figures {
  /**
   * With a crew of hired hands. A stock sedan's is 100.
   */
  combat_rating: number;
  /**
   * In percent of a stock sedan's, on asphalt, and on dirt or ice.
   */
  grip: number;
  loose_grip: number;
  mass_kg: number;
  mass_max_kg: number;
  room: number;
  room_used: number;
  /**
   * From rest to 100 km/h on asphalt.
   */
  sprint_ms: number;
  top_speed_kmh: number;
}
export interface Fitting {
  broken?: boolean;
  id: GunId;
  /**
   * Each holds as much ammunition as the gun itself.
   */
  spare_magazines?: number;
  weapon: string;
}
/**
 * Where everything was at the end of each tick. The last pose is the one in the next view.
 */
export interface Frames {
  /**
   * Only those that moved.
   */
  props?: PropPath[];
  rockets?: RocketPath[];
  ticks: number;
  vehicles: VehiclePath[];
}
/**
 * The answer to `GET` and `POST /games/road/home`.
 */
export interface Gang {
  /**
   * Present while it is held up on a road. It can do no business until it has played this match.
   */
  ambush?: Outing | null;
  cars: OwnCar[];
  /**
   * Those that its town sells.
   */
  chassis: ChassisOffer[];
  /**
   * The jobs that it has taken, and then those on offer.
   */
  jobs: Job[];
  /**
   * One for each road out of its town.
   */
  journeys: Offer[];
  members: Member[];
  /**
   * Its dead, the latest first.
   */
  memorial: Epitaph[];
  money: number;
  /**
   * The scout from its town, and then the town's tracks.
   */
  outings: Outing[];
  recruits: Recruit[];
  /**
   * The results of its latest matches, newest first.
   */
  results: MatchResult[];
  /**
   * The parts that it owns, and has not fitted.
   */
  spares: Spare[];
  /**
   * The cars that can be borrowed for any match.
   */
  stock: StockCar[];
  /**
   * The town that it is in, or has set out from.
   */
  town: string;
  wasteland: Wasteland;
  weapons: WeaponOffer[];
}
/**
 * How a vehicle would end the turn.
 */
export interface Ghost {
  /**
   * How to improve the orders. Absent if they will do.
   */
  advice?: Advice | null;
  /**
   * The furthest that the vehicle may end from the ghost, because of its driver's error.
   */
  error: number;
  /**
   * If it ends the turn in the air: `[x, y, lift]` for every fourth tick from then until it lands.
   */
  flight?: [number, number, number][];
  hits_wall: boolean;
  id: VehicleId;
  /**
   * Its hardest landing, in this turn or at the end of `flight`.
   */
  landing?: Landing | null;
  /**
   * Its height above the ground at each tick. Absent if it stays on the ground.
   */
  lift?: number[];
  /**
   * It rolls over in this turn, or as it lands or tips further afterwards.
   */
  overturns?: boolean;
  /**
   * The angle of its slide: how far to the right of its path the nose points. 0 at a crawl.
   */
  slide: number;
  speed: number;
  /**
   * A corner that it could no longer make.
   */
  too_fast_for?: Corner | null;
  /**
   * On a circuit, the side of the wall that it hits, or could not avoid in the next turn.
   */
  wall_side?: Side | null;
}
/**
 * The ghosts of other settings of the wheel and the pedal, with the same handbrakes.
 */
export interface Grid {
  /**
   * In hundredths, rising.
   */
  steers: number[];
  /**
   * In hundredths, rising.
   */
  throttles: number[];
  vehicles: GridPaths[];
}
/**
 * One vehicle's ghosts. Each list is indexed by steer and then throttle, and a path has poses at
 * even intervals up to the end of the turn.
 */
export interface GridPaths {
  /**
   * 1 if the ghost hits a wall, or else 0.
   */
  hits_wall: number[][];
  id: VehicleId;
  /**
   * The height above the ground. Absent if none of these ghosts leaves the ground.
   */
  lift?: number[][][];
  speed: number[][];
  /**
   * From where the vehicle is now.
   */
  x: number[][][];
  /**
   * From where the vehicle is now.
   */
  y: number[][][];
  yaw: number[][][];
}
/**
 * A gun as its own team knows it.
 */
export interface Gun {
  ammo: number;
  /**
   * The whole width of the arc.
   */
  arc: number;
  broken: boolean;
  /**
   * The middle of its arc, anticlockwise from the vehicle's nose.
   */
  facing: number;
  /**
   * The index in the crew of the one who has been told to fire it.
   */
  gunner?: number | null;
  id: GunId;
  range: number;
  /**
   * The turns until it has reloaded.
   */
  reload: number;
  target: VehicleId | null;
  weapon: string;
}
/**
 * A mount on a chassis, and the gun in it.
 */
export type GunId = number;
export interface GunOrders {
  id: GunId;
  /**
   * The gun fires whenever it can, until this is set to null. The field is required.
   */
  target: VehicleId | null;
}
export interface Haul {
  /**
   * The chassis of each captured car.
   */
  cars: string[];
  /**
   * The seat has been a bot's from the start.
   */
  is_bot?: boolean;
  money: number;
  /**
   * While the squad is choosing: what this seat has, and what pushing on would risk, in sentences.
   */
  outlook?: string[];
  parts: string[];
  seat: Seat;
  /**
   * How many captured cars the seat could drive home.
   */
  spare_drivers: number;
}
/**
 * Something dropped on the ground.
 */
export interface Hazard {
  id: number;
  kind: HazardKind;
  radius: number;
  x: number;
  y: number;
}
export type HazardKind = "mine" | "oil";
export interface Highway {
  /**
   * The chance of an ambush, in percent.
   */
  ambush_chance: number;
  /**
   * @minItems 2
   * @maxItems 2
   */
  between: [string, string];
  /**
   * From 1 to 5.
   */
  danger: number;
}
/**
 * The reason that a gun does not fire.
 */
export type Hold =
  | ("broken" | "empty" | "reloading" | "out_of_range" | "out_of_arc" | "no_sight")
  | "ceasefire"
  | "no_gunner"
  | "ridge"
  | "overturned";
export interface HomeBend {
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  /**
   * How far the road leans towards the inside of the corner.
   */
  bank?: number | null;
  /**
   * Of the centre line, halfway round the corner. 0, unless given.
   */
  height?: number | null;
  /**
   * The bank at the outer wall. If it is given, `bank` is that at the inner wall.
   */
  outer_bank?: number | null;
  /**
   * As large as fits, unless given.
   */
  radius: number | null;
  /**
   * The circuit's own, unless given.
   */
  width: number | null;
}
/**
 * A block of cover, which stops cars and shots.
 */
export interface HomeBlock {
  /**
   * Anticlockwise.
   */
  angle: number;
  /**
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  /**
   * Shots pass over a low block, and so does a car in the air.
   */
  low?: boolean;
  /**
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
}
/**
 * The centre line runs from the finish through each corner and back.
 */
export interface HomeCircuit {
  corners: HomeBend[];
  /**
   * On the straight from the last corner to the first. Halfway along it, unless given.
   *
   * @minItems 2
   * @maxItems 2
   */
  finish: [number, number] | null;
  hills?: HomeCircuitLandform[];
  laps: number | null;
  props: HomeCircuitProp[];
  ramps?: HomeCircuitLandform[];
  stretches: Paving[];
  width: number;
}
/**
 * A hill or a ramp on a circuit.
 */
export interface HomeCircuitLandform {
  /**
   * To the left of the centre line.
   */
  across: number;
  /**
   * The distance from the finish to a hill's top, or to a ramp's foot.
   */
  along: number;
  /**
   * The direction of its length, anticlockwise from that of the road.
   */
  angle: number;
  height: number;
  /**
   * Length and width.
   *
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
}
export interface HomeCircuitProp {
  /**
   * To the left of the centre line.
   */
  across: number;
  /**
   * The distance along the centre line from the finish.
   */
  along: number;
  kind: PropKind;
}
/**
 * Something for each side.
 */
export interface HomeFaces {
  bottom: number;
  front: number;
  left: number;
  rear: number;
  right: number;
  top: number;
}
/**
 * A walled square centred on `[0, 0]`.
 */
export interface HomeField {
  cover: HomeBlock[];
  hills?: HomeFieldLandform[];
  props: FieldProp[];
  ramps?: HomeFieldLandform[];
  random_hills?: HomeRandomHills | null;
  size: number;
}
/**
 * A hill or a ramp on a field.
 */
export interface HomeFieldLandform {
  /**
   * The direction of its length, anticlockwise from east.
   */
  angle: number;
  /**
   * A hill's top, or the middle of a ramp's foot.
   *
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  height: number;
  /**
   * Length and width.
   *
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
}
/**
 * What a match's creator chooses. Whatever is left out has a default.
 */
export interface HomeOptions {
  /**
   * Makes a scout the ambush that a gang has met on a road.
   */
  ambush?: boolean | null;
  bot_level?: BotLevel | null;
  /**
   * Lets cars with parts that are not standard into a race or an arena.
   */
  builds?: boolean | null;
  /**
   * Puts everyone in stock cars of this chassis.
   */
  chassis?: string | null;
  laps?: number | null;
  max_turns?: number | null;
  mode?: Mode | null;
  /**
   * Replaces the surface of the whole track.
   */
  surface?: Surface | null;
  teams?: Teams | null;
  /**
   * The town near which a scout is.
   */
  town?: string | null;
  track?: HomeTrackChoice | null;
  /**
   * The number of vehicles for each seat.
   */
  vehicles?: number | null;
}
/**
 * Hills and hollows all over a field. The same numbers always give the same ground.
 */
export interface HomeRandomHills {
  /**
   * Of the highest.
   */
  height: number;
  seed: number;
  /**
   * The usual distance from one to the next.
   */
  spacing: number;
}
/**
 * A track has either a circuit or a field.
 */
export interface HomeTrack {
  circuit: HomeCircuit | null;
  field: HomeField | null;
  /**
   * Set by the server on one of its host's own files.
   */
  hosted?: Hosted | null;
  name: string | null;
  /**
   * Asphalt, unless given.
   */
  surface: Surface | null;
}
export type HomeTrackChoice = string | HomeTrack;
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
export type Injury = "bad_eye" | "bad_hand" | "bad_leg" | "bad_nerves";
export interface Job {
  id: JobId;
  is_taken: boolean;
  kind: JobKind;
  /**
   * To take it, or to drop it.
   */
  offer: Offer;
  pay: number;
  /**
   * Where a delivery or an escort goes, or the town near which a hunt is.
   */
  town: string;
}
export type JobId = number;
export type JobKind = "deliver" | "escort" | "hunt";
/**
 * A hill or a ramp.
 */
export interface Landform {
  /**
   * Negative for a hollow.
   */
  height: number;
  /**
   * Length and width.
   *
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
  x: number;
  y: number;
  yaw: number;
}
export interface Landing {
  /**
   * The speed at which it meets the ground.
   */
  impact: number;
  /**
   * From its impact and its angle, in percent of what the chassis can take. Over 100 is a hard landing.
   */
  strain: number;
  x: number;
  y: number;
}
/**
 * A match's permanent id.
 */
export type MatchId = string;
export interface MatchResult {
  /**
   * All that the match changed in the gang, in sentences.
   */
  changes: string[];
  /**
   * How a scout or an ambush went, in a few words.
   */
  headline?: string | null;
  killed: string[];
  match: MatchId;
  mode: Mode;
  place: number;
  prize: number;
  won: boolean;
  /**
   * The names of the wounded.
   */
  wounded: string[];
}
/**
 * Someone who can crew a vehicle.
 */
export interface Member {
  /**
   * Up to 100. A better driver's ghost is more accurate.
   */
  driving: number;
  /**
   * Their latest fights, newest first.
   */
  fights: FightRecord[];
  /**
   * Up to 100.
   */
  gunnery: number;
  /**
   * The time until they are back at full health.
   */
  heals_in_ms: number;
  /**
   * Up to 100. At 25 or less they can do nothing, and at 0 they are dead.
   */
  health: number;
  /**
   * Absent for a hired hand, who belongs to no gang.
   */
  id?: CharacterId | null;
  in_match: MatchId | null;
  /**
   * Wounds that do not heal. In a match, the figures above include their effects.
   */
  injuries?: Injury[];
  matches_played: number;
  matches_won: number;
  name: string;
  /**
   * Their specialisms and injuries, and their next threshold of skill, in sentences.
   */
  notes: string[];
  /**
   * The specialisms that they can choose, and the treatment of their injuries.
   */
  offers: Offer[];
  specialisms?: Specialism[];
  /**
   * From 1 to 10. Faster people fire earlier in a turn.
   */
  speed: number;
  /**
   * The vehicles that their crews have beaten.
   */
  vehicles_beaten: number;
}
export type Mode = "race" | "deathrace" | "arena" | "practice" | "scout";
export interface Mount {
  arc: number;
  facing: number;
  id: GunId;
  name: string;
  /**
   * The weapons for sale that fit it.
   */
  takes: string[];
  /**
   * The gun that it comes with.
   */
  weapon: string | null;
}
export type Obstacle =
  | {
      kind: "wall";
    }
  | {
      id: VehicleId;
      kind: "vehicle";
    }
  | {
      id: PropId;
      kind: "prop";
    };
/**
 * A deed that a client can show as a choice, with all that the player should know first.
 */
export interface Offer {
  /**
   * Why it would be refused now.
   */
  barred?: string | null;
  /**
   * Below 0, the gang is paid.
   */
  cost: number;
  deed: Deed;
  /**
   * What it would do, in sentences.
   */
  effect: string;
  label: string;
}
/**
 * What a match's creator chooses. Whatever is left out has a default.
 */
export interface Options {
  /**
   * Makes a scout the ambush that a gang has met on a road.
   */
  ambush?: boolean | null;
  bot_level?: BotLevel | null;
  /**
   * Lets cars with parts that are not standard into a race or an arena.
   */
  builds?: boolean | null;
  /**
   * Puts everyone in stock cars of this chassis.
   */
  chassis?: string | null;
  laps?: number | null;
  max_turns?: number | null;
  mode?: Mode | null;
  /**
   * Replaces the surface of the whole track.
   */
  surface?: Surface | null;
  teams?: Teams | null;
  /**
   * The town near which a scout is.
   */
  town?: string | null;
  track?: TrackChoice | null;
  /**
   * The number of vehicles for each seat.
   */
  vehicles?: number | null;
}
/**
 * A vehicle that is left out keeps its last orders.
 */
export interface Orders {
  /**
   * After a scout has won a fight: look for another, instead of going home.
   */
  push_on?: boolean;
  vehicles: VehicleOrders[];
}
/**
 * A match that a client can offer to create.
 */
export interface Outing {
  about: string;
  /**
   * How many bots join the one player.
   */
  bots: number;
  label: string;
  options: HomeOptions;
}
/**
 * A chassis, its guns, and the state that they are in.
 */
export interface OwnCar {
  armour: HomeFaces;
  build?: Build;
  /**
   * The crates aboard, by the name of what is in them.
   */
  cargo?: {
    [k: string]: number;
  };
  chassis: string;
  /**
   * In percent.
   */
  engine: number;
  /**
   * As it would be after repairs.
   */
  figures: Figures;
  /**
   * The blown tyres.
   */
  flats?: Wheel[];
  /**
   * In order of id.
   */
  guns: Fitting[];
  /**
   * What is left under the armour. At 0 the vehicle is a wreck.
   */
  hull: number;
  id: CarId;
  in_match: MatchId | null;
  /**
   * It has only standard parts, and so can enter a match that does not allow `builds`.
   */
  is_standard: boolean;
  repair_price: number;
  /**
   * With its guns.
   */
  sale_price: number;
  seats: number;
  /**
   * Its engine, tyres, guns and sides, with the changes that can be made to each.
   */
  slots: Slot[];
  /**
   * The goods that it can load and unload in this town.
   */
  trades: Offer[];
  /**
   * Set when a match begins, unless the vehicle drives as a stock one does.
   */
  tuning?: Tuning | null;
}
/**
 * A different surface, between two distances along the centre line.
 */
export interface Paving {
  from: number;
  surface: Surface;
  to: number;
}
/**
 * Which way to move the throttle.
 */
export type Pedal = "up" | "down";
export type Phase = ("fighting" | "over") | "choosing";
/**
 * Where each driver expects the orders to take the vehicle, allowing only for the ground and the
 * walls.
 */
export interface Preview {
  frames: Frames;
  ghosts: Ghost[];
  /**
   * Only if it was asked for.
   */
  grid?: Grid | null;
  /**
   * One for each of their guns that has a target.
   */
  shots?: Prospect[];
}
/**
 * The price of the next crate of a good.
 */
export interface Price {
  /**
   * What a gang pays. Absent unless the town makes the good.
   */
  buy?: number | null;
  good: string;
  /**
   * What a gang is paid.
   */
  sell: number;
}
export interface Prop {
  id: PropId;
  kind: PropKind;
  radius: number;
  x: number;
  y: number;
}
export type PropId = number;
export type PropKind = "barrel" | "tyre";
export interface PropPath {
  id: PropId;
  x: number[];
  y: number[];
}
/**
 * What a gun that has a target would do, if the others held their speed and course.
 */
export interface Prospect {
  /**
   * In percent. 0 if it would not fire.
   */
  chance: number;
  gun: GunId;
  /**
   * An index into the crew.
   */
  gunner?: number | null;
  /**
   * Why it would not fire.
   */
  held?: Hold | null;
  /**
   * The terms that add up to the chance, before it is clamped to between 5 and 95.
   */
  reasons: Reason[];
  /**
   * The side of the target that it would strike.
   */
  side?: Face | null;
  target: VehicleId;
  tick?: number | null;
  vehicle: VehicleId;
}
/**
 * Hills and hollows all over a field. The same numbers always give the same ground.
 */
export interface RandomHills {
  /**
   * Of the highest.
   */
  height: number;
  seed?: number;
  /**
   * The usual distance from one to the next.
   */
  spacing: number;
}
export interface Reason {
  cause: Cause;
  /**
   * Percentage points.
   */
  points: number;
}
/**
 * Someone who can crew a vehicle.
 */
export interface Recruit {
  /**
   * Up to 100. A better driver's ghost is more accurate.
   */
  driving: number;
  /**
   * Up to 100.
   */
  gunnery: number;
  /**
   * Up to 100. At 25 or less they can do nothing, and at 0 they are dead.
   */
  health: number;
  /**
   * Absent for a hired hand, who belongs to no gang.
   */
  id?: CharacterId | null;
  /**
   * Wounds that do not heal. In a match, the figures above include their effects.
   */
  injuries?: Injury[];
  name: string;
  price: number;
  specialisms?: Specialism[];
  /**
   * From 1 to 10. Faster people fire earlier in a turn.
   */
  speed: number;
}
/**
 * A rocket that is in the air between turns.
 */
export interface Rocket {
  id: number;
  /**
   * @minItems 2
   * @maxItems 2
   */
  velocity: [number, number];
  x: number;
  y: number;
}
/**
 * It has a position for each tick from `from` until it bursts or the turn ends.
 */
export interface RocketPath {
  from: number;
  id: number;
  x: number[];
  y: number[];
  /**
   * Absent on a level track.
   */
  z?: number[];
}
/**
 * How a scout stands.
 */
export interface Scout {
  /**
   * The name of the pirates' band.
   */
  band: string;
  /**
   * From 1.
   */
  fight: number;
  fights_max: number;
  /**
   * What each seat has won so far.
   */
  hauls: Haul[];
  phase: Phase;
  pirate_rating: number;
  /**
   * How the last fight's salvage was shared, in sentences.
   */
  report: string[];
  /**
   * Each side's combat rating at the start of the fight. A stock sedan's is 100.
   */
  squad_rating: number;
}
/**
 * A player's or bot's position in a match, numbered from 0.
 */
export type Seat = number;
/**
 * As the driver sees it.
 */
export type Side = "left" | "right";
/**
 * One part of a car that can be changed.
 */
export interface Slot {
  /**
   * What is there now.
   */
  fitted: string;
  name: string;
  offers: Offer[];
}
export interface Spare {
  count: number;
  /**
   * To sell one.
   */
  offer: Offer;
  part: string;
}
export type Specialism =
  "dodger" | "rammer" | "scavenger" | "medic" | "marksman" | "rocketeer" | "tracker" | "loader";
export interface StockCar {
  about: string;
  name: string;
  seats: number;
}
/**
 * The whole width of the track from `line[from]` up to `line[to]`.
 */
export interface Stretch {
  from: number;
  surface: Surface;
  to: number;
}
export type Surface = "asphalt" | "dirt" | "ice";
export type Teams = number | number[];
/**
 * The ground's height is the road's, plus that of every hill, plus that of the highest ramp.
 */
export interface Terrain {
  /**
   * At each point of `line`, how far the road rises for each metre to the left of it.
   */
  banks?: number[];
  /**
   * At each point of `line`, how much `banks` grows over 100 m to the left. Empty if they are all 0.
   */
  dishes?: number[];
  /**
   * The road's height at each point of `line`. Empty on a field.
   */
  heights?: number[];
  /**
   * Ellipses, each with `x` and `y` at its top.
   */
  hills?: Landform[];
  /**
   * Rectangles, each with `x` and `y` at the middle of its foot. A ramp rises towards its `yaw`.
   */
  ramps?: Landform[];
}
export interface Town {
  about: string;
  /**
   * Its place on the map, from 0 to 100 east and south.
   *
   * @minItems 2
   * @maxItems 2
   */
  at: [number, number];
  /**
   * From 1 to 5.
   */
  danger: number;
  /**
   * The parts that may be found near it, which no town sells.
   */
  finds: string[];
  name: string;
  pirates: Band;
  prices: Price[];
  /**
   * The chassis, weapons, engines and tyres that it sells.
   */
  sells: string[];
  tracks: string[];
}
/**
 * A track has either a circuit or a field.
 */
export interface Track {
  circuit?: Circuit | null;
  field?: Field | null;
  /**
   * Set by the server on one of its host's own files.
   */
  hosted?: Hosted | null;
  name?: string | null;
  /**
   * Asphalt, unless given.
   */
  surface?: Surface | null;
}
export type TrackChoice = string | Track;
/**
 * What a vehicle's parts and load do to its physics. The percentages are of a stock vehicle's figures.
 */
export interface Tuning {
  extra_kg: number;
  /**
   * On asphalt.
   */
  grip_percent: number;
  /**
   * On dirt and ice.
   */
  loose_grip_percent: number;
  power_percent: number;
}
export interface Vehicle {
  armour?: Faces2 | null;
  best_lap_ms?: number | null;
  chassis: string;
  /**
   * Upward speed.
   */
  climb?: number | null;
  /**
   * The last orders, which hold until new ones come. Only its own team is shown these, `too_fast_for`,
   * `guns`, `armour`, `hull`, `engine`, `tuning` and `crew`.
   */
  controls?: Controls | null;
  /**
   * The first member who can still act is the driver.
   */
  crew?: Crew[] | null;
  /**
   * Absent while no damage is visible.
   */
  damage?: Damage | null;
  /**
   * In percent.
   */
  engine?: number | null;
  finish_ms?: number | null;
  guns?: Gun[] | null;
  hull?: number | null;
  id: VehicleId;
  in_air?: boolean;
  /**
   * It takes no orders, and is making for the edge.
   */
  is_fleeing?: boolean;
  /**
   * It leads the pirates.
   */
  is_leader?: boolean;
  laps_done: number;
  /**
   * Who drives it, if its seat is no player's: a pirate, or an escort's client.
   */
  name?: string | null;
  /**
   * An index into the scene's checkpoints.
   */
  next_checkpoint: number;
  /**
   * Positive with the nose up.
   */
  pitch?: number | null;
  /**
   * From 1.
   */
  place: number;
  /**
   * The sum of the mean damage of its hits on rivals. It breaks ties when an arena times out.
   */
  points: number;
  /**
   * Present while it is overturned: how long its crew still needs to right it, once it has slowed.
   */
  righting_ms?: number | null;
  /**
   * Positive with the left side up. It wraps at ±π, which is upside down.
   */
  roll?: number | null;
  /**
   * Milliradians a second, while it is tipping or rolling over.
   */
  roll_rate?: number | null;
  seat: Seat;
  /**
   * Length and width.
   *
   * @minItems 2
   * @maxItems 2
   */
  size: [number, number];
  /**
   * Forward speed, negative in reverse.
   */
  speed: number;
  /**
   * How long the pedal must be held, at half or more, to restart an engine that a wall has stalled.
   */
  stalled_ms?: number | null;
  status: VehicleStatus;
  team: number;
  /**
   * A corner or a jump that cannot be made unless the vehicle slows now.
   */
  too_fast_for?: Corner | null;
  tuning?: Tuning | null;
  /**
   * Eastward and northward. In a slide it differs from where the vehicle points.
   *
   * @minItems 2
   * @maxItems 2
   */
  velocity: [number, number];
  weapons?: Armament[];
  x: number;
  y: number;
  yaw: number;
  /**
   * Milliradians a second, anticlockwise.
   */
  yaw_rate: number;
  /**
   * The height of its lowest point. It, `pitch`, `roll` and `climb` are absent on a level track.
   */
  z?: number | null;
}
export interface VehicleEntry {
  /**
   * One of the gang's own cars.
   */
  car?: CarId | null;
  /**
   * The driver first. Hired hands take the seats that are left.
   */
  crew?: CharacterId[] | null;
  /**
   * The chassis of a stock car, to use instead of `car`.
   */
  stock?: string | null;
  /**
   * Makes a practice a test drive of a copy of `car`, with these changes unpaid for: each a `fit`,
   * `install`, `armour` or `ammo`. The car itself stays at home.
   */
  trial?: Deed[] | null;
}
export type VehicleId = number;
/**
 * A vehicle, its controls and its guns' targets.
 */
export interface VehicleOrders {
  /**
   * Who fires each of the vehicle's guns, in their order: an index into its crew, or null for
   * anyone. If the list is left out, they stay as they are.
   */
  gunners?: (number | null)[];
  /**
   * A gun that is left out keeps its target.
   */
  guns?: GunOrders[];
  handbrake?: boolean;
  id: VehicleId;
  /**
   * From -1, full left, to 1, full right.
   */
  steer: number;
  /**
   * From -1, brake and then reverse, to 1.
   */
  throttle: number;
}
export interface VehiclePath {
  id: VehicleId;
  /**
   * Positive with the nose up.
   */
  pitch?: number[];
  /**
   * Positive with the left side up. It wraps at ±π, which is upside down.
   */
  roll?: number[];
  /**
   * Bit `n` is set when the tyres slid in tick `n`.
   */
  skid: number;
  x: number[];
  y: number[];
  yaw: number[];
  /**
   * The height of its lowest point. It, `pitch` and `roll` are absent on a level track.
   */
  z?: number[];
}
/**
 * Only a vehicle that is driving takes orders, and can be shot at.
 */
export type VehicleStatus =
  | ("driving" | "finished" | "wrecked" | "surrendered")
  | "retired"
  | "crewless"
  | "escaped"
  | "home";
export interface View {
  hazards?: Hazard[];
  props: Prop[];
  rockets?: Rocket[];
  scout?: Scout | null;
  /**
   * The turns until the match ends, if nothing changes. It drops when the winner finishes, and
   * rises when a hit or a checkpoint ends a lull.
   */
  turns_left: number;
  vehicles: Vehicle[];
}
/**
 * The answer to `GET /games/road/world`.
 */
export interface Wasteland {
  /**
   * Newest first.
   */
  news: string[];
  roads: Highway[];
  /**
   * Every gang starts in the first.
   */
  towns: Town[];
}
export interface WeaponOffer {
  about: string;
  ammo: number;
  damage: number;
  name: string;
  price: number;
  range: number;
  /**
   * The turns that it takes to reload after firing.
   */
  reload: number;
}
export type Wear = "battered" | "sound" | "dented" | "gone";
export type Wheel = "front_left" | "front_right" | "rear_left" | "rear_right";
