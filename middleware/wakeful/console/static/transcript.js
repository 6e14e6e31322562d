// Keeps the transcript scrolled to its end, unless the user is reading, selecting or dragging.
const END_MARGIN_PIXELS = 40;
const transcript = document.querySelector("[data-follow]");
const unreadButton = document.querySelector("#unread button");
let isPointerDown = false;

const isAtEnd = () => transcript.scrollHeight - transcript.scrollTop - transcript.clientHeight < END_MARGIN_PIXELS;
const scrollToEnd = () => (transcript.scrollTop = transcript.scrollHeight);
const countTurns = () => transcript.querySelectorAll(".transcript > li").length;

export function followTranscript(update) {
  if (!transcript) return update();
  const selection = getSelection();
  const isSelecting = !selection.isCollapsed && transcript.contains(selection.anchorNode);
  const shouldFollow = isAtEnd() && !isPointerDown && !isSelecting;
  const turnCount = countTurns();
  update();
  if (shouldFollow) scrollToEnd();
  else if (countTurns() > turnCount && !isAtEnd()) unreadButton.hidden = false;
}

if (transcript) {
  transcript.addEventListener("pointerdown", () => (isPointerDown = true));
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (isPointerDown = false));
  transcript.addEventListener("scroll", () => isAtEnd() && (unreadButton.hidden = true));
  unreadButton.addEventListener("click", scrollToEnd);
  // An on-screen keyboard or a banner shrinks the transcript, which would hide its last turn.
  let previousHeight = Infinity;
  new ResizeObserver(() => {
    if (transcript.scrollHeight - transcript.scrollTop - previousHeight < END_MARGIN_PIXELS) scrollToEnd();
    previousHeight = transcript.clientHeight;
  }).observe(transcript);
}
