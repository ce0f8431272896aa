// The buttons that copy a table. One listener serves those that arrive later, too.

const SAID_FOR_MS = 4000;

document.addEventListener("click", async ({ target }) => {
  const button = target.closest(".copy-out [data-copy]");
  if (!button) return;
  const group = button.parentElement;
  const status = group.querySelector("[role=status]");
  group.querySelector("textarea")?.remove();
  clearTimeout(status.timer);
  if (await copy(button.dataset.copy, group)) {
    button.focus();
    status.textContent = button.textContent.replace("Copy", "Copied");
    status.timer = setTimeout(() => (status.textContent = ""), SAID_FOR_MS);
  } else {
    status.textContent = "The browser would not copy it. It is selected below, for you to copy.";
  }
});

async function copy(text, group) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Over plain http there is no navigator.clipboard, but a selection can still be copied.
    const box = document.createElement("textarea");
    group.append(Object.assign(box, { value: text, readOnly: true, rows: 6, ariaLabel: "Text to copy" }));
    box.select();
    const isCopied = document.execCommand("copy");
    if (isCopied) box.remove();
    return isCopied;
  }
}
