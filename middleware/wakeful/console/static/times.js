// Shows [data-at] as a local time and [data-since] as a duration, by the server's clock.
const timeOfDay = new Intl.DateTimeFormat([], { timeStyle: "short" });
const dayAndTime = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
let clockSkewSeconds = 0;

export function setServerTime(seconds) {
  clockSkewSeconds = seconds - Date.now() / 1000;
}

// Coarse on purpose: changing figures draw the eye, and screen readers announce each change.
function formatDuration(seconds) {
  const minutes = Math.floor(Math.max(0, seconds) / 60);
  if (minutes < 1) return "under 1 min";
  if (minutes < 120) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} days`;
}

export function showTimes(root, selector = "[data-since], [data-at]") {
  const now = Date.now() / 1000 + clockSkewSeconds;
  for (const element of root.querySelectorAll(selector)) {
    const { since, at } = element.dataset;
    const format = Math.abs(now - at) < 12 * 3600 ? timeOfDay : dayAndTime;
    const text = since ? formatDuration(now - since) : format.format(at * 1000);
    if (element.textContent !== text) element.textContent = text;
  }
}
