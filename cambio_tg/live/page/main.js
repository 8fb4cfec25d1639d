/** The live table's page: it joins the socket, the screen and the player's taps. */

/** @import {MoveFrame, ServerFrame} from "./protocol.js" */

import { allowSound, cue, muted, toggleMute } from "./cues.js";
import { byId, mark, write } from "./dom.js";
import { onKey } from "./keyboard.js";
import { openMenu } from "./menu.js";
import { RulesForm } from "./rules-form.js";
import { Connection } from "./socket.js";
import { Stage } from "./stage.js";
import { Taps } from "./taps.js";
import { greet } from "./telegram.js";
import { learn, t } from "./words.js";

/** A connection that is back within this time is not worth a word. */
const UNNOTICED = 800;

const connection = new Connection(onFrame, onConnection);
const stage = new Stage(() => connection.unanswered);
const taps = new Taps(stage, connection);
const rulesForm = new RulesForm(connection);
let offlineSoon = 0;

/**
 * @param {ServerFrame} frame
 * @param {MoveFrame} [answered]
 */
function onFrame(frame, answered) {
  if (rulesForm.hear(frame, answered)) return;
  switch (frame.type) {
    case "texts":
      learn(frame);
      drawTools();
      stage.draw();
      break;
    case "view":
      stage.show(frame.view, frame.events ?? []);
      break;
    case "answer":
      if (frame.text) stage.controls.toast(frame.text);
      if (!frame.ok && answered?.act !== "slap") cue("refused");
      if (answered && frame.late) stage.cameLate(answered);
      stage.draw();
      break;
    case "refused":
      onConnection(true);
      stage.refuse(frame.text);
      break;
  }
}

/** @param {boolean} online */
function onConnection(online) {
  if (online) {
    clearTimeout(offlineSoon);
    offlineSoon = 0;
    write(byId("offline"), "");
  } else {
    offlineSoon ||= setTimeout(() => write(byId("offline"), t("connecting")), UNNOTICED);
  }
}

function drawTools() {
  const sound = byId("sound");
  mark(sound, "aria-label", t("sound"));
  mark(sound, "aria-pressed", String(!muted()));
  sound.querySelector("use")?.setAttribute("href", muted() ? "#icon-muted" : "#icon-sound");
  mark(byId("more"), "aria-label", t("menu"));
}

byId("sound").addEventListener("click", () => {
  toggleMute();
  drawTools();
});
byId("more").addEventListener("click", () => stage.view && openMenu(stage.view));
document.addEventListener("pointerdown", (event) => taps.onPress(event));
document.addEventListener("click", (event) => {
  taps.onClick(event);
  allowSound();
});
document.addEventListener("keydown", onKey);
onConnection(false);
greet(() => {
  connection.tellPresence();
  // Timers stand still in the background, and a look may have ended meanwhile.
  stage.draw();
});
