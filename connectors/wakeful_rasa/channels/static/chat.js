// The chat is stored for this tab only: the device may be shared with someone the seeker fears.
const STORAGE_KEY = "wakeful-chat";
const PART_CHARS = 10000;
const MAX_KEEPALIVE_CHARS = 15000;
const RETRY_SECONDS = 2;
const wording = document.body.dataset;
const [log, status, endButton, hideButton, exitButton, form] = ["#log", "#status", "#end", "#hide", "#exit", "form"]
  .map((selector) => document.querySelector(selector));
const isInWidget = parent !== window && location.hash === "#widget";

const createChat = () => ({ token: null, after: 0, turns: [], draft: "" });
const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
const generateId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
// The frame-ancestors policy limits the parent to the sites that the helpline has listed.
const postToHost = (type, data) => isInWidget && parent.postMessage({ wakeful: type, ...data }, "*");

let field = form.querySelector("textarea");
let chat = createChat();
// Ended chats that the server has not yet been told of. Their unsent messages are in memory only.
let pendingEnds = [];
let isVisible = false;
let isSending = false;
let isEnding = false;
let pollController = null;
let otherTabs = null;
let lastEscapeAt = -Infinity;
const sendingLabels = new WeakMap();

function saveState() {
  if (!isVisible) return;
  endButton.hidden = !chat.turns.length;
  const ends = pendingEnds.filter(({ token }) => token).map(({ token, after }) => ({ token, after }));
  const state = JSON.stringify({ ...chat, pendingEnds: ends, savedAt: Date.now() });
  try {
    sessionStorage.setItem(STORAGE_KEY, state);
  } catch {
    // A private window denies storage to a third-party frame, so the host page stores the state.
    postToHost("store", { state });
  }
  postToHost("active", { isActive: chat.turns.length > 0 });
}

function restoreState(expiredAt, hostState = null) {
  let state = hostState;
  try {
    state = sessionStorage.getItem(STORAGE_KEY);
  } catch {
    // See saveState.
  }
  const { pendingEnds: ends = [], savedAt = 0, ...stored } = JSON.parse(state) ?? {};
  pendingEnds.push(...ends.filter(({ token }) => !pendingEnds.some((end) => end.token === token)));
  chat = { ...createChat(), ...stored };
  isVisible = true;
  otherTabs?.close();
  otherTabs = new BroadcastChannel(STORAGE_KEY);
  otherTabs.onmessage = ({ data: token }) => token === chat.token && eraseChat();
  // A later savedAt means that the chat continued on another of the helpline's sites.
  if (expiredAt && savedAt <= expiredAt) endChat();
  renderChat();
  saveState();
  pollReplies();
  sendUnsent();
  sendPendingEnds();
}

// The back/forward cache keeps this document, so it must hold neither text nor a stale state.
function suspendPage() {
  isVisible = false;
  chat = createChat();
  pollController?.abort("restart");
  otherTabs?.close();
  renderChat();
}

