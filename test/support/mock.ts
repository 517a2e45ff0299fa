import {
  type ResponsesMock,
  type ResponsesMockOptions,
  startResponsesMock,
} from '../../electron/lab/mock/responses/server.ts';
import { onTestFinished } from 'vitest';
import type { MockApi, MockOptions } from '../../electron/lab/mock/server.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';

/** A mock API that closes when the running test ends. */
export async function mockApi(options: MockOptions = {}): Promise<MockApi> {
  const api = await startMockApi(options);
  onTestFinished(() => api.close());
  return api;
}

/** The same for Codex. */
export async function responsesMock(options: ResponsesMockOptions = {}): Promise<ResponsesMock> {
  const api = await startResponsesMock(options);
  onTestFinished(() => api.close());
  return api;
}
