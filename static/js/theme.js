// A classic script in the head, so that the chosen theme is set before the first paint.
(() => {
  const root = document.documentElement;
  const chosen = localStorage.getItem("theme");
  // The admin site keeps its choice under the same name, and may store "auto".
  if (chosen === "light" || chosen === "dark") root.dataset.theme = chosen;

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-switch-theme]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  });
})();
