// What every form does: sends once, keeps its typing when refused, and says why.

const DOUBLE_TAP = 400;
const UNREACHABLE = "The server cannot be reached. Your typing is kept: try again in a moment.";
const NO_ANSWER = "No answer came. Look whether that went through.";
const ROLL_TIMEOUT = 10000;
const TIMEOUT = 60000;
const dialog = document.getElementById("dialog");
const toast = document.getElementById("toast");
const requestIds = new WeakMap();
let toastTimer;

// crypto.randomUUID exists only over HTTPS, which a home network does not have.
const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const on = (name, handler, options) => document.addEventListener(name, handler, options);

function setBusy(form, busy) {
  form.toggleAttribute("data-busy", busy);
  for (const button of form.querySelectorAll("button")) button.ariaDisabled = busy ? "true" : null;
}

// The server names a field as the API does ("stages 2 from"). Here it has a label, and can be marked.
function labelled(form, place) {
  const path = place.replace(/\d+/, (row) => row - 1).replaceAll(" ", ".");
  const input = form.querySelector(`[name="${path}"]`) ?? form.querySelector(`[name="${path.split(".")[0]}"]`);
  if (!input) return null;
  const field = input.closest(".field, .faces");
  if (field) input.ariaInvalid = "true";
  const label = field?.dataset.label ?? (field?.querySelector("span") ?? input.closest("fieldset")?.querySelector("legend"))?.textContent;
  const row = input.closest("[data-rows]") ? `Stage ${place.match(/\d+/)}, ` : "";
  return label ? `${row}${label}: ` : null;
}

function say(message) {
  (dialog.open ? dialog : document.body).append(toast);
  toast.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), 8000);
}
on("plaguebook:said", ({ detail }) => say(detail.text));

function complain(source, message) {
  // A push may have taken the form away meanwhile, as when someone else rolled first.
  const form = source.isConnected && source.matches("form") && source.querySelector("input:not([type=hidden]), select, textarea") && source;
  if (!form) {
    say(message === UNREACHABLE && !source.isConnected ? NO_ANSWER : message);
    return;
  }
  const problem = Object.assign(document.createElement("p"), { className: message === UNREACHABLE ? "problem unreachable" : "problem", role: "alert" });
  problem.textContent = message.replace(/^([a-z_]+(?: \w+)*): /gm, (whole, place) => labelled(form, place) ?? whole);
  (form.querySelector("[data-problems]") ?? form).append(problem);
  problem.scrollIntoView({ block: "nearest" });
  if (form.matches(".check")) setTimeout(() => form.isConnected || complain(form, message), DOUBLE_TAP);
}

// A push can put another button under the finger between two taps, so the second is dropped wherever it lands.
// Most iPhones say nothing in a click of how it was made, so a tap is known by the touch before it.
let lastTap = -Infinity;
let lastTouch = -Infinity;
on("touchend", (event) => (lastTouch = event.timeStamp), { capture: true, passive: true });
on("click", (event) => {
  if (!event.target.closest("form[hx-post] button:not([type=button])")) return;
  const isTap = event.timeStamp - lastTouch < DOUBLE_TAP;
  if (event.detail > 1 || (isTap && event.timeStamp - lastTap < DOUBLE_TAP)) event.preventDefault();
  lastTap = event.timeStamp;
}, { capture: true });

// The focus follows from one check to the next, where a second Enter or Space would have the server roll it unseen.
on("keydown", (event) => {
  if (!["Enter", " "].includes(event.key) || !event.target.closest(".check:not([data-typed]) .throw")) return;
  if (event.target.matches("input") || event.repeat || event.timeStamp - lastTap < DOUBLE_TAP) event.preventDefault();
});

// A request into a dead connection would keep its form locked for minutes.
on("plaguebook:lost", () => document.querySelectorAll("[data-busy]").forEach((form) => htmx.trigger(form, "htmx:abort")));
on("plaguebook:live", () => {
  document.querySelectorAll(".problem.unreachable").forEach((problem) => problem.remove());
  if (toast.textContent === UNREACHABLE) toast.textContent = "";
});

// A button on the live page that is pressed after the page has changed is pressed anew, in the light of that.
let changes = 0;
on("plaguebook:changed", () => {
  changes++;
  if (toast.textContent === UNREACHABLE) say(NO_ANSWER);
});
const pageSeenBy = (source) => (source.closest("#live") ? changes : 0);

