// The source of screens under `sizeup serve`: the server holds the fight, and this only asks.
//
// An entry carries the version of the screen that it answers, and the server plays it only if that
// screen is still the latest. So it is safe to send one again until a reply gets through.

const POLL_MILLISECONDS = 2000;
const RETRY_MILLISECONDS = 500;
const LOOK_MILLISECONDS = 5000; // how long a look at the screen may take before it counts as lost
const REFUSED = "The server could not take that.";

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

// The server's screen, or null if the connection is lost.
async function fetchScreen(path, options) {
  let screen = null;
  try {
    const reply = await fetch(path, options);
    if (reply.ok) screen = await reply.json();
    // A 404 is from a server that has another key. Any other refusal would only come again.
    else if (reply.status !== 404 && view.screen) screen = { ...view.screen, note: REFUSED };
  } catch {
    // The banner says so.
  }
  byId("lost").hidden = screen !== null;
  return screen;
}

let post = null; // cancels the entry on its way, so that it is sent again

// A poll may bring an entry's screen before the entry's own reply does, or an older one after it.
async function poll() {
  const before = view.screen;
  const screen = await fetchScreen("screen", { signal: AbortSignal.timeout(LOOK_MILLISECONDS) });
  if (!screen) post?.abort();
  const undisturbed = view.screen === before && !isBusy();
  if (screen && undisturbed && screen.version !== before?.version) draw(screen);
}

async function sendToServer(entry) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ version: view.screen.version, entry }),
  };
  let screen = null;
  while (!screen) {
    // It has no time limit, since the next advice may take a while to work out.
    post = new AbortController();
    screen = await fetchScreen("entry", { ...request, signal: post.signal });
    if (!screen) await pause(RETRY_MILLISECONDS);
  }
  draw(screen);
}

startView(sendToServer);
poll();
// Another tab may have moved the fight on.
setInterval(() => {
  if (!document.hidden) poll();
}, POLL_MILLISECONDS);
// A phone that slept may have left an entry hanging.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  post?.abort();
  poll();
});
