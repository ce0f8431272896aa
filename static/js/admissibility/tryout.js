// The try-it page: wait for the worker, then play back the order in which the tokens were placed.

const MILLISECONDS_PER_STEP = 600;
const MILLISECONDS_PER_POLL = 1000;

const form = document.getElementById("tryout");
const result = document.getElementById("tried");

form.elements.source.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});

async function waitForWorker() {
  let shown;
  while (result.querySelector("[data-waiting]")) {
    await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_PER_POLL));
    const reply = await fetch(result.dataset.address, { headers: { "HX-Request": "true" } }).catch(() => null);
    if (reply?.headers.has("Panch-Live")) {
      const fresh = await reply.text();
      if (fresh !== shown) result.innerHTML = shown = fresh;
    } else {
      shown = result.firstElementChild.textContent = "The server does not answer, or you are signed out. This page keeps trying.";
    }
  }
}

function setUpPlayback(slider, button) {
  const last = Number(slider.max);
  let timer = null;

  function show(step) {
    slider.value = step;
    result.querySelector("output").value = `${step} of ${last}`;
    for (const token of result.querySelectorAll(".token")) {
      const own = Number(token.dataset.step);
      token.classList.toggle("open", own > step);
      token.classList.toggle("latest", own === step && step < last);
    }
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = slider.valueAsNumber < last ? "Play" : "Play again";
  }

  function play() {
    if (slider.valueAsNumber === last) show(0);
    button.textContent = "Pause";
    timer = setInterval(() => {
      show(slider.valueAsNumber + 1);
      if (slider.valueAsNumber === last) pause();
    }, MILLISECONDS_PER_STEP);
  }

  button.addEventListener("click", () => (timer ? pause() : play()));
  slider.addEventListener("input", () => {
    show(slider.valueAsNumber);
    pause();
  });
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
}

if (result) {
  await waitForWorker();
  const slider = document.getElementById("step");
  if (slider) setUpPlayback(slider, document.getElementById("play"));
}
