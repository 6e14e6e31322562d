// Adds a chat button to the helpline's page, and the chat in a frame.
const STORAGE_KEY = "wakeful-framed-chat";
const RELOAD_INTERVAL_MS = 10000;
const FIXED_STYLE = "position:fixed;z-index:2147483647;box-shadow:0 2px 14px #0006;border:0;";
const script = document.currentScript;
const label = script.dataset.label ?? "Chat with us";
const unavailableLabel = script.dataset.unavailable ?? "The chat is not available. Trying again…";
const smallScreen = matchMedia("(max-width: 520px), (max-height: 520px)");
const chatUrl = new URL("chat#widget", script.src);

const button = Object.assign(document.createElement("button"), { type: "button" });
button.style.cssText = `${FIXED_STYLE}right:16px;bottom:16px;min-height:48px;max-width:calc(100vw - 32px);padding:0 22px;` +
  "border-radius:24px;background:#17495c;color:#fff;font:600 16px system-ui,sans-serif;cursor:pointer";
let frame = createFrame();
let isOpen = false;
let isReady = false;
let isActive = false;
let hasFailed = false;
let unreadCount = 0;
let expiredAt = 0;
let lastEscapeAt = -Infinity;

function createFrame() {
  return Object.assign(document.createElement("iframe"), { title: label, src: chatUrl, referrerPolicy: "no-referrer" });
}

function render() {
  // On iOS the keyboard shrinks only the visual viewport.
  const { offsetTop, height } = visualViewport;
  const geometry = smallScreen.matches
    ? `left:0;top:${offsetTop}px;width:100%;height:${height}px;`
    : "right:16px;bottom:16px;width:400px;height:min(600px,100vh - 32px);border-radius:12px;";
  // A frame that failed to load holds the browser's error page, which has no button to close it.
  const isShown = isOpen && isReady;
  frame.style.cssText = `${FIXED_STYLE}${geometry}background:#fff;display:${isShown ? "block" : "none"}`;
  button.style.display = isShown ? "none" : "block";
  if (isOpen && hasFailed) button.textContent = unavailableLabel;
  else button.textContent = unreadCount ? `${label} (${unreadCount})` : label;
}

function postToFrame(type, data) {
  frame.contentWindow.postMessage({ wakeful: type, ...data }, chatUrl.origin);
}

function setOpen(value) {
  [isOpen, unreadCount] = [value, 0];
  render();
  if (!isOpen) return button.focus();
  if (!isReady) return;
  frame.focus();
  postToFrame("shown");
}

function readStoredState() {
  try {
    return sessionStorage.getItem(STORAGE_KEY);
  } catch {
    return null;
  }
}

function mountFrame() {
  frame.onload = () => setTimeout(handleLoad, 1000);
  render();
  document.body.append(frame);
}

// The load event also fires for an error page, which never posts "ready".
function handleLoad() {
  if (isReady) return;
  hasFailed = true;
  render();
  setTimeout(reloadFrame, RELOAD_INTERVAL_MS, frame);
}

function reloadFrame(failedFrame) {
  if (isReady || failedFrame !== frame) return;
  frame.remove();
  frame = createFrame();
  mountFrame();
}

const handlers = {
  ready() {
    [isReady, hasFailed] = [true, false];
    postToFrame("restore", { expiredAt, state: readStoredState() });
    if (isOpen) setOpen(true);
  },
  store: ({ state }) => sessionStorage.setItem(STORAGE_KEY, state),
  active: (data) => (isActive = data.isActive),
  reply: () => (unreadCount += isOpen ? 0 : 1),
  hide: () => setOpen(false),
  escape() {
    lastEscapeAt = performance.now();
    setOpen(false);
  },
  exit: ({ url }) => location.replace(url),
};

addEventListener("message", ({ source, origin, data }) => {
  if (source !== frame.contentWindow || origin !== chatUrl.origin) return;
  handlers[data.wakeful]?.(data);
  render();
});
addEventListener("keydown", (event) => {
  if (!isEscapeKey(event) || !isReady) return;
  if (performance.now() - lastEscapeAt < EXIT_KEY_INTERVAL_MS) postToFrame("exit");
  else if (isActive || isOpen) lastEscapeAt = performance.now();
});
button.onclick = () => {
  if (hasFailed) reloadFrame(frame);
  setOpen(true);
};
smallScreen.addEventListener("change", render);
for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, render);

watchVisit("wakeful-widget-absence", (time) => {
  expiredAt = time;
  // After a restore from the back/forward cache, the frame's "ready" may precede this call.
  if (isReady && time) handlers.ready();
});
const mountWidget = () => {
  document.body.append(button);
  mountFrame();
};
if (document.body) mountWidget();
else addEventListener("DOMContentLoaded", mountWidget);
