// Road's screen: the world, with the panels over it.

import { update } from "../../app.js";
import { el, h, memo } from "../../dom.js";
import { button } from "../../widgets.js";
import { dotted, ordinal, title } from "../../words.js";
import { Camera } from "./camera.js";
import { Cockpit } from "./cockpit.js";
import { dashboard } from "./dashboard.js";
import { listenForGestures } from "./gestures.js";
import { SMALL_SCREEN, TICKS, driverOf, numberOf } from "./common.js";
import { lesson } from "./lesson.js";
import { slideOf } from "./slide.js";
import { soundSwitch } from "./sound/switch.js";
import { results, standings } from "./standings.js";
import { Timeline } from "./timeline.js";
import { aims, guns, outlook, vitals } from "./vitals.js";
import { trackCanvas } from "./render/canvas.js";
/** @import { GameScreen, MatchContext } from "../../games.js" */
/** @import { Course, Vehicle } from "./types.js" */
/** @import { Guides } from "./render/guides.js" */

const LOG = { ticks: 2 * TICKS, lines: 4 };
const OPPOSITE_TONES = { good: "bad", bad: "good", discovery: "discovery" };
/** The panels need not keep up with every frame. */
const TICKS_A_RENDER = 4;
const ARROWS_MAX = 4;
const LAST_TURNS = 15;

