// Refetch the result whenever the attempt's log grows. htmx also polls, in case the socket is down.
const LONGEST_PAUSE = 15_000;
const result = document.getElementById("result");
const isWaiting = () => document.getElementById("seen") !== null;
let socket;

function listen(pause) {
  if (!isWaiting()) return;
  const address = new URL(result.dataset.events, location.href);
  address.protocol = location.protocol.replace("http", "ws");
  socket = new WebSocket(address);
  socket.addEventListener("message", () => {
    if (isWaiting()) result.dispatchEvent(new Event("log-grew"));
  });
  socket.addEventListener("close", () => {
    setTimeout(listen, pause, Math.min(pause * 2, LONGEST_PAUSE));
  });
}

// A request that was queued behind the last one would draw the score a second time.
result.addEventListener("htmx:beforeRequest", (event) => isWaiting() || event.preventDefault());
result.addEventListener("htmx:afterSwap", () => isWaiting() || socket?.close());
// htmx attaches its triggers at this event, and the socket speaks as soon as it connects.
document.addEventListener("DOMContentLoaded", () => listen(500));
