// Repeats a sound and a desktop notification for as long as there is a reason.
const REPEAT_MS = 10000;
const pageTitle = document.title;
const enableButton = document.getElementById("muted");
const audio = enableButton && new AudioContext();
let lastAlarm = { at: -Infinity, alertId: 0 };
let notification;

// Browsers suspend audio until the first user gesture.
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, () => audio?.resume());
enableButton?.addEventListener("click", () => globalThis.Notification?.requestPermission());

// False for a hidden tab that can neither sound nor notify. Its user then counts as absent.
export function canAlertUser() {
  return !document.hidden || audio?.state === "running" || globalThis.Notification?.permission === "granted";
}

export function updateAlarm(reason, alertId) {
  const permission = globalThis.Notification?.permission;
  const isSilent = audio.state !== "running";
  enableButton.hidden = !isSilent && !(permission === "default" && self === top);
  const label = isSilent ? "Turn on sound" : "Turn on notifications";
  if (enableButton.textContent !== label) enableButton.textContent = label;
  document.title = reason ? `⚠ ${reason} · ${pageTitle}` : pageTitle;
  if (!reason) {
    notification?.close();
    lastAlarm.at = -Infinity;
  } else if (alertId > lastAlarm.alertId || performance.now() - lastAlarm.at >= REPEAT_MS) {
    lastAlarm = { at: performance.now(), alertId };
    if (!isSilent) playChime();
    if (permission === "granted") showNotification(reason);
  }
}

function playChime() {
  [660, 880, 660].forEach((frequency, index) => {
    const at = audio.currentTime + index * 0.22;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.3, at).exponentialRampToValueAtTime(0.01, at + 0.2);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.2);
  });
}

// It names no seeker and quotes nothing, as it may show on a locked screen.
function showNotification(reason) {
  notification = new Notification(`Wakeful: ${reason}`, { tag: "wakeful", renotify: true, requireInteraction: true });
  notification.onclick = () => focus();
}
