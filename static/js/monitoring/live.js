// Keeps #live up to date. htmx asks for it again; this applies only what has changed, so focus,
// selections, open details and anything typed stay as they are.

const live = document.getElementById("live");
const notice = document.getElementById("out-of-date");
let shownAt = new Date();

live.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden) event.preventDefault();
});
document.addEventListener("visibilitychange", () => htmx.trigger(live, "refresh"));

live.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  // The header is missing from error pages, and from the sign-in page that a redirect leads to.
  if (!xhr.getResponseHeader("Panch-Live")) return showOutOfDate(xhr.status);
  const fresh = document.createElement("template");
  fresh.innerHTML = xhr.responseText;
  patchChildren(live, fresh.content);
  shownAt = new Date();
  notice.hidden = true;
});

function showOutOfDate(status) {
  const cause =
    status === 0 || status >= 500
      ? "The server cannot be reached. This page keeps trying."
      : "You are signed out, or may no longer see this page. Reload it to go on.";
  const text = `Out of date: this is how things stood at ${shownAt.toISOString().slice(11, 16)} UTC. ${cause}`;
  if (notice.textContent !== text) notice.textContent = text;
  notice.hidden = false;
}

const keyOf = (node) => `${node.nodeName}#${node.getAttribute?.("id") ?? ""}#${node.getAttribute?.("action") ?? ""}`;

// Nodes that stay are never moved, since moving one takes its focus away.
function patchChildren(parent, wanted) {
  const isWanted = new Set([...wanted.childNodes].map(keyOf));
  for (const node of [...parent.childNodes]) if (!isWanted.has(keyOf(node))) node.remove();
  let current = parent.firstChild;
  for (const next of [...wanted.childNodes]) {
    const match = firstLike(next, current);
    if (!match) {
      parent.insertBefore(next, current);
      continue;
    }
    while (current !== match) current = removed(current);
    patch(match, next);
    current = match.nextSibling;
  }
  while (current) current = removed(current);
}

// An element with an id may lie further on. Any other node matches only the next of its type.
function firstLike(wanted, node) {
  const isFarther = (other) => wanted.id || (wanted.tagName && !other.tagName);
  while (node && keyOf(node) !== keyOf(wanted) && isFarther(node)) node = node.nextSibling;
  return node && keyOf(node) === keyOf(wanted) ? node : null;
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function patch(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (!node.tagName) return void (node.nodeValue = wanted.nodeValue);
  for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  patchChildren(node, wanted);
}
