// The button that copies a new link or token, and a guard against making two with a double click.

const GUARD_MS = 3000;

for (const button of document.querySelectorAll("[data-copy]")) {
  const box = button.closest(".secret");
  const field = box.querySelector("input");
  field.addEventListener("focus", () => field.select());
  button.addEventListener("click", async () => {
    const status = box.querySelector("[role=status]");
    try {
      await navigator.clipboard.writeText(field.value);
      status.textContent = "Copied. It is shown only this once.";
    } catch {
      // Browsers offer the clipboard only over HTTPS and on this machine.
      field.focus();
      status.textContent = "It is selected: copy it with Ctrl-C or ⌘-C.";
    }
  });
}

// A second request would discard the first one's reply, which alone has the secret or the login.
for (const form of document.querySelectorAll("main form[method=post]")) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < GUARD_MS) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}