function appendElement(container, tag, text) {
  return container.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

function scrollToLatest() {
  log.scrollTop = log.scrollHeight;
}

function renderTurn(turn) {
  for (const button of log.querySelectorAll("button")) button.remove();
  const box = Object.assign(document.createElement("div"), { className: `turn ${turn.role}` });
  appendElement(box, "small", wording[turn.role]);
  appendElement(box, "p", turn.text).dir = "auto";
  if (turn.unsent) sendingLabels.set(turn, appendElement(box, "small", wording.sending));
  for (const title of turn.buttons ?? []) appendElement(box, "button", title).onclick = () => submitText(title);
  log.append(box);
  scrollToLatest();
}

function renderChat() {
  log.replaceChildren();
  chat.turns.forEach(renderTurn);
  // Replacing the element is the only way to clear its undo history.
  const newField = field.cloneNode();
  newField.value = chat.draft;
  field.replaceWith(newField);
  field = newField;
}

async function sendRequest(method, path, token, { body, timeoutSeconds = 15, controller = new AbortController() } = {}) {
  // A request can hang indefinitely when a phone changes network.
  const timer = setTimeout(() => controller.abort(), timeoutSeconds * 1000);
  try {
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const json = JSON.stringify(body);
    const keepalive = method === "DELETE" && json.length < MAX_KEEPALIVE_CHARS;
    const response = await fetch(path, { method, headers, body: json, keepalive, signal: controller.signal });
    if (response.status === 401 && chat.token === token) handleRevokedToken();
    if (!response.ok) throw Object.assign(new Error(`HTTP ${response.status}`), { status: response.status });
    return await response.json();
  } finally {
    clearTimeout(timer);
  }
}

// The chat was ended in another tab or erased by the helpline. Unsent text starts a new chat.
function handleRevokedToken() {
  const unsent = chat.turns.filter((turn) => turn.unsent);
  eraseChat({ turns: unsent, draft: unsent.length ? chat.draft : "" });
}

async function sendUnsent() {
  if (isSending) return;
  isSending = true;
  for (let turn; (turn = chat.turns.find(({ unsent }) => unsent)); ) {
    const current = chat;
    try {
      current.token ??= (await sendRequest("POST", "session")).token;
      if (current !== chat) continue;
      saveState();
      pollReplies();
      await sendRequest("POST", "messages", current.token, { body: { id: turn.id, text: turn.text } });
      turn.unsent = false;
      sendingLabels.get(turn).remove();
      if (current === chat) status.textContent = "";
      saveState();
    } catch {
      if (current !== chat) continue;
      status.textContent = wording.offline;
      await sleep(RETRY_SECONDS);
    }
  }
  isSending = false;
}

async function pollReplies() {
  if (pollController) return;
  for (let waitSeconds = 0; chat.token; ) {
    const current = chat;
    pollController = new AbortController();
    try {
      const path = `messages?after=${chat.after}&wait=${waitSeconds}`;
      const options = { timeoutSeconds: waitSeconds + 15, controller: pollController };
      const { messages } = await sendRequest("GET", path, chat.token, options);
      if (current !== chat) continue;
      for (const { number, ...turn } of messages) {
        chat.after = number;
        chat.turns.push(turn);
        renderTurn(turn);
        postToHost("reply");
      }
      if (!isSending) status.textContent = "";
      saveState();
      waitSeconds = 25;
    } catch {
      waitSeconds = 0;
      if (pollController.signal.reason === "restart" || current !== chat) continue;
      status.textContent = wording.offline;
      await sleep(RETRY_SECONDS);
    }
  }
  pollController = null;
}

async function sendEnd(end) {
  end.token ??= (await sendRequest("POST", "session")).token;
  await sendRequest("DELETE", `session?after=${end.after}`, end.token, { body: { messages: end.messages ?? [] } });
}

async function sendPendingEnds() {
  if (isEnding) return;
  isEnding = true;
  while (pendingEnds.length) {
    const [end] = pendingEnds;
    try {
      await sendEnd(end);
    } catch (error) {
      if (![401, 413, 422].includes(error.status)) {
        await sleep(RETRY_SECONDS);
        continue;
      }
      if (error.status !== 401 && end.messages?.length) {
        // Too much for one request: send the first message alone, then retry the rest.
        await sendRequest("POST", "messages", end.token, { body: end.messages.shift() }).catch(() => {});
        continue;
      }
    }
    pendingEnds.shift();
    saveState();
  }
  isEnding = false;
}

function submitText(text) {
  const characters = [...text];
  for (let start = 0; start < characters.length; start += PART_CHARS) {
    const part = characters.slice(start, start + PART_CHARS).join("");
    // The server rejects blank text, and counts these control characters as blank.
    if (/^[\s\x1c-\x1f\x85]*$/.test(part)) continue;
    const turn = { id: generateId(), role: "seeker", text: part, unsent: true };
    chat.turns.push(turn);
    renderTurn(turn);
  }
  if (status.textContent === wording.ended) status.textContent = "";
  saveState();
  field.focus();
  sendUnsent();
}

function eraseChat(retained = {}) {
  chat = { ...createChat(), ...retained };
  pollController?.abort("restart");
  renderChat();
  saveState();
  endButton.textContent = wording.end;
  status.textContent = wording.ended;
}

function endChat() {
  const { token, after, turns } = chat;
  const messages = turns.filter(({ unsent }) => unsent).map(({ id, text }) => ({ id, text }));
  if (token || messages.length) pendingEnds.push({ token, after, messages });
  if (token) otherTabs.postMessage(token);
  eraseChat();
  sendPendingEnds();
}

// The end is sent with keepalive, so it outlives the page. replace() leaves no history entry.
function exitChat() {
  endChat();
  if (isInWidget) postToHost("exit", { url: wording.exitUrl });
  else location.replace(wording.exitUrl);
}

form.onsubmit = (event) => {
  event.preventDefault();
  const text = field.value.trim();
  chat.draft = field.value = "";
  submitText(text);
};
form.oninput = () => {
  chat.draft = field.value;
  saveState();
};
form.onkeydown = (event) => {
  // During IME composition, Enter selects a character. Safari signals that only by keyCode 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  form.onsubmit(event);
};

endButton.onblur = () => (endButton.textContent = wording.end);
endButton.onclick = () => {
  if (endButton.textContent !== wording.confirmEnd) return void (endButton.textContent = wording.confirmEnd);
  endChat();
  field.focus();
};
exitButton.onclick = exitChat;
hideButton.hidden = !isInWidget;
hideButton.onclick = () => postToHost("hide");

addEventListener("keydown", (event) => {
  if (!isEscapeKey(event)) return;
  if (event.timeStamp - lastEscapeAt < EXIT_KEY_INTERVAL_MS) return exitChat();
  lastEscapeAt = event.timeStamp;
  postToHost("escape");
});
addEventListener("message", ({ source, data }) => {
  if (!isInWidget || source !== parent) return;
  if (data?.wakeful === "restore") restoreState(data.expiredAt, data.state);
  if (data?.wakeful === "exit") exitChat();
  if (data?.wakeful === "shown") {
    scrollToLatest();
    field.focus();
  }
});
addEventListener("pagehide", suspendPage);
addEventListener("online", () => pollController?.abort("restart"));
document.addEventListener("visibilitychange", () => document.hidden || pollController?.abort("restart"));
// The log shrinks when a phone's keyboard opens.
new ResizeObserver(scrollToLatest).observe(log);

if (isInWidget) {
  addEventListener("pageshow", () => postToHost("ready"));
} else if (parent === window) {
  watchVisit("wakeful-chat-absence", restoreState);
} else {
  // A frame gets no pageswap event when its parent navigates.
  addEventListener("pageshow", () => restoreState(0));
}
