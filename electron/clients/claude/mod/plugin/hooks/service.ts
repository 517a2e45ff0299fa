// How the mod reaches Plateau's service. The client sends a mod's HTTP to the company's proxy, if there is one, even for
// loopback. So everything goes over a Unix socket, and only once the other end has proved that it is the service.
import type { Host } from './host.ts';
import type { Answer, Delta, ModEvent, ModSettings, Who } from './protocol.ts';

interface Address {
  port: number;
  token: string;
  socket?: string;
}

/** A turn waits for the first of these, and nothing for the second. */
const PATIENCE_MS = { waitedFor: 1500, background: 20_000 };
/** A mod may send 4 MiB at a time, and a character can take six bytes in JSON. */
const PIECE_CHARACTERS = 500_000;
const RESTART_AFTER_MS = 30_000;
const UNREACHABLE: Answer = {
  isUnreachable: true,
  reason: 'Plateau is not answering, so nothing is sent to it. Run `plateau doctor`.',
};

const sender = crypto.randomUUID();
let isServiceUp = true;
let lastStart = { at: 0, ended: Promise.resolve() };
let provenSocket: string | undefined;
let queue: Promise<unknown> = Promise.resolve();
/** By subagent, and under undefined for the main thread: each message that the service holds, as JSON. */
const sent = new Map<string | undefined, string[]>();

/** The deadline for a question that holds up a turn. */
export function soon(): number {
  return Date.now() + PATIENCE_MS.waitedFor;
}

/** Runs after all that was put in the background before it. */
export function inBackground(work: () => Promise<unknown>): Promise<unknown> {
  queue = queue.then(work).catch(() => {});
  return queue;
}

/** Never throws. With no deadline it starts a stopped service and tries again, which a turn must not wait for. */
export async function ask($: Host, event: ModEvent, deadline?: number): Promise<Answer> {
  if (deadline && !isServiceUp) return UNREACHABLE;
  const answer = await tryToPost($, event, deadline);
  if (deadline || !answer.isUnreachable) return answer;
  await reviveService($);
  return tryToPost($, event);
}

/** Starts the service, unless that was tried a moment ago. It never throws. */
export function reviveService($: Host): Promise<void> {
  if (Date.now() - lastStart.at >= RESTART_AFTER_MS)
    lastStart = { at: Date.now(), ended: startService($).catch(() => {}) };
  return lastStart.ended;
}

/** Asks once, whatever has been seen of the service before, and never starts it. */
export async function tryToPost(
  $: Host,
  event: ModEvent,
  deadline = Date.now() + PATIENCE_MS.background,
): Promise<Answer> {
  try {
    const answer = await post($, event, deadline);
    isServiceUp = true;
    return answer;
  } catch {
    [isServiceUp, provenSocket] = [false, undefined];
    return UNREACHABLE;
  }
}

/** Any route of the control API, also in a session that goes through the proxy. Undefined where that fails. */
export async function callRoute<Output>(
  $: Host,
  route: string,
  input: unknown,
  deadline = soon(),
): Promise<Output | undefined> {
  try {
    return (await postTo($, await addressOf($), route, input, deadline)) as Output;
  } catch {
    provenSocket = undefined;
    return undefined;
  }
}

/** Sends only the messages that the service lacks. */
export async function askWithHistory(
  $: Host,
  who: Who,
  messages: unknown[],
  event: (history: Delta) => ModEvent,
  deadline?: number,
): Promise<Answer> {
  const [before, texts] = [sent.get(who.agentId) ?? [], messages.map((message) => JSON.stringify(message))];
  let from = 0;
  while (from < texts.length && texts[from] === before[from]) from++;
  forgetHistory(who.agentId);
  let answer = await ask($, event({ from, messages: messages.slice(from), sender }), deadline);
  if (answer.needsAll) answer = await ask($, event({ from: 0, messages, sender }), deadline);
  if (!answer.isUnreachable) sent.set(who.agentId, texts);
  return answer;
}

export function forgetHistory(agentId?: string): void {
  sent.delete(agentId);
}

export async function settingsOf($: Host): Promise<ModSettings> {
  return JSON.parse(await $.fs.read(`${$.plugin.root}/plateau.json`)) as ModSettings;
}

async function startService($: Host): Promise<void> {
  await $.process.run((await settingsOf($)).startCommand);
}

async function addressOf($: Host): Promise<Address> {
  return JSON.parse(await $.fs.read((await settingsOf($)).serviceFile)) as Address;
}

async function post($: Host, event: ModEvent, deadline: number): Promise<Answer> {
  const address = await addressOf($);
  // The proxy handles and counts this session already.
  if (`${await $.env.get('ANTHROPIC_BASE_URL')}/`.startsWith(`http://127.0.0.1:${address.port}/`)) return {};
  const [text, id] = [JSON.stringify(event), crypto.randomUUID()];
  for (let at = 0; ; at += PIECE_CHARACTERS) {
    const isLast = at + PIECE_CHARACTERS >= text.length;
    const input = { id, at, piece: text.slice(at, at + PIECE_CHARACTERS), isLast };
    const answer = await postTo($, address, 'mod.send', input, deadline);
    if (isLast) return answer as Answer;
  }
}

async function postTo(
  $: Host,
  { socket, token }: Address,
  route: string,
  input: unknown,
  deadline: number,
): Promise<unknown> {
  if (!socket) throw new Error('The service has no socket.');
  if (socket !== provenSocket) await demandProof($, socket, token, deadline);
  provenSocket = socket;
  const reply = await overSocket($, socket, `/api/v1/${route}`, deadline, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify(input),
  });
  return JSON.parse(reply || 'null');
}

/** This request holds no secret, so nothing is lost if a client ignores the socket, or a stranger has taken its path. */
async function demandProof($: Host, socket: string, token: string, deadline: number): Promise<void> {
  const challenge = crypto.randomUUID();
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(`${challenge}:${token}`));
  const expected = Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
  const proof = await overSocket($, socket, `/proof/${challenge}`, deadline);
  if (proof !== expected) throw new Error('Something else answers in place of the service.');
}

async function overSocket($: Host, socketPath: string, path: string, deadline: number, init = {}): Promise<string> {
  const timeoutMs = Math.max(1, deadline - Date.now());
  const reply = await $.http.fetch(`http://localhost${path}`, { ...init, socketPath, timeoutMs, redirect: 'manual' });
  if (!reply.ok) throw new Error(reply.text);
  return reply.text;
}
