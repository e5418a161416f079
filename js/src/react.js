// Follows a match for as long as a component is mounted.

import { useCallback, useEffect, useRef, useState } from "react";
/** @import { Client, Connection, Message } from "#client" */
/** @import { MatchState } from "../types/react.js" */

const EVENTS_KEPT = 1000;

/** @type {MatchState<any>} */
const NOTHING = {
  link: "connecting",
  match: null,
  seat: null,
  scene: null,
  view: null,
  prompt: null,
  waiting: [],
  events: [],
  frames: null,
  outcome: null,
  error: null,
};

/** @param {MatchState<any>} state @param {Message} message @returns {MatchState<any>} */
function after(state, message) {
  switch (message.type) {
    case "welcome":
    case "match":
      return { ...state, match: message.match, seat: message.seat ?? null };
    case "scene":
      return { ...state, scene: message.scene };
    case "prompt":
      return { ...state, prompt: message, view: message.view, waiting: message.waiting };
    case "waiting":
      return { ...state, waiting: message.waiting };
    case "accepted":
      return { ...state, error: null };
    case "resolved":
      return {
        ...state,
        events: [...state.events, ...message.events].slice(-EVENTS_KEPT),
        frames: message.frames ?? null,
      };
    case "over":
      return {
        ...state,
        prompt: null,
        waiting: [],
        view: message.view ?? state.view,
        outcome: message.outcome,
      };
    case "error":
      return message.code === "unavailable" ? state : { ...state, error: message.message };
    default:
      return state;
  }
}

/** @param {Client} client @param {string | null} [code] */
export function useMatch(client, code) {
  const { api, token } = client;
  const key = JSON.stringify([api, token, code]);
  const [known, setKnown] = useState({ key, state: NOTHING });
  const connection = useRef(/** @type {Connection | null} */ (null));

  // By the key, so that a client that is made anew for each render opens no new socket.
  useEffect(() => {
    if (!code) return;
    let state = NOTHING;
    const change = (/** @type {MatchState<any>} */ next) =>
      setKnown({ key, state: (state = next) });
    const opened = client.follow(code, {
      hear: (message) => change(after(state, message)),
      linked: (link) => change({ ...state, link }),
    });
    connection.current = opened;
    return () => opened.close();
  }, [key]);

  const state = known.key === key ? known.state : NOTHING;
  const turn = state.prompt?.turn;
  const order = useCallback(
    (/** @type {unknown} */ orders) =>
      void (turn && connection.current?.submit({ type: "orders", turn, orders })),
    [turn],
  );
  const undo = useCallback(
    () => void (turn && connection.current?.submit({ type: "undo", turn })),
    [turn],
  );
  const resign = useCallback(() => void connection.current?.submit({ type: "resign" }), []);
  return {
    ...state,
    isAwaited: state.seat !== null && state.waiting.includes(state.seat),
    order,
    undo,
    resign,
  };
}
