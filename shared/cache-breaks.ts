// A break is a call that paid again for what the cache should still have held. A cache that ran out in a pause is none.

/** Where several things changed before one call, the first here is named: it lies earliest in the prompt, or is surest. */
export const BREAK_CAUSES = {
  model: {
    label: 'The model changed',
    fix: 'Each model has its own cache. Use /model at the start of a session, or after a pause in which the cache has expired.',
  },
  account: {
    label: 'The login changed',
    fix: "One account cannot read another's cache. Change login between sessions.",
  },
  mcp: {
    label: "An MCP server's tools changed",
    fix: 'Connect servers before the first prompt, and leave tool search on. If one keeps dropping out, mend it or turn it off.',
  },
  'tool-search': {
    label: 'Tool search loaded a tool',
    fix: 'Update the client. Newer versions load a tool and keep the cache.',
  },
  tools: {
    label: 'The tools changed',
    fix: 'Allow and deny tools before a session starts, and resume it with the same options.',
  },
  speed: {
    label: 'Fast mode was switched',
    fix: 'Choose it at the start of a session.',
  },
  system: {
    label: 'The system prompt changed',
    fix: 'Keep one output style for a session, and resume it with the same options.',
  },
  instructions: {
    label: 'An instruction file changed',
    fix: 'Edit it between sessions, or update the client. Newer versions add the change at the end.',
  },
  thinking: {
    label: 'Thinking was switched',
    fix: 'Choose it at the start of a session.',
  },
  cleared: {
    label: 'The client cleared old tool results',
    fix: 'Update the client, or start a new session for each task.',
  },
  effort: {
    label: 'The effort changed',
    fix: 'Choose the effort at the start of a session. Only the newest models keep their cache when it changes.',
  },
  messages: {
    label: 'Earlier messages changed',
    fix: 'Going far back in a conversation does this. If you did not, look for a hook or a gateway that edits the history.',
  },
  resumed: {
    label: 'The client was restarted or updated',
    fix: 'Restart it between tasks, or after a pause in which the cache has expired.',
  },
  unknown: {
    label: 'The cause is unknown',
    fix: 'Plateau saw no change that explains it, and a provider sometimes misses by chance. If it is frequent, update the client, and check that a gateway keeps a session on one account.',
  },
} as const;
export type BreakCause = keyof typeof BREAK_CAUSES;
export const BREAK_CAUSE_IDS = Object.keys(BREAK_CAUSES) as BreakCause[];
