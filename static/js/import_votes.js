// Preview a votes file as soon as it is chosen. It stays in the form, to be sent again on confirming.

const form = document.getElementById("import-votes");
const preview = document.getElementById("preview");
let latest = 0;

form?.addEventListener("change", async () => {
  const mine = ++latest;
  preview.textContent = "Reading the file…";
  const parts = await previewed().catch(() => [
    "The file could not be sent. Check your connection and that you are still signed in, and reload.",
  ]);
  if (mine === latest) preview.replaceChildren(...parts);
});
// Or choosing the same file again, once it is mended, would be no change.
form?.file.addEventListener("click", () => {
  latest++;
  form.reset();
  preview.replaceChildren();
});

async function previewed() {
  const reply = await fetch(form.action, { method: "POST", body: new FormData(form) });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  return page.getElementById("preview").childNodes;
}
