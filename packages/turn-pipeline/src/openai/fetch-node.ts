import { fetch, getGlobalDispatcher } from "undici";

/** Node's own `fetch` gives up after 300 s of silence, and a slow model may need longer. */
export const patientFetch = ((url: string, init: object) => {
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (request, handler) =>
      dispatch({ ...request, headersTimeout: 0, bodyTimeout: 0 }, handler),
  );
  return fetch(url, { ...init, dispatcher });
}) as unknown as typeof globalThis.fetch;
