/**
 * Percent-encodes what cannot stand in a request's target as it was typed: spaces, control characters, other letters
 * than ASCII's, and `#`. The console's own requests and its `curl` commands both use it, so that they send the same.
 */
export const escapeTarget = (target: string): string =>
  target.replace(/[^!-~]+|#/g, (text) => encodeURIComponent(text.replace(/\p{Surrogate}/gu, '\ufffd')))
