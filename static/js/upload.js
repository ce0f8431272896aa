// Refuses a file that is too large before it is sent. The server checks again.

const input = document.querySelector("input[data-max-bytes]");
input?.addEventListener("change", () => {
  const limit = Number(input.dataset.maxBytes);
  const [file] = input.files;
  input.setCustomValidity(file?.size > limit ? `${file.name} is over the limit of ${limit / 2 ** 20} MiB; split it.` : "");
  if (file) input.reportValidity();
});