on("submit", (event) => {
  if (!event.target.matches("[data-busy]")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

const csrfCookie = document.querySelector("meta[name=csrf-cookie]");
const tokenInCookie = () => document.cookie.match(`${csrfCookie.content}=(\\w+)`)?.[1];
// A proxy may hide the cookie from scripts.
let fetchedToken;
async function fetchToken() {
  if (!tokenInCookie()) fetchedToken = await (await fetch(csrfCookie.dataset.fallback)).text();
}
fetchToken();
addEventListener("focus", fetchToken); // Signing in from another tab changes it.

on("htmx:configRequest", ({ detail }) => {
  const { elt, verb, headers } = detail;
  if (verb !== "post") return;
  // Sending again is safe, so a request that hangs need not keep its form. Uploads and questions may rightly be slow.
  if (!elt.matches("[hx-encoding], [hx-target]")) detail.timeout = elt.matches(".check") ? ROLL_TIMEOUT : TIMEOUT;
  headers["X-CSRFToken"] = tokenInCookie() ?? fetchedToken;
  // Kept until an answer comes, so that sending the same again after a lost reply appends once.
  const content = `${pageSeenBy(elt)} ${elt.getAttribute("hx-post")}?${elt.matches("form") ? new URLSearchParams(new FormData(elt)) : ""}`;
  if (requestIds.get(elt)?.content !== content) requestIds.set(elt, { content, id: randomId() });
  headers["Idempotency-Key"] = requestIds.get(elt).id;
});

on("htmx:beforeSend", ({ detail: { requestConfig: { elt: source, verb }, xhr } }) => {
  const writes = verb === "post" && source.matches("form");
  if (writes) {
    source.querySelector(".problem")?.remove();
    for (const input of source.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
    if ([UNREACHABLE, NO_ANSWER].includes(toast.textContent)) toast.textContent = "";
    setBusy(source, true);
  }
  let unreachable = false;
  const seen = pageSeenBy(source);
  xhr.addEventListener("error", () => (unreachable = true));
  xhr.addEventListener("timeout", () => (unreachable = true));
  xhr.addEventListener("abort", () => (unreachable = writes));
  // Not htmx's own events, which do not reach the document from a form that a push has removed.
  xhr.addEventListener("loadend", () => {
    if (writes) setBusy(source, false);
    if (xhr.status && xhr.status < 400) delete source.dataset.unsaved;
    if (xhr.status && xhr.status < 500) requestIds.delete(source);
    // A long plan is under way for as long as each part asks for the next.
    if (verb === "post" && (source.matches("[data-part]") || asksForMore(xhr))) document.body.classList.toggle("running", asksForMore(xhr));
    if (xhr.status === 204 || (xhr.status === 200 && source.matches("[data-finishes]"))) finish(source);
    else if (source.matches("[data-quiet]") && xhr.status < 500 && !unreachable) return;
    else if (xhr.status >= 400) complain(source, reason(xhr));
    else if (unreachable && seen !== pageSeenBy(source)) say(NO_ANSWER);
    else if (unreachable) explainSilence(source);
  });
});

// Chrome will not send a file that has changed since it was chosen, and fails just as if the server were away.
async function explainSilence(source) {
  const input = source.closest("form")?.querySelector("[type=file]");
  try {
    await input?.files[0]?.slice(0, 1).text();
    complain(source, UNREACHABLE);
  } catch {
    input.value = "";
    input.form.querySelector("[data-preview]")?.replaceChildren();
    complain(input.form, "That file has changed since you chose it. Choose it again.");
  }
}

const asksForMore = (xhr) => xhr.getAllResponseHeaders().includes("plaguebook:more");

function reason(xhr) {
  const type = xhr.getResponseHeader("Content-Type") ?? "";
  if (type.includes("json")) return JSON.parse(xhr.responseText).detail;
  if (type.includes("text/plain")) return xhr.responseText;
  if (xhr.status === 413) return "That is larger than the proxy in front of Plaguebook allows. On nginx, raise client_max_body_size.";
  return xhr.status > 500 ? UNREACHABLE : `The server answered ${xhr.status}. Try again.`;
}

function finish(form) {
  form.reset?.();
  if (dialog.contains(form)) dialog.close();
  if (form.dataset.then) location.assign(form.dataset.then);
  htmx.trigger(document.body, "plaguebook:done");
}

// An answer cannot be acted on from when its question is changed until the answer to that very question comes.
const question = (form) => String(new URLSearchParams(new FormData(form)));
const answerTo = (form) => document.querySelector(form.getAttribute("hx-target"));
const questionsSent = new WeakMap();
on("input", ({ target: { form } }) => {
  if (form?.matches("[data-asks]")) answerTo(form).inert = true;
});
on("htmx:beforeSend", ({ detail: { requestConfig: { elt }, xhr } }) => {
  if (elt.matches("[data-asks]")) questionsSent.set(xhr, question(elt));
});
on("htmx:afterSwap", ({ detail: { requestConfig, xhr } }) => {
  const elt = requestConfig?.elt;
  if (elt?.matches("[data-asks]")) answerTo(elt).inert = questionsSent.get(xhr) !== question(elt);
});

on("htmx:afterSwap", ({ target }) => {
  if (target !== dialog) return;
  if (!dialog.open) dialog.showModal();
  // A roll is fixed in the field that it was typed in.
  const rolled = [...dialog.querySelectorAll("[name=result], [name=total], [name=dice]")].find((field) => field.value && field.type !== "hidden");
  const start = dialog.querySelector(".preview [name=expect]") ?? rolled ?? dialog.querySelector("form :is(input:not([type=hidden], [data-narrows]), select, textarea, button)");
  start?.focus({ preventScroll: true });
  if (rolled && start === rolled) start.select();
  dialog.querySelector(".preview")?.scrollIntoView({ block: "start" });
});

function mayDiscard() {
  const unsaved = dialog.querySelector("[data-unsaved]");
  if (unsaved && !confirm("Discard what you have written?")) return false;
  delete unsaved?.dataset.unsaved;
  return true;
}
dialog.addEventListener("cancel", (event) => mayDiscard() || event.preventDefault());
addEventListener("beforeunload", (event) => {
  if (document.querySelector("[data-unsaved]:not([data-busy])")) event.preventDefault();
});

dialog.addEventListener("close", () => {
  // Browsers let a page refuse Escape or Back only so often, and then close the dialog regardless.
  if (!dialog.open && dialog.querySelector("[data-unsaved]")) return dialog.showModal();
  document.body.append(toast);
  if (!dialog.open) dialog.replaceChildren();
});

on("reset", ({ target }) => target.removeAttribute("data-typed"));
on("input", ({ target }) => {
  const check = target.closest(".check");
  check?.toggleAttribute("data-typed", [...check.querySelectorAll("[name=dice], [name=total], [name=result]")].some((one) => one.value));
  if (target.matches("[data-all]")) {
    for (const box of target.closest("[data-group]").querySelectorAll("[name]")) box.checked = target.checked;
  }
  const group = target.closest("[data-group]");
  if (group?.querySelector("[data-all]")) group.querySelector("[data-all]").checked = !group.querySelector("[name]:not(:checked)");
  if (target.matches("textarea, dialog input[name=name], [data-draft] *")) target.closest("form").dataset.unsaved = "";
  // A preview is of what the form said when it was made.
  if (!target.form || target.matches("[data-keeps-preview], [data-narrows]")) return;
  target.form.querySelector("[data-preview]")?.replaceChildren();
  htmx.trigger(target.form, "plaguebook:edited");
});

// A field that does not apply is out of sight and is not sent, but keeps its typing.
function showWhatApplies() {
  const show = (part, applies) => (part.hidden = part.disabled = !applies);
  for (const part of document.querySelectorAll("[data-unless]")) {
    const typed = new FormData(part.form);
    const has = ([name, value]) => typed.getAll(name).some((text) => text.trim().toLowerCase() === value);
    show(part, ![...new URLSearchParams(part.dataset.unless)].some(has));
  }
  for (const box of document.querySelectorAll("[data-switch]")) show(box.closest("label").nextElementSibling, box.checked);
}
on("input", showWhatApplies);
on("htmx:afterSwap", showWhatApplies);
showWhatApplies();

on("click", ({ target }) => {
  if (target.closest("[data-close]") && mayDiscard()) dialog.close();
  if (target.matches("[data-copy]")) {
    document.getElementById(target.dataset.copy).select();
    // The clipboard API needs HTTPS too.
    if (document.execCommand("copy")) target.textContent = "Copied";
  }
  if (target.matches("[data-add-row], [data-remove-row]")) changeRows(target);
});

function changeRows(button) {
  const rows = button.closest("fieldset").querySelector("[data-rows]");
  const blank = rows.lastElementChild.cloneNode(true);
  for (const input of blank.querySelectorAll("input:not([type=hidden]), textarea")) {
    if (input.type === "checkbox") input.checked = false;
    else input.value = "";
  }
  button.closest("li")?.remove();
  if (button.matches("[data-add-row]") || !rows.children.length) rows.append(blank);
  [...rows.children].forEach((row, index) => {
    for (const input of row.querySelectorAll("[name]")) input.name = input.name.replace(/\.\d+\./, `.${index}.`);
  });
  rows.lastElementChild.querySelector("textarea").focus();
  rows.dispatchEvent(new Event("input", { bubbles: true }));
}
