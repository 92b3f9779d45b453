// The page reads well without this. It adds the theme switch, the search, and addresses for folded parts.
"use strict";

/** @param {HTMLElement} button */
function switchThemes(button) {
  const root = document.documentElement;
  button.hidden = false;
  button.addEventListener("click", () => {
    const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? usual) === "dark" ? "light" : "dark";
  });
}

/** @param {HTMLFormElement} form */
function searchTools(form) {
  const search = /** @type {HTMLInputElement} */ (form.querySelector("[type=search]"));
  const flawed = /** @type {HTMLInputElement} */ (form.querySelector("[type=checkbox]"));
  const order = /** @type {HTMLSelectElement} */ (form.querySelector("select"));
  const count = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
  const rows = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".tool"))];
  const texts = rows.map((row) =>
    [...row.querySelectorAll(".searched")].map((part) => part.textContent).join(" ").toLowerCase(),
  );
  /** @type {Record<string, (a: HTMLElement, b: HTMLElement) => number>} */
  const orders = {
    worst: () => 0,
    declared: (a, b) => Number(a.dataset.position) - Number(b.dataset.position),
    name: (a, b) => (a.querySelector("code")?.textContent ?? "").localeCompare(b.querySelector("code")?.textContent ?? ""),
  };

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => {
      const isFound = words.every((word) => texts[index].includes(word));
      row.hidden = !isFound || (flawed.checked && !("flawed" in row.dataset));
    });
    const shown = rows.filter((row) => !row.hidden).length;
    count.textContent = shown < rows.length ? `${shown} shown` : "";
  }

  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", filter);
  form.addEventListener("clear", () => {
    search.value = "";
    flawed.checked = false;
    filter();
  });
  order.addEventListener("change", () => rows[0].parentElement?.append(...[...rows].sort(orders[order.value])));
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape") {
      form.dispatchEvent(new Event("clear"));
    }
  });
}

/** @param {string} hash */
function unfold(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target instanceof HTMLDetailsElement) {
    if (target.closest("[hidden]")) document.forms[0].dispatchEvent(new Event("clear"));
    target.parentElement?.closest("details")?.setAttribute("open", "");
    target.open = true;
    target.querySelector("summary")?.focus();
    target.scrollIntoView();
  }
}

/**
 * The address names what was opened last, or what is still open around it.
 * @param {Element} summary
 */
function follow(summary) {
  const open = summary.closest("details[id][open]");
  history.replaceState(null, "", open ? `#${open.id}` : location.href.split("#")[0]);
}

document.querySelectorAll("button").forEach(switchThemes);
document.querySelectorAll("form").forEach(searchTools);
addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target.closest("a[href^='#'], summary") : null;
  if (target instanceof HTMLAnchorElement) unfold(target.hash);
  else if (target) setTimeout(follow, 0, target);
});
addEventListener("hashchange", () => unfold(location.hash));
unfold(location.hash);
