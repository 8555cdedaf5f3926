// The header: a tab for each environment, and the form that picks a problem.

import { field, fill, h, select } from "./dom.js";

const LABELS = { difficulty: "Tier", category: "Category", task_id: "Task" };
const form = document.getElementById("picker");
const seed = document.getElementById("seed");
const nav = document.getElementById("environments");

/** `pick(name, options)` is called with the player's choice. */
export function createPicker(menus, pick) {
  let shown = menus[0];
  const tabs = menus.map(({ name }) => h("a", { href: `#env=${name}` }, name));
  const chosen = () => Object.fromEntries(new FormData(form));
  fill(nav, tabs);
  form.onsubmit = (event) => {
    event.preventDefault();
    pick(shown.name, { ...chosen(), seed: seed.value.trim() });
  };
  document.getElementById("random").onclick = () => pick(shown.name, { ...chosen(), seed: "" });

  function switchTo(menu) {
    shown = menu;
    tabs.forEach((tab, at) => tab.setAttribute("aria-current", menus[at] === menu && "page"));
    const fields = Object.entries(menu.choices).map(([name, values]) =>
      field(LABELS[name], select(values, { name })),
    );
    fill(document.getElementById("choices"), fields);
  }
  switchTo(shown);

  return {
    show(menu, options) {
      if (menu !== shown) switchTo(menu);
      seed.value = options.seed;
      for (const name in menu.choices) form.elements[name].value = options[name] ?? "";
    },
  };
}

/** What a link or the form leaves open, filled in. */
export function completed(menu, options) {
  const firsts = Object.entries(menu.choices).map(([name, values]) => [name, values[0]]);
  const all = { seed: "", ...Object.fromEntries(firsts), ...menu.pinned, ...options };
  all.seed ||= String(Math.floor(Math.random() * 1e6));
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value));
}
