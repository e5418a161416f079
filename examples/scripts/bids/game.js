import { button, el, log, nameOf, waitingText } from "../../screen.js";

const screen = (context) => ({
  render() {
    const { view, seat, waiting, prompt, playback } = context;
    const score = (points, each) =>
      el("li", `${nameOf(context, each)}: ${points} points, ${view.coins[each]} coins`);
    const bid = ({ label, orders }) => button(label, () => context.order(orders));
    return el(
      "div.narrow.stack",
      el("h2", view.prize ? `The prize is worth ${view.prize}` : "All sold"),
      el("ul", view.points.map(score)),
      waiting.includes(seat)
        ? el("div.row", prompt?.choices.map(bid))
        : el("p", waitingText(context)),
      log(playback.turns.slice(0, playback.index).map((turn) => turn.log ?? [])),
    );
  },
});

export default { screen };
