export const patientFetch: typeof fetch = (url, init) => fetch(url, init);
