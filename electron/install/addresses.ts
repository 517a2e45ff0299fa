export const DEFAULT_PORT = 7528;
/** Past the twenty ports that Claude Code's may move through. */
export const DEFAULT_CODEX_PORT = 7548;
export const DEFAULT_UPSTREAM = 'https://api.anthropic.com';

/** Paths on the proxy's port that the service answers itself. */
export const OWN_PREFIX = '/_plateau/';
