// A thread that does one job on the whole database file.
import { parentPort, workerData } from 'node:worker_threads';
import { codeOf, messageOf } from '../base/user-error.ts';
import { type Order, type Outcome, runHere } from './whole-file.ts';

function attempt(order: Order): Outcome {
  try {
    return { result: runHere(order) };
  } catch (error) {
    return { message: messageOf(error), code: codeOf(error) };
  }
}

parentPort?.postMessage(attempt(workerData as Order));
