// Requests to the server.

import { current, withValues } from "./address.js";

const TOKEN = "lineage-token";

export class ApiError extends Error {
  /** @param status the HTTP status, or 0 when the server did not answer */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);

async function request(url, options = {}) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new ApiError("The server does not answer. Is `lineage-assets serve` still running?", 0);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  throw new ApiError(body.error, response.status);
}

/** Asks about the day that is being looked at. */
function ask(route, values) {
  return request(`api/${route}?${withValues("", { as_of: current().params.get("as_of"), ...values })}`);
}

export const get = async (route, values) => (await ask(route, values)).json();
export const getFile = async (route, values) => (await ask(route, values)).blob();

export function postEdit(change) {
  const headers = { "Content-Type": "application/json" };
  return request("api/edits", { method: "POST", headers, body: JSON.stringify(change) });
}

/** Returns a function that starts a turn. A turn's `isLatest()` is false once another has started. */
export function turns() {
  let latest = 0;
  return () => {
    const mine = ++latest;
    return () => mine === latest;
  };
}
