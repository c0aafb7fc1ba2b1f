// A second press while the first is under way would open a second attempt.
for (const form of document.querySelectorAll("form[data-once]")) {
  const button = form.querySelector("[data-busy]");
  if (!button) continue;
  const label = button.textContent;
  const setBusy = (busy) => {
    button.disabled = busy;
    button.textContent = busy ? button.dataset.busy : label;
  };
  form.addEventListener("submit", () => setBusy(true));
  // The back button may bring the page back exactly as it was left.
  addEventListener("pageshow", (event) => event.persisted && setBusy(false));
}
