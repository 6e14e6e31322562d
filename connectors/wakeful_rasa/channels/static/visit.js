// Shared by chat.js and widget.js, to both of which the server prepends it.
const MAX_ABSENCE_MS = 15 * 60 * 1000;
const MAX_NAVIGATION_MS = 10 * 1000;
const EXIT_KEY_INTERVAL_MS = 1000;

// Calls onShow(expiredAt) now and after each restore from the back/forward cache. expiredAt is when
// the tab was closed, or left for over MAX_ABSENCE_MS; otherwise 0. A browser restores session
// storage with a reopened tab, so only the missing pageswap event tells a close from a navigation.
function watchVisit(storageKey, onShow) {
  let timeoutMs;
  function handleShow() {
    timeoutMs = "onpageswap" in window ? 0 : MAX_NAVIGATION_MS;
    let expiredAt = 0;
    try {
      const absence = JSON.parse(sessionStorage.getItem(storageKey));
      if (absence && Date.now() >= absence.leftAt + absence.timeoutMs) expiredAt = absence.leftAt;
      sessionStorage.removeItem(storageKey);
    } catch {
      // Without storage there is no chat to restore.
    }
    onShow(expiredAt);
  }
  addEventListener("pageswap", () => (timeoutMs = MAX_ABSENCE_MS));
  addEventListener("pagehide", () => sessionStorage.setItem(storageKey, JSON.stringify({ leftAt: Date.now(), timeoutMs })));
  addEventListener("pageshow", (event) => event.persisted && handleShow());
  handleShow();
}

const isEscapeKey = (event) => event.key === "Escape" && !event.isComposing && !event.repeat;
