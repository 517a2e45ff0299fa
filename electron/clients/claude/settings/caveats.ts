// What a user should know before they connect.
import { quote } from 'shell-quote';
import type { Caveat } from '../../../../shared/api/connection.ts';
import { BASE_URL } from './routing.ts';

export function caveats(directUrl: string): Caveat[] {
  return [
    {
      title: 'Remote Control is off',
      text: `Claude Code turns it off under any custom base URL. For one session without Plateau, run \`${directLaunch(directUrl)}\``,
    },
    {
      title: 'Server-managed settings are not fetched',
      text: 'If your organisation sets its Claude Code policy that way, ask before you connect.',
    },
    {
      title: 'A few savings of a direct connection are lost',
      text: 'The first 2 KB of the system prompt leave the shared cache, and titles are written by your main model. Older clients need [1m] after the model name to keep a 1M window.',
    },
    {
      title: 'On a Pro or Max plan',
      text: "Anthropic's terms restrict third parties' handling of plan credentials, without saying whether a local proxy counts. Plateau forwards yours and never stores them.",
    },
    {
      title: 'The Claude desktop app is not routed',
      text: 'It ignores these settings. Nor are sessions on Bedrock, Vertex or Foundry.',
    },
  ];
}

export const MOD_CAVEATS: Caveat[] = [
  {
    title: 'A checkpoint cannot be undone',
    text: "It changes Claude Code's own history, as `/compact` does. What was folded stays in files that the agent can read.",
  },
  {
    title: 'It cuts only between turns',
    text: 'On a plan that is nearly all of the saving. On an API key the proxy saves more.',
  },
  {
    title: 'Mods are a young API',
    text: 'An update can change it. The mod then stops cutting, and tells you.',
  },
];

/** `--settings` outranks the user's file, as a variable in the shell does not. */
export function directLaunch(directUrl: string): string {
  return quote(['claude', '--settings', JSON.stringify({ env: { [BASE_URL]: directUrl } })]);
}
