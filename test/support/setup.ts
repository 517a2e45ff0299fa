// Runs before each test file. Vitest ends its workers by a signal, so their exit handlers cannot be relied on.
import { afterAll } from 'vitest';
import { removeThrowawayFolders } from './folders.ts';

afterAll(removeThrowawayFolders);
