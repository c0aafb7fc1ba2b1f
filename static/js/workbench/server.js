// The attempt's JSON routes.
export const settings = JSON.parse(document.getElementById("settings").textContent);

export class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  /** Whether the same request may succeed later. */
  get isPassing() {
    return [0, 401, 403].includes(this.status) || this.status >= 500;
  }
}

// Read each time, because signing in again replaces it.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

export const downloadAddress = (path) => `${settings.base}download?${new URLSearchParams({ path })}`;

export async function call(method, route, fields = {}) {
  const options = { method, headers: { "X-CSRFToken": csrfToken() }, cache: "no-store" };
  let address = `${settings.base}bench/${route}`;
  if (method === "GET") {
    address += `?${new URLSearchParams(fields)}`;
  } else if (fields instanceof FormData) {
    options.body = fields;
  } else {
    options.body = JSON.stringify(fields);
    options.headers["Content-Type"] = "application/json";
  }
  let response, answer;
  try {
    response = await fetch(address, options);
    answer = await response.json();
  } catch {
    if (!response || response.ok) throw new Failure(gettext("The server cannot be reached."), 0);
  }
  document.getElementById("signed-out").hidden = ![401, 403].includes(response.status);
  if (response.ok) return answer;
  throw new Failure(answer?.error ?? gettext("The platform hit an error. Try again."), response.status);
}

/** Wraps ``ask`` so that an answer overtaken by a newer question is never delivered. */
export function latestOnly(ask) {
  let newest = 0;
  return (...given) =>
    new Promise((resolve, reject) => {
      const mine = ++newest;
      ask(...given).then(
        (answer) => mine === newest && resolve(answer),
        (error) => mine === newest && reject(error),
      );
    });
}
