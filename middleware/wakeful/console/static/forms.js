// Submits [data-in-place] forms with fetch, so that a failure costs neither the page nor the text.
import { restoreDrafts, saveDraft } from "./fields.js";
import { showToast } from "./guard.js";
import { refresh } from "./live.js";

const TIMEOUT_MS = 15000;

function renewRequestId(form) {
  const field = form?.querySelector("[name=request_id]");
  if (field) field.value = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Unfreezes the form's versions, once the user has been told what changed or the action succeeded.
function adoptLatestVersions(form) {
  for (const field of form.querySelectorAll("[data-latest]")) field.value = field.dataset.latest;
  form.removeAttribute("data-outdated");
}

function showError(form, message) {
  // A form that is only a button has no room for a message, and may be about to disappear.
  if (!form.isConnected || !form.querySelector("textarea, [data-error]")) return showToast(message);
  const error = Object.assign(document.createElement("p"), { className: "form-error", role: "alert", textContent: message });
  (form.querySelector("[data-error]") ?? form).append(error);
  error.scrollIntoView({ block: "nearest" });
}

// Text typed while the request was in flight is kept.
function resetForm(form, sentValues) {
  const textareas = [...form.querySelectorAll("textarea")];
  const remainders = textareas.map((field) => {
    const sentValue = sentValues.get(field);
    return field.value.startsWith(sentValue) ? field.value.slice(sentValue.length) : field.value;
  });
  form.reset();
  textareas.forEach((field, index) => {
    if (remainders[index]) field.value = remainders[index];
    saveDraft(field);
  });
}

async function submitForm(form, submitter) {
  const sentValues = new Map([...form.querySelectorAll("textarea")].map((field) => [field, field.value]));
  const response = await fetch(submitter?.getAttribute("formaction") ?? form.getAttribute("action"), {
    method: "POST",
    body: new URLSearchParams(new FormData(form, submitter)),
    headers: { "X-In-Place": "1" },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.status === 409) await refresh().then(() => adoptLatestVersions(form));
    return showError(form, page.getElementById("error-message")?.textContent ?? `That was not recorded (HTTP ${response.status}). Try again.`);
  }
  resetForm(form, sentValues);
  adoptLatestVersions(form);
  renewRequestId(form);
  form.dispatchEvent(new Event("submitted", { bubbles: true }));
  const nextPath = response.headers.get("X-Location");
  if (nextPath && nextPath !== location.pathname) location.assign(nextPath);
  else refresh();
}

addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.matches("#sign-out")) sessionStorage.clear();
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  form.querySelector(".form-error")?.remove();
  await submitForm(form, event.submitter).catch(() => showError(form, "That was not recorded, or its answer was lost. Try again."));
  form.ariaBusy = null;
});

addEventListener("input", ({ target }) => {
  renewRequestId(target.form);
  saveDraft(target);
});

addEventListener("keydown", (event) => {
  // Safari ends a composition before its Enter keydown, which then has only keyCode 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  if (!event.target.matches("[data-enter-submits]")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

restoreDrafts();
