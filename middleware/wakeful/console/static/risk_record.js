// Collapses an editor after a save, unless more text was typed while the request was in flight.
document.getElementById("risk-record").addEventListener("submitted", ({ target: form }) => {
  if (form.elements.text?.value) return;
  const editor = form.closest("details");
  editor.open = false;
  editor.querySelector("summary").focus();
});
