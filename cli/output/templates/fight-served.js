// The source of screens under `sizeup serve`: the server holds the fight, and this only asks.
//
// An entry carries the version of the screen that it answers, and the server plays it only if that
// screen is still the latest. So it is safe to send one again until a reply gets through.

const POLL_MILLISECONDS = 2000;
const LOOK_MILLISECONDS = 5000; // how long a look at the screen may take before it counts as lost

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

// The server's screen, or null if the connection is lost.
async function fetchScreen(path, options) {
  let screen = null;
  try {
    const reply = await fetch(path, options);
    if (reply.headers.get("Content-Type") === "application/json") screen = await reply.json();
  } catch {
    // The banner says so.
  }
  part("lost").hidden = screen !== null;
  return screen;
}

// A poll may bring an entry's screen before the entry's own reply does, or an older one after it.
async function poll() {
  const before = view.screen;
  const screen = await fetchScreen("screen", { signal: AbortSignal.timeout(LOOK_MILLISECONDS) });
  const undisturbed = view.screen === before && !view.sending;
  if (screen && undisturbed && screen.version !== before?.version) draw(screen);
}

async function sendToServer(entry) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ version: view.screen.version, ...entry }),
  };
  let screen;
  while (!(screen = await fetchScreen("entry", request))) await pause(POLL_MILLISECONDS);
  draw(screen);
}

startView(sendToServer);
poll();
// Another tab may have moved the fight on, or this phone may have slept.
setInterval(() => document.hidden || poll(), POLL_MILLISECONDS);
document.addEventListener("visibilitychange", () => document.hidden || poll());
