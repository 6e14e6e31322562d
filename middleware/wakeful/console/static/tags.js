// Choosing tags by keyboard.
const form = document.getElementById("tags");
const search = document.getElementById("find");

function linkCheckboxes({ target }) {
  const [tag, primary] = target.closest("li")?.querySelectorAll("input") ?? [];
  if (target === primary && primary.checked) tag.checked = true;
  if (target === tag && !tag.checked) primary.checked = false;
}

function filterTags() {
  const query = search.value.trim().toLowerCase();
  for (const row of form.querySelectorAll("[data-tag]")) row.toggleAttribute("data-filtered", !row.dataset.tag.includes(query));
}

function handleKey(event) {
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "/" && !(event.target === search && search.value)) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Enter" && event.repeat) {
    event.preventDefault();
  } else if (event.key === "Enter" && event.target === search && search.value) {
    event.preventDefault();
    // Shift marks the tag primary. Without a match the query stays, so Enter cannot confirm.
    const checkbox = form.querySelectorAll("[data-tag]:not([data-filtered]) input")[event.shiftKey ? 1 : 0];
    if (!checkbox) return;
    checkbox.click();
    search.value = "";
    filterTags();
  }
}

if (form) {
  form.addEventListener("change", linkCheckboxes);
  search.addEventListener("input", filterTags);
  addEventListener("keydown", handleKey);
}
