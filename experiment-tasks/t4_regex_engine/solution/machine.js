import { isWord } from './characters.js';

/** Builds the instructions for `node`, given the instruction that follows it. */
export function link(node, next) {
  switch (node.type) {
    case 'sequence':
      return node.items.reduceRight((rest, item) => link(item, rest), next);
    case 'either':
      return { type: 'fork', next: link(node.left, next), other: link(node.right, next) };
    case 'capture': {
      const close = { type: 'close', group: node.group, next };
      return { type: 'open', group: node.group, next: link(node.body, close) };
    }
    case 'look':
      return { ...node, body: link(node.body, { type: 'accept' }), next };
    case 'repeat':
      return linkRepeat(node, next);
    default:
      return { ...node, next };
  }
}

function linkRepeat(node, exit) {
  const round = (next) => ({ ...node, type: 'clear', next: link(node.body, next) });
  const optional = (fork, next) => {
    const enter = { type: 'enter', next: round({ type: 'leave', next }) };
    return Object.assign(
      fork,
      { type: 'fork' },
      node.lazy ? { next: exit, other: enter } : { next: enter, other: exit },
    );
  };
  let start = exit;
  if (node.max === Infinity) {
    start = {};
    optional(start, start);
  } else for (let count = node.min; count < node.max; count++) start = optional({}, start);
  for (let count = 0; count < node.min; count++) start = round(start);
  return start;
}

function anchorHolds(kind, text, at, flags) {
  if (kind === '^') return at === 0 || (flags.includes('m') && text[at - 1] === '\n');
  if (kind === '$') return at === text.length || (flags.includes('m') && text[at] === '\n');
  return (isWord(text[at - 1]) !== isWord(text[at])) === (kind === '\\b');
}

/** The thread after one instruction, or undefined if it dies. `stalled` means that the round has matched nothing yet. */
function advance(thread, search) {
  const { step, at, captures, opened } = thread;
  const { text, flags } = search;
  const moved = (changes) => ({ ...thread, step: step.next, ...changes });
  const consumed = (length) => moved({ at: at + length, stalled: thread.stalled && length === 0 });
  const forms = (piece) => (flags.includes('i') ? [piece.toLowerCase(), piece.toUpperCase()] : [piece]);
  switch (step.type) {
    case 'set': {
      if (at >= text.length) return undefined;
      const found = step.members.some((accepts) => forms(text[at]).some(accepts));
      return found === step.negated ? undefined : consumed(1);
    }
    case 'reference': {
      const wanted = captures[step.group] ?? '';
      return forms(text.slice(at, at + wanted.length))[0] === forms(wanted)[0] ? consumed(wanted.length) : undefined;
    }
    case 'anchor':
      return anchorHolds(step.kind, text, at, flags) ? moved() : undefined;
    case 'open':
      return moved({ opened: { ...opened, [step.group]: at } });
    case 'close':
      return moved({ captures: captures.with(step.group, text.slice(opened[step.group], at)) });
    case 'clear':
      return moved({ captures: [...captures].fill(undefined, step.firstGroup, step.lastGroup + 1) });
    case 'enter':
      return moved({ stalled: true });
    case 'leave':
      return thread.stalled ? undefined : moved();
    default: {
      const ahead = run({ ...thread, step: step.body }, { ...search, seen: search.seen && new Map() });
      return Boolean(ahead) === step.wanted ? moved({ captures: ahead?.captures ?? captures }) : undefined;
    }
  }
}

function isFirstVisit({ step, at, stalled }, seen) {
  if (!seen) return true;
  if (!seen.has(step)) seen.set(step, new Set());
  const place = at * 2 + (stalled ? 1 : 0);
  if (seen.get(step).has(place)) return false;
  seen.get(step).add(place);
  return true;
}

export function run(first, search) {
  const threads = [first];
  while (threads.length > 0) {
    const thread = threads.pop();
    const { step } = thread;
    if (step.type === 'accept') return thread;
    if (step.type === 'fork') {
      if (isFirstVisit(thread, search.seen))
        threads.push({ ...thread, step: step.other }, { ...thread, step: step.next });
      continue;
    }
    const next = advance(thread, search);
    if (next) threads.push(next);
  }
  return undefined;
}
