// Refuses a file that is too large before it is sent. The server checks again.

for (const input of document.querySelectorAll("input[data-max-bytes]")) {
  input.addEventListener("change", () => {
    const limit = Number(input.dataset.maxBytes);
    const [file] = input.files;
    const refusal = `${file?.name} is over the limit of ${limit / 2 ** 20} MiB; gzip it, or split it.`;
    input.setCustomValidity(file?.size > limit ? refusal : "");
    if (file) input.reportValidity();
  });
}