/** @param {MatchContext} context @returns {GameScreen} */
export function roadScreen(context) {
  /** @type {Course} */
  const scene = context.scene;
  const { playback, viewer } = context;
  const [timeline, cockpit] = [new Timeline(playback), new Cockpit(context)];
  const view = trackCanvas(scene, timeline, update);
  const sound = soundSwitch(timeline);
  const [isArmed, isWide] = [scene.mode !== "race", () => !SMALL_SCREEN.matches];
  const renderLesson = context.teaches ? lesson(cockpit) : undefined;
  const { x, y, width, height } = view.bounds;
  const usual = scene.line.length > 0 ? { tilt: 0.42, distance: 21 } : { tilt: 0.5, distance: 30 };
  // From lower down, hills stand out against the sky.
  if (scene.terrain) usual.tilt -= 0.1;
  const camera = new Camera(usual, {
    x,
    // Higher on the screen, clear of the controls.
    y: y - height * 0.3,
    z: 0,
    yaw: Math.PI / 2,
    tilt: 1,
    distance: Math.max(width * (isWide() ? 0.75 : 1.3), height * 1.6),
  });
  /** @type {ReturnType<typeof import("./scout.js").scoutPanel> | undefined} */
  let choice;
  if (scene.mode === "scout")
    void import("./scout.js").then(
      ({ scoutPanel }) => ((choice = scoutPanel(context, cockpit)), update()),
    );
  const ranking = memo();
  let [version, renderedAt, driven] = [0, 0, -1];
  /** Each fight of a scout has its own pirates, so the one that was followed may be gone. */
  function subject() {
    if (camera.subject >= timeline.view.vehicles.length) camera.subject = 0;
    return timeline.view.vehicles[camera.subject];
  }
  const ownCars = () => timeline.view.vehicles.filter((each) => each.seat === viewer);
  /** The car whose figures stand beside the controls: the one being driven, or else followed. */
  const focus = () => timeline.view.vehicles[cockpit.car?.id ?? subject().id];
  const follows = () => [camera.subject, ...ownCars().map((car) => car.id)];
  camera.follow(ownCars()[0]?.id ?? 0);

  /** @param {Vehicle} vehicle */
  function follow(vehicle) {
    if (cockpit.cars.some((each) => each.id === vehicle.id)) cockpit.choose(vehicle);
    camera.follow(vehicle.id);
  }

  listenForGestures(view.canvas, camera, (across, down) => {
    const [{ car }, id] = [cockpit, view.carAt(across, down)];
    if (id === undefined) return;
    if (car?.guns?.length && cockpit.foesOf(car).some((foe) => foe.id === id)) cockpit.aim(id);
    else follow(timeline.view.vehicles[id]);
    update();
  });

  /** @returns {Guides} */
  function guides() {
    const { car, ghosts } = cockpit;
    const isPlanning = playback.isAtTheEnd && cockpit.plan.isOpen;
    const aimed =
      car && isPlanning
        ? aims(cockpit, car).filter(({ gun }) => (cockpit.gun ?? gun.id) === gun.id)
        : [];
    /** @type {Guides["targets"]} */
    const targets = new Map();
    for (const { gun, target, prospect } of aimed) {
      const chance = prospect && !prospect.held ? outlook(gun, prospect) : "";
      if (target !== null) targets.set(target, `${targets.get(target) ?? ""} ${chance}`.trim());
    }
    return {
      ghosts: (isPlanning ? cockpit.cars : []).flatMap((vehicle) => {
        const ghost = ghosts.of(vehicle, cockpit.ordersFor(vehicle));
        return ghost ? [{ vehicle, ...ghost }] : [];
      }),
      arcs: car
        ? aimed.map(({ gun }) => ({ vehicle: car, gun, isChosen: cockpit.gun !== null }))
        : [],
      targets,
      pointedAt: [
        ...targets.keys(),
        ...(isArmed ? cockpit.foesOf(subject()) : []).slice(0, ARROWS_MAX).map((foe) => foe.id),
      ],
      subject: subject().id,
      seat: viewer,
      name: (vehicle) => driverOf(context, vehicle),
    };
  }

  function recentLog() {
    const followed = follows();
    /** By text, so that a repeated sentence is shown once, with its count. @type {Map<string, { count: number, tone?: string | null }>} */
    const lines = new Map();
    for (const { sentence } of timeline.recent(LOG.ticks)) {
      if (!sentence) continue;
      const { text, tone, detail, subjects = [] } = sentence;
      if (detail && !subjects.some((id) => followed.includes(id))) continue;
      // The tone is from the first subject's side, and what is bad for a rival is good for the viewer.
      const isRival = subjects.length > 0 && !followed.includes(subjects[0]);
      const count = (lines.get(text)?.count ?? 0) + 1;
      lines.delete(text);
      lines.set(text, { count, tone: isRival && tone ? OPPOSITE_TONES[tone] : tone });
    }
    const items = [...lines].map(([text, { count, tone }]) =>
      h("li", { class: tone }, text, count > 1 && ` ×${count}`),
    );
    return el("ol.recent-log", items.slice(-LOG.lines));
  }

  const followNext = () =>
    follow(timeline.view.vehicles[(camera.subject + 1) % timeline.view.vehicles.length]);

  function cameraButtons() {
    const named = (/** @type {string} */ label) => ({
      class: "repeats",
      "aria-label": label,
      title: label,
    });
    const goBehind = () => (camera.follow(cockpit.car?.id ?? camera.subject), camera.reset());
    return el(
      "div.camera-buttons",
      button("+", () => camera.zoom(0.7), named("Zoom in")),
      button("−", () => camera.zoom(1 / 0.7), named("Zoom out")),
      button("Map", () => camera.toggleWhole(), { "aria-pressed": camera.showsAll }),
      button("⟲", goBehind, named("Back behind the car")),
      button("♪", sound.toggle, {
        ...named("Sound"),
        class: "sound",
        "aria-pressed": sound.isOn(),
      }),
    );
  }

  return {
    render() {
      version++;
      const { vehicles } = timeline.present();
      const [vehicle, { car }] = [vehicles[focus().id], cockpit];
      const speed = playback.isAtTheEnd ? vehicle.speed : timeline.motion(vehicle).speed * 1000;
      const slide = slideOf(timeline, vehicle);
      const gunStrip = isArmed && car && !isWide() && el("div.gun-strip", guns(cockpit, car));
      const statuses = vehicles.map((each) => each.status).join();
      return el(
        "div.road-screen",
        el("div.track-view", view.canvas),
        ranking(
          [timeline.view, statuses, camera.subject, context.waiting, isWide(), playback.isAtTheEnd],
          () => standings(context, vehicles, camera.subject, follow, isWide()),
        ),
        el("div.top-centre", renderLesson?.(), recentLog()),
        el(
          "div.side",
          isArmed && vitals(cockpit, vehicles[subject().id], vehicles, isWide()),
          cameraButtons(),
        ),
        choice?.render(),
        !choice?.isChoosing() &&
          dashboard(
            context,
            cockpit,
            { vehicle, speed, slide, ground: view.hills()?.reading(timeline.pose(vehicle)) },
            gunStrip,
          ),
      );
    },

    headline() {
      const { id, seat, laps_done, place } = focus();
      const { vehicles, turns_left, scout } = timeline.view;
      const isOver = turns_left === 0 || (playback.isAtTheEnd && context.match.status === "over");
      const turn =
        playback.playing?.turn ?? (cockpit.plan.turn || (playback.turns.at(-1)?.turn ?? 0) + 1);
      const race =
        scene.line.length > 0 &&
        !isOver &&
        `lap ${Math.min(laps_done + 1, scene.laps)}/${scene.laps} · ${ordinal(place)} of ${vehicles.length}`;
      return dotted(
        isWide() && title(scene.track),
        race &&
          (seat !== viewer || ownCars().length > 1) &&
          `${numberOf(id)} ${driverOf(context, focus())}`,
        race,
        Boolean(scout) && `fight ${scout?.fight}/${scout?.fights_max}`,
        isWide() &&
          Boolean(scout) &&
          `${scout?.band} ${scout?.pirate_rating} to your ${scout?.squad_rating}`,
        isOver ? "the end" : `turn ${turn}`,
        !isOver && turns_left <= LAST_TURNS && `ends in ${turns_left}`,
      );
    },

    onMessage: (message) => cockpit.onMessage(message),

    frame(seconds) {
      const { car } = cockpit;
      // Not while a turn plays, or the view would leave a car before its end had been seen.
      if (car && car.id !== driven && (playback.isAtTheEnd || driven < 0))
        camera.follow((driven = car.id));
      const { vehicleOrders } = cockpit;
      cockpit.ghosts.follow(vehicleOrders);
      const viewpoint = camera.advance(timeline.pose(subject()), seconds);
      view.frame(seconds, viewpoint, guides, version + JSON.stringify(vehicleOrders));
      sound.frame(subject());
      const [before, now] = [renderedAt, Math.floor(timeline.now / TICKS_A_RENDER)];
      renderedAt = now;
      return before !== now;
    },

    key(event) {
      if (event.key === "f") followNext();
      if (event.key === "m") sound.toggle();
      return (
        ["f", "m"].includes(event.key) ||
        choice?.key(event) ||
        cockpit.key(event) ||
        camera.key(event.key)
      );
    },

    result: (over) => results(context, over),
    follows,
    close() {
      cockpit.plan.close();
      sound.close();
    },
  };
}
