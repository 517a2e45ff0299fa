import { create } from 'zustand';
import type { InputArgument } from '../../shared/api/client.ts';
import type { Route } from '../../shared/api/route.ts';
import { client } from './link.ts';

/** Why the user's latest action failed. */
export const useFailure = create<{ message: string | null }>(() => ({ message: null }));

export function showFailure({ message }: Error): void {
  useFailure.setState({ message });
}

export function clearFailure(): void {
  useFailure.setState({ message: null });
}

/** Makes a change and shows any refusal. The service announces the result, which refreshes the queries concerned. */
export function act<R extends Route>(route: R, ...input: InputArgument<R>): void {
  client.call(route, ...input).then(clearFailure, showFailure);
}
