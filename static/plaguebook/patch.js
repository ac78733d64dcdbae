// A swap style for htmx that changes only what differs, so that typing, focus and open folds survive a push.

const OWNED_BY_THE_USER = new Set(["open", "aria-disabled", "aria-invalid", "data-busy", "data-typed"]);

export function patch(target, wanted) {
  localTimes(wanted);
  const focused = document.activeElement;
  const slot = focused?.closest("[data-slot]")?.dataset.slot;
  patchChildren(target, wanted);
  htmx.process(target);
  if (slot && !focused.isConnected) {
    // Their check was answered. If another follows, the keyboard carries on in it.
    const next = target.querySelector(`[data-slot="${CSS.escape(slot)}"]`);
    next?.querySelector(focused.name ? `[name="${focused.name}"]` : "button")?.focus({ preventScroll: true });
  }
}

export function localTimes(within) {
  for (const time of within.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

const idOf = (node) => node.getAttribute?.("id");

function patchChildren(parent, wanted) {
  const old = [...parent.childNodes].filter((node) => !node.classList?.contains("problem"));
  const byId = new Map(old.filter(idOf).map((node) => [idOf(node), node]));
  const spare = Object.create(null);
  for (const node of old) if (!idOf(node)) (spare[node.nodeName] ??= []).push(node);
  const pairs = [...wanted.childNodes].map((node) => [idOf(node) ? byId.get(idOf(node)) : spare[node.nodeName]?.shift(), node]);
  const kept = new Set(pairs.map(([match]) => match));
  for (const node of old) if (!kept.has(node)) node.remove();

  let previous = null;
  for (const [match, node] of pairs) {
    const placed = match ?? node;
    const next = previous ? previous.nextSibling : parent.firstChild;
    // Moving a node would blur it, so the one with the focus stays put and the others move round it.
    if (placed !== next && !(match && match.contains(document.activeElement))) parent.insertBefore(placed, next);
    else while (placed.previousSibling !== previous) parent.append(placed.previousSibling);
    if (match) patchNode(match, node);
    previous = placed;
  }
}

function patchNode(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (OWNED_BY_THE_USER.has(name) || node.getAttribute(name) === value) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  patchChildren(node, wanted);
}
