// Runs the page: starts episodes, and passes the player's moves to the server one at a time.

import { answerCard } from "./answer.js";
import { episodeAt, request } from "./api.js";
import { fill, h, spaced } from "./dom.js";
import { edit } from "./edit.js";
import { linkTo, readLink, share } from "./link.js";
import { mlops } from "./mlops.js";
import { completed, createPicker } from "./picker.js";
import { repair } from "./repair.js";
import { review } from "./review.js";

/**
 * A board is made from (first observation, { rules, play, episode }). It has a `title`, `tags`
 * and a `description`; the elements `work` and `side`; `submit()`; and it may have `lock()` for
 * the episode's end and `showAnswer(answer)`.
 */
const BOARDS = { repair, edit, review, mlops };

const element = (id) => document.getElementById(id);
const main = document.querySelector("main");
let server, picker, game;
let waiting = 0;
let queue = Promise.resolve();

function enqueue(job) {
  waiting += 1;
  main.setAttribute("aria-busy", true);
  queue = queue
    .then(() => fill(element("notice")))
    .then(job)
    .catch((error) => fill(element("notice"), h("p", {}, error.message)))
    .then(() => main.setAttribute("aria-busy", --waiting > 0));
}

/** A move made while another is under way is dropped, so that a double click costs one step. */
function play(action, show) {
  if (waiting || game.over) return;
  enqueue(async () => {
    const seen = await game.episode.step(action);
    if (seen.done) end();
    await show(seen);
  });
}

function end() {
  game.over = true;
  game.board.lock?.();
  // `disabled` would drop the keyboard's focus.
  for (const button of main.querySelectorAll(".move")) button.setAttribute("aria-disabled", true);
  element("reveal").textContent = "Show answer";
}

async function reveal() {
  if (!server.reveal) throw new Error("Answers are off. Start the server with --reveal.");
  if (!game.answer) {
    const answer = await game.episode.reveal();
    end();
    game.answer = answerCard(answer);
    game.board.showAnswer?.(answer);
    element("board").querySelector(".work").prepend(game.answer);
  }
  game.answer.focus();
}

async function start(name, given, remember) {
  const menu = server.environments.find((each) => each.name === name);
  if (!menu) {
    const names = server.environments.map((each) => each.name).join(", ");
    throw new Error(`This server has no environment ${name}; choose from ${names}.`);
  }
  const options = completed(menu, given);
  picker.show(menu, options);
  const episode = episodeAt(menu.prefix);
  const first = await episode.reset(options);
  const board = await BOARDS[name](first, { rules: menu.rules, play, episode });
  game = { episode, board, link: linkTo(name, options), over: false };
  remember(new URL(game.link).hash);

  document.title = `${board.title} · BugLab`;
  const tags = board.tags.filter(Boolean).map((tag) => h("span.tag", {}, spaced(tag)));
  fill(
    element("brief"),
    h("div.row", {}, h("h1", {}, board.title), tags),
    h("p", {}, board.description),
  );
  fill(element("board"), h("div.work", {}, board.work), h("div.side", {}, board.side));
  element("problem").hidden = false;
  element("link").hidden = true;
  element("share").textContent = "Share";
  element("reveal").textContent = "Give up";
}

function followLink() {
  const { env = server.environments[0].name, options } = readLink();
  enqueue(() => start(env, options, (hash) => history.replaceState(null, "", hash)));
}

function pick(name, options) {
  const remember = (hash) => hash === location.hash || history.pushState(null, "", hash);
  enqueue(() => start(name, options, remember));
}

element("reveal").onclick = () => waiting || enqueue(reveal);
element("share").onclick = async () => {
  if (await share(game.link, element("link"))) element("share").textContent = "Copied";
};
element("notice").onclick = () => getSelection().isCollapsed && fill(element("notice"));
addEventListener("keydown", (event) => {
  if (event.key === "Escape") fill(element("notice"));
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && game) {
    event.preventDefault();
    if (!event.repeat) game.board.submit();
  }
});

enqueue(async () => {
  server = await request("playground/menus");
  picker = createPicker(server.environments, pick);
  element("reveal").setAttribute("aria-disabled", !server.reveal);
  addEventListener("hashchange", followLink);
  followLink();
});
