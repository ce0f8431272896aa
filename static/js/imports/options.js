// A changed column or option counts only once the file is read again, so importing waits for that.

const form = document.querySelector("form.reading");
const chosen = () => String(new URLSearchParams(new FormData(form)));
const asRead = chosen();

form.addEventListener("input", () => {
  const isChanged = chosen() !== asRead;
  document.getElementById("unread").textContent = isChanged ? "Your changes apply once it is read again." : "";
  for (const button of document.querySelectorAll("main button.primary")) button.disabled = isChanged;
});
