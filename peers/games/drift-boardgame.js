// Drift's boardgame.io game, unchanged, as a Turnpike script.
import { fromBoardgame } from "../../js/src/boardgame/adapter.js";
import { driftGame } from "../servers/boardgame-game.js";

export default fromBoardgame(driftGame({ ignoreStaleStateID: true }));
