import { updateAlarm } from "./alarm.js";
import "./forms.js";
import { showToast } from "./guard.js";
import { isConnected, refresh } from "./live.js";
import "./saved_replies.js";
import "./tags.js";
import { showTimes } from "./times.js";

function handleTick() {
  refresh();
  showTimes(document, "[data-since]");
  if (!document.getElementById("alerts")) return;
  const isSignedOut = !document.getElementById("signed-out").hidden;
  document.getElementById("lost").hidden = isConnected() || isSignedOut;
  document.body.classList.toggle("stale", !isConnected());
  const reason = document.querySelector("[data-alarm]")?.dataset.alarm;
  const lastAlertId = Number(document.querySelector("[data-alert]")?.dataset.alert ?? 0);
  updateAlarm(isConnected() ? reason : "Not connected", lastAlertId);
}

// The Clipboard API needs HTTPS. Without it, the id stays selected for Ctrl+C.
addEventListener("click", ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const source = document.getElementById(target.dataset.copy);
  getSelection().selectAllChildren(source);
  navigator.clipboard?.writeText(source.textContent).then(() => showToast("Copied."));
});

function closeMenu({ type, key, target }) {
  const menu = document.querySelector(".menu[open]");
  if (menu && (type === "click" ? !menu.contains(target) : key === "Escape")) menu.open = false;
}

for (const type of ["click", "keydown"]) addEventListener(type, closeMenu);

// A page restored from the back/forward cache shows, and would submit, stale state.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

showTimes(document);
if (document.body.dataset.user) {
  new Worker("/console/static/tick.js").onmessage = handleTick;
  handleTick();
}
