// Builds elements. A string always becomes text, never markup.

/** `tag` may carry classes, as in "p.note". Children that are false, null or "" are left out. */
export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("aria-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(2)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

export const spaced = (name) => name.replaceAll("_", " ");

export const field = (label, control) => h("label", {}, label, control);

export function select(values, properties = {}, label = spaced) {
  const options = values.map((value) => h("option", { value }, label(value) || "any"));
  return h("select", properties, options);
}

/** A select that starts empty, so that a slip of the keys claims nothing. */
export function choice(values, label = spaced) {
  return select(["", ...values], { required: true }, (value) => label(value) || "choose…");
}

export const textInput = (properties = {}) =>
  h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false, ...properties });

/** A button that takes a step, and so is of no use once the episode is over. */
export const move = (label, onclick) => h("button.move", { type: "button", onclick }, label);

/** The move that Ctrl+Enter makes. */
export function mainMove(label, onclick) {
  const properties = { type: "button", onclick, "aria-keyshortcuts": "Control+Enter" };
  const keys = h("kbd", { "aria-hidden": true }, "Ctrl ↵");
  return h("button.move.primary", properties, label, keys);
}

export function card(title, aside, ...body) {
  const heading = h("div.heading", {}, h("h2", {}, title), aside);
  return h("section.card", { "aria-label": title }, heading, ...body);
}
