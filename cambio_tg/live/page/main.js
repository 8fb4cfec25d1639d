/** The live table's page: it joins the socket, the screen and the player's taps. */

/** @import {MoveFrame, ServerFrame} from "./protocol.js" */

import { allowSound, cue } from "./cues.js";
import { byId, mark, write } from "./dom.js";
import { onKey } from "./keyboard.js";
import { openMenu } from "./menu.js";
import { offerReactions, showReaction } from "./reactions.js";
import { RulesForm } from "./rules-form.js";
import { connection } from "./socket.js";
import { Stage } from "./stage.js";
import { Taps } from "./taps.js";
import { greet, shown, start } from "./telegram.js";
import { ways } from "./ways.js";
import { learn, speak, t, who } from "./words.js";

/** A connection that is back within this time is not worth a word. */
const UNNOTICED = 800;
/** After this long without a connection, the player is sent to the chat. The page still keeps trying. */
const [STRANDED_AT_FIRST, STRANDED_LATER] = [8000, 20_000];
/** A finished table asks this often where its person can go, since an app may raise it with no event. */
const ASK_FOR_WAYS_EVERY = 4000;

const stage = new Stage(() => connection.unanswered);
const taps = new Taps(stage, connection);
const rulesForm = new RulesForm(connection);
/** @type {number[]} */
let offlineTimers = [];

/**
 * @param {ServerFrame} frame
 * @param {MoveFrame} [answered]
 */
function onFrame(frame, answered) {
  if (rulesForm.hear(frame, answered)) return;
  switch (frame.type) {
    case "texts":
      learn(frame);
      mark(byId("more"), "aria-label", t("menu"));
      offerReactions(frame.reactions ?? []);
      stage.draw();
      break;
    case "view": {
      const before = stage.view?.stage;
      stage.show(frame.view, frame.events ?? []);
      if (frame.view.stage !== before) askForWays(frame.view);
      break;
    }
    case "answer":
      if (frame.text) stage.controls.toast(frame.text);
      if (!frame.ok && answered?.act !== "slap") cue("refused");
      if (answered && frame.late) stage.cameLate(answered);
      stage.draw();
      break;
    case "reaction":
      if (stage.view) showReaction(frame.seat, frame.sign, who(stage.view, frame.seat));
      break;
    case "ways":
      ways.learn(frame.ways);
      // They take room from the cards of a count.
      stage.draw();
      break;
    case "refused":
      onState(true);
      speak(frame);
      ways.learn(frame.ways ?? []);
      stage.refuse(frame.text);
      break;
  }
}

/** @param {boolean} online */
function onState(online) {
  if (online) {
    for (const timer of offlineTimers.splice(0)) clearTimeout(timer);
    write(byId("offline"), "");
    showStranded(false);
  } else if (!offlineTimers.length) {
    offlineTimers = [
      // Before the first connection there are no texts, and the sign stands alone.
      setTimeout(() => write(byId("offline"), t("connecting") || "• • •"), UNNOTICED),
      setTimeout(() => showStranded(true), stage.view ? STRANDED_LATER : STRANDED_AT_FIRST),
    ];
  }
}

/** @param {boolean} stranded */
function showStranded(stranded) {
  byId("stranded").hidden = !stranded && !document.documentElement.hasAttribute("data-failed");
  byId("stranded").className = "now";
}

function askForWays(view = stage.view) {
  if (shown() && view && !["lobby", "deal", "count"].includes(view.stage)) connection.tell({ type: "ways" });
}

/** @param {string} about The start parameter of a review or of a table. */
async function lookBack(about) {
  (await import("./past.js")).lookBack(stage, about);
}

ways.travel = (way) => {
  ways.learn([]);
  stage.refuse("");
  connection.travel(way);
};
byId("more").addEventListener("click", () => stage.view && openMenu(stage.view));
document.addEventListener("pointerdown", (event) => taps.onPress(event));
document.addEventListener("click", (event) => {
  const about = /** @type {Element} */ (event.target).closest("[data-past]")?.getAttribute("data-past");
  if (about) lookBack(about);
  taps.onClick(event);
  allowSound();
});
document.addEventListener("keydown", onKey);
setInterval(() => askForWays(), ASK_FOR_WAYS_EVERY);
greet(() => {
  connection.tellPresence();
  askForWays();
  // Timers stand still in the background, and a look may have ended meanwhile.
  stage.draw();
});
showStranded(false);
if (start.startsWith("review-")) lookBack(start);
connection.listen({ onFrame, onState });
// guard.js looks for this.
mark(document.documentElement, "data-started", true);
