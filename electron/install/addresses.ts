export const DEFAULT_PORT = 7528;
export const DEFAULT_UPSTREAM = 'https://api.anthropic.com';

/** Paths on the proxy's port that the service answers itself. */
export const OWN_PREFIX = '/_plateau/';
