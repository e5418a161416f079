import { Client } from "turnpike";
/** @import { Message } from "turnpike" */

/** @typedef {{ suit: "coin" | "mask" | "lock", rank: number }} Card */
/** @typedef {{ do: string, rank?: number, victim?: number }} Orders */
/**
 * @typedef {{ hand: Card[], hand_sizes: number[], deck_size: number, vaults: number[][],
 *   moves_left: number, robbery: { rank: number } | null }} View
 * @typedef {{ kind: "played", seat: number, orders: Orders } | { kind: "drew", card: Card }
 *   | { kind: "stole", seat: number, coin: number }} Event
 */

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} tag @param {string} textContent @param {object} [more] */
const make = (tag, textContent, more) =>
  Object.assign(document.createElement(tag), { textContent }, more);
/** @param {string} text */
const say = (text) => (part("status").textContent = text);
addEventListener("unhandledrejection", ({ reason }) => say(reason.message));

const client = new Client();
client.token = sessionStorage.token ??= (await client.call("POST", "guests")).token;
const code = new URLSearchParams(location.search).get("match");
if (code) await play(code);
else part("moves").append(offer("Play two bots", 2), offer("Play a friend and a bot", 1));

/** @param {string} label @param {number} bots */
function offer(label, bots) {
  const onclick = async () => {
    const match = await client.call("POST", "matches", { game: "heist", seats: 3, bots });
    location.search = `match=${match.code}`;
  };
  return make("button", label, { onclick });
}

/** @param {string} code */
async function play(code) {
  const path = `matches/${encodeURIComponent(code)}`;
  if ((await client.call("GET", path)).status === "open")
    await client.call("POST", `${path}/seats`);
  /** @type {number | null} */
  let seat = null;
  /** @type {(string | null)[]} */
  let names = [];
  const connection = client.follow(code, { hear, after: 0 });

  /** @param {Message<View, Event>} message */
  function hear(message) {
    if (message.type === "welcome" || message.type === "match") {
      [seat, names] = [message.seat, message.match.seats.map(({ name }) => name)];
      if (message.match.status === "open") say("Send this page's address to a friend.");
    } else if (message.type === "prompt") {
      const { view, turn, waiting } = message;
      const isAwaited = seat !== null && waiting.includes(seat);
      show(view, turn, isAwaited);
      if (!isAwaited) say("Waiting…");
      else if (view.robbery) say(`You are being robbed with mask ${view.robbery.rank}!`);
      else say(`Your go. Moves left: ${view.moves_left}. Cards in the deck: ${view.deck_size}.`);
    } else if (message.type === "resolved") {
      for (const event of message.events) part("log").prepend(make("li", tell(event)));
    } else if (message.type === "over") {
      if (message.view) show(message.view, 0, false);
      const winners = message.outcome.standings.filter(({ won }) => won);
      say(`The end. Won by ${winners.map(({ seat }) => names[seat]).join(" and ") || "nobody"}.`);
    } else if (message.type === "error") say(message.message);
  }

  /** @param {View} view @param {number} turn @param {boolean} isAwaited */
  function show({ hand, hand_sizes, vaults }, turn, isAwaited) {
    const row = (/** @type {number[]} */ vault, /** @type {number} */ at) =>
      `${at === seat ? "You" : names[at]}: ${hand_sizes[at]} in hand. Vault: ${vault.join(" ")}`;
    part("table").replaceChildren(...vaults.map(row).map((text) => make("li", text)));
    const rivals = [...vaults.keys()].filter((rival) => rival !== seat);
    /** @type {(card: Card) => Orders[]} */
    const uses = ({ suit, rank }) =>
      suit === "mask"
        ? rivals.map((victim) => ({ do: "rob", rank, victim }))
        : [{ do: suit === "coin" ? "bank" : "block", rank }];
    const buttons = [{ do: "draw" }, { do: "pass" }, ...hand.flatMap(uses)].map((orders) => {
      const onclick = () => connection.send({ type: "orders", turn, orders });
      return make("button", label(orders), { onclick, disabled: !isAwaited });
    });
    part("moves").replaceChildren(...buttons);
  }

  /** @param {Orders} orders */
  function label({ do: deed, rank, victim }) {
    return [deed, victim === undefined ? "" : `${names[victim]} with`, rank]
      .filter(Boolean)
      .join(" ");
  }

  /** @param {Event} event */
  function tell(event) {
    if (event.kind === "drew") return `You drew ${event.card.suit} ${event.card.rank}.`;
    const deed = event.kind === "stole" ? `takes coin ${event.coin}` : label(event.orders);
    return `${names[event.seat]}: ${deed}`;
  }
}
