// Under `observe`: the same conversation as `auto` would have sent it, billed by the cache model.
import { addUsage, type Usage } from '../../../shared/usage.ts';
import { withoutPause } from '../work.ts';
import { Conversation } from './conversation.ts';
import type { Request } from './plan.ts';
import { createVolatileMemory } from './volatile-memory.ts';

export class Shadow {
  readonly #conversation: Conversation;

  constructor(of: Conversation, request: Request) {
    this.#conversation = new Conversation(of.ref, { ...createVolatileMemory(), save() {} }, request.history);
  }

  /** The real usage, moved by as much as the model says that `auto` would have moved it. */
  wouldHaveUsed(request: Request, real: Usage): Usage {
    const plan = withoutPause(this.#conversation.plan({ ...request, policy: { ...request.policy, strategy: 'auto' } }));
    const { usage, refetches } = this.#conversation.expected(plan, real.output);
    const { direct } = this.#conversation.settle(plan, usage).estimates;
    const moved = addUsage(real, addUsage(usage, refetches));
    for (const kind of Object.keys(moved) as (keyof Usage)[]) moved[kind] -= direct[kind];
    return moved;
  }
}
