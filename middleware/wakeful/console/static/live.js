// Keeps each [data-live] region current by polling its URL, or the page's own. An event stream
// would hold one of the six connections that a browser allows all its tabs.
import { canAlertUser } from "./alarm.js";
import { deletePageDrafts } from "./fields.js";
import { guardChangedControls } from "./guard.js";
import { patchChildren } from "./patch.js";
import { setServerTime, showTimes } from "./times.js";
import { followTranscript } from "./transcript.js";

const TIMEOUT_MS = 6000;
const regions = [...document.querySelectorAll("[data-live]")].map((element) => ({
  element,
  version: element.dataset.version ?? "",
  respondedAt: performance.now(),
}));
let isSignedOut = false;

export const isConnected = () => regions.every((region) => performance.now() - region.respondedAt < TIMEOUT_MS);

export function refresh() {
  return Promise.all(regions.map((region) => {
    // A failure needs no handling here: `respondedAt` grows old.
    region.pendingPoll ??= poll(region).catch(() => {}).finally(() => (region.pendingPoll = null));
    return region.pendingPoll;
  }));
}

async function poll(region) {
  const url = new URL(region.element.dataset.live, location.href);
  url.searchParams.set("seen", region.version);
  const headers = { "X-In-Place": "1", "X-Can-Alert": canAlertUser() };
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(2 * TIMEOUT_MS) });
  if (response.status === 401) return clearPage();
  if ([403, 404].includes(response.status)) {
    document.querySelector("main").replaceChildren();
    location.reload();
    return deletePageDrafts();
  }
  if (!response.ok) return;
  // The user has signed in again in another tab, so this page's CSRF token is stale.
  if (isSignedOut) return location.reload();
  if (response.headers.has("X-Location")) return location.replace(response.headers.get("X-Location"));
  const html = await response.text();
  region.respondedAt = performance.now();
  region.version = response.headers.get("X-Version") ?? "";
  if (region.version) setServerTime(response.headers.get("X-Now"));
  if (response.status === 200) applyUpdate(region.element, html);
}

function applyUpdate(element, html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const next = page.querySelector("main") ?? page.body;
  showTimes(next);
  guardChangedControls(() => followTranscript(() => patchChildren(element, next)));
}

function clearPage() {
  isSignedOut = true;
  for (const element of document.querySelectorAll("main, [data-live]")) element.replaceChildren();
  document.getElementById("signed-out").hidden = false;
}
