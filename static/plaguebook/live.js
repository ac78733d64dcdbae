// htmx's ws extension keeps the live parts of a page current. This adds a watchdog, and says when they are not.
// A sleeping phone's socket may die without a word, so the page pings and starts afresh if nothing comes back.
import { localTimes, patch } from "./patch.js";

const SHUT_OUT = 4403;
const PING_EVERY = 10000;
const PATIENCE = 4000;
const live = document.getElementById("live");
const indicator = document.getElementById("connection");
const shown = new Map(); // Each part as it was last pushed.
let connection, socket, watchdog, typing, hasChanged;

htmx.config.wsReconnectDelay = (failures) => Math.min(250 * 2 ** failures, PATIENCE);
htmx.defineExtension("patch", {
  handleSwap(style, part, wanted) {
    if (style !== "patch") return false;
    const html = wanted.innerHTML;
    hasChanged ||= shown.has(part) && shown.get(part) !== html;
    shown.set(part, html);
    patch(part, wanted);
    return true;
  },
});

function say(state, words) {
  if (indicator.dataset.state === state) return;
  indicator.dataset.state = state;
  indicator.textContent = words;
  htmx.trigger(document.body, `plaguebook:${state}`);
}

function tellOfChanges() {
  live.removeAttribute("aria-busy");
  if (hasChanged) htmx.trigger(document.body, "plaguebook:changed");
  hasChanged = false;
}

function expect(patience, otherwise) {
  clearTimeout(watchdog);
  watchdog = setTimeout(otherwise, patience);
}

// The extension opens a socket for an element, and closes it when htmx takes that element away.
function connect() {
  if (connection) htmx.swap(connection, "", { swapStyle: "delete" });
  socket = null;
  connection = live.appendChild(document.createElement("div"));
  connection.setAttribute("ws-connect", live.dataset.socket + location.search);
  htmx.process(connection);
  connection.removeAttribute("ws-connect"); // Or it would get another whenever htmx goes over the page.
  expect(3 * PATIENCE, startAfresh);
}

function lost() {
  socket = null;
  say("lost", "Not live. Reconnecting…");
  expect(PATIENCE, connect); // The extension tries sooner, but only after some kinds of closing.
}

function startAfresh() {
  lost();
  connect();
}

function ping() {
  if (!socket) return connect();
  expect(PATIENCE, startAfresh);
  socket.send("ping");
}

function heard({ detail }) {
  socket = detail.socketWrapper;
  expect(PING_EVERY, ping);
  tellOfChanges();
  say("live", "Live");
}

// Where sockets are blocked, the page still shows what its own user does.
async function fetchInstead() {
  if (indicator.dataset.state !== "lost") return;
  const reply = await fetch(location.href, { headers: { "HX-Request": "true" } }).catch(() => null);
  if (!reply?.ok || indicator.dataset.state !== "lost") return;
  htmx.swap(live, await reply.text(), { swapStyle: "none" });
  tellOfChanges();
}

// Filters live in the address, which is also what the socket follows.
function filter(form) {
  const query = new URLSearchParams(form.matches("[data-adds]") ? location.search : "");
  for (const [name, value] of new FormData(form)) value ? query.set(name, value) : query.delete(name);
  for (const place of ["case", "origin", "start"]) query.delete(place);
  history.replaceState(null, "", `?${query}`);
  live.setAttribute("aria-busy", "true"); // What it shows is no answer until the next push.
  connect();
  fetchInstead();
}

if (live) {
  localTimes(live);
  live.addEventListener("htmx:wsAfterMessage", heard);
  live.addEventListener("htmx:wsClose", ({ detail }) => (detail.event.code === SHUT_OUT ? location.reload() : lost()));
  connect();
  addEventListener("online", connect);
  addEventListener("offline", lost);
  addEventListener("pageshow", (event) => event.persisted && connect());
  document.addEventListener("visibilitychange", () => document.hidden || ping());
  document.addEventListener("plaguebook:done", fetchInstead);
  document.addEventListener("input", ({ target }) => {
    if (!target.form?.matches("[data-filter]")) return;
    clearTimeout(typing);
    typing = setTimeout(filter, target.type === "search" ? 250 : 60, target.form);
  });
  document.addEventListener("click", ({ target }) => {
    if (!target.dataset.step) return;
    target.form.elements.as_of.stepUp(Number(target.dataset.step));
    filter(target.form);
  });
  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-filter]")) return;
    event.preventDefault();
    filter(event.target);
  });
}
