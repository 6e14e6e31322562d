// The state of form fields: whether they are edited, and drafts that survive navigation.
const DRAFT_FIELDS = "form[data-in-place] textarea";

export function isEdited(field) {
  if (field.matches("select")) {
    return field.selectedIndex !== Math.max(field.length ? 0 : -1, [...field.options].findIndex((option) => option.defaultSelected));
  }
  if (field.matches("[type=checkbox], [type=radio]")) return field.checked !== field.defaultChecked;
  return field.matches("textarea, input:not([type=hidden])") && field.value !== field.defaultValue;
}

// sessionStorage is private to the tab.
const getDraftKey = (field) => JSON.stringify([location.pathname, document.body.dataset.user, field.form.getAttribute("action"), field.name]);

export function saveDraft(field) {
  if (!field.matches(DRAFT_FIELDS)) return;
  if (isEdited(field)) sessionStorage.setItem(getDraftKey(field), field.value);
  else sessionStorage.removeItem(getDraftKey(field));
}

export function restoreDrafts() {
  for (const field of document.querySelectorAll(DRAFT_FIELDS)) {
    const draft = sessionStorage.getItem(getDraftKey(field));
    if (draft === null) continue;
    field.value = draft;
    field.closest("details")?.toggleAttribute("open", true);
  }
}

export function deletePageDrafts() {
  const prefix = JSON.stringify([location.pathname]).slice(0, -1);
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(prefix)) sessionStorage.removeItem(key);
}
