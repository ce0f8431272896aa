// A double click sends a form once. A second request would discard the first one's reply, which
// alone has the new secret, the login, or the true account of what was done.

const GUARD_MS = 3000;
const sentAt = new WeakMap();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (event.timeStamp - sentAt.get(form) < GUARD_MS) event.preventDefault();
  else sentAt.set(form, event.timeStamp);
});
