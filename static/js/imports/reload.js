// Loads the page again once the work that #busy shows has moved on.

const shown = document.getElementById("busy").dataset.state;

async function poll() {
  const options = { redirect: "manual", headers: { "X-Only-Looking": "yes" } };
  const reply = await fetch(location.href, options).catch(() => null);
  const isDown = !reply || reply.status >= 500;
  if (isDown || (await reply.text()).includes(`data-state="${shown}"`)) setTimeout(poll, 1500);
  else location.replace(location.pathname);
}
setTimeout(poll, 700);
