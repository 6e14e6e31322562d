// Inserts a saved reply at the cursor, for the counselor to edit and send.
addEventListener("click", ({ target }) => {
  if (!target.matches("[data-saved-reply]")) return;
  const field = target.form.elements.text;
  field.setRangeText(target.dataset.savedReply, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
  target.closest("details").open = false;
  field.focus();
});
