// The page shows local times, so the date filters use the browser's UTC offset on the chosen date.
const offsetField = document.getElementById("utc-offset");

offsetField.form.addEventListener("submit", () => {
  const day = offsetField.form.elements.from.value || offsetField.form.elements.to.value;
  offsetField.value = -(day ? new Date(`${day}T00:00`) : new Date()).getTimezoneOffset();
});
