// Ignores a press on a control that has just appeared, moved or changed its target, because the
// user aimed at what was there before.
const GUARD_MS = 800;
const MIN_MOVE_PIXELS = 8;
const TOAST_MS = 6000;
const CONTROLS = "[data-live] :is(a, button, summary, label:has([type=checkbox], [type=radio]))";
const guards = new WeakMap();
let toastTimer;

function describeControls() {
  const visible = [...document.querySelectorAll(CONTROLS)].filter((control) => control.checkVisibility());
  return new Map(visible.map((control) => {
    const { left, top } = control.getBoundingClientRect();
    const hiddenFields = control.form?.querySelectorAll("[type=hidden]:not([data-static])") ?? [];
    const target = control.matches("button") ? [...hiddenFields].map((field) => field.value).join() : control.href;
    return [control, { left, top, target }];
  }));
}

export function guardChangedControls(update) {
  const before = describeControls();
  update();
  for (const [control, { left, top, target }] of describeControls()) {
    const previous = before.get(control);
    const isRetargeted = Boolean(previous) && previous.target !== target;
    if (previous && !isRetargeted && Math.hypot(left - previous.left, top - previous.top) < MIN_MOVE_PIXELS) continue;
    const pending = guards.get(control);
    clearTimeout(pending?.timer);
    control.ariaDisabled = "true";
    const timer = setTimeout(() => {
      guards.delete(control);
      control.ariaDisabled = null;
    }, GUARD_MS);
    guards.set(control, { timer, blocksKeyboard: isRetargeted || pending?.blocksKeyboard });
  }
}

export function showToast(text) {
  const toast = document.getElementById("toast");
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
}

addEventListener("click", (event) => {
  const control = event.target.closest(CONTROLS);
  const guard = guards.get(control);
  // `detail` is the click count, and 0 for the keyboard, which a move does not misdirect.
  const isDoubleClick = event.detail > 1 && control?.matches("button");
  if (!isDoubleClick && !(guard && (event.detail || guard.blocksKeyboard))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!isDoubleClick) showToast("That had just changed. Check it, then press again.");
}, { capture: true });
