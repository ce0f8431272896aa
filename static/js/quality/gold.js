// Most answers in a set are yes, so a lead starts from there and marks the faults.

document.getElementById("fill-with-yes").addEventListener("click", () => {
  for (const blank of document.querySelectorAll('.choices [value=""]:checked')) {
    blank.closest(".choices").querySelector('[value="1"]').checked = true;
  }
});
