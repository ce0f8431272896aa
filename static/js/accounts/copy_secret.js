// The button that copies a new link or token.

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
