// Each experiment is a folder of plain files, so that a run is safe the moment that it ends, with or without a service.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Design, type Manifest, manifestSchema, type Run, runSchema } from '../../shared/experiment.ts';
import { localDay } from '../../shared/format.ts';
import { sum } from '../core/predictor/statistics.ts';
import { createDataDir } from '../install/data-folder.ts';
import { namesIn, OWNER_ONLY_FILE, readStored, writeStored } from '../base/files.ts';
import { UserError } from '../base/user-error.ts';
import { type Lock, tryLock } from './lock.ts';

export interface Experiment {
  folder: string;
  manifest: Manifest;
}

const MANIFEST = 'experiment.json';
const ID = /^\d{4}-\d\d-\d\d-[0-9a-f]{4}$/;
const BILL = 'spent.txt';

export function experimentsFolder(dataDir: string): string {
  return path.join(dataDir, 'experiments');
}

function experimentsIn(dataDir: string): Experiment[] {
  const found = namesIn(experimentsFolder(dataDir)).flatMap((id) => {
    const folder = path.join(experimentsFolder(dataDir), id);
    const manifest = readStored(path.join(folder, MANIFEST), manifestSchema);
    return manifest ? [{ folder, manifest: { ...manifest, id } }] : [];
  });
  return found.sort((a, b) => b.manifest.startedAt - a.manifest.startedAt);
}

/** Newest first. */
export function listExperiments(dataDir: string): Manifest[] {
  return experimentsIn(dataDir).map(({ manifest }) => manifest);
}

/** With no id, the newest. */
export function findExperiment(dataDir: string, id?: string): Experiment {
  const all = experimentsIn(dataDir);
  const found = all.find(({ manifest }) => id === undefined || manifest.id === id);
  if (found) return found;
  if (all.length === 0) throw new UserError('No experiment has been run yet. Try `plateau experiment --mock`.');
  throw new UserError(`There is no such experiment. There are: ${all.map(({ manifest }) => manifest.id).join(', ')}.`);
}

export function findResumable(dataDir: string, design: Design): Experiment | undefined {
  return experimentsIn(dataDir).find(({ manifest }) => isDeepStrictEqual(manifest.design, design));
}

/** Nothing is written until it is claimed. */
export function newExperiment(dataDir: string, design: Design, repeats: number): Experiment {
  const startedAt = Date.now();
  const id = `${localDay(startedAt)}-${randomBytes(2).toString('hex')}`;
  return {
    folder: path.join(experimentsFolder(dataDir), id),
    manifest: { version: 1, id, startedAt, repeats, design },
  };
}

function lockOf({ folder, manifest }: Experiment): Lock {
  const lock = tryLock(path.join(folder, 'lock'));
  if (!lock) throw new UserError(`Experiment ${manifest.id} is running in another process.`);
  return lock;
}

/** Two processes on one experiment would pay for each run twice. */
export function claimExperiment(experiment: Experiment): Lock {
  createDataDir(experiment.folder);
  const lock = lockOf(experiment);
  writeStored(path.join(experiment.folder, MANIFEST), experiment.manifest);
  return lock;
}

export function removeExperiment(experiment: Experiment): void {
  lockOf(experiment).release();
  fs.rmSync(experiment.folder, { recursive: true, force: true });
}

/** A run that lost its folder would go on spending, with no cap and nowhere to store its results. */
export function refuseIfRunning(dataDir: string): void {
  for (const experiment of experimentsIn(dataDir)) {
    const lock = tryLock(path.join(experiment.folder, 'lock'));
    if (!lock)
      throw new UserError(
        `Experiment ${experiment.manifest.id} is running, so nothing was deleted. Stop it, or let it end.`,
      );
    lock.release();
  }
}

/** The data folder may be one of the user's own, so only what Plateau has named goes, damaged or not. */
export function removeExperiments(dataDir: string): void {
  for (const id of namesIn(experimentsFolder(dataDir)).filter((name) => ID.test(name))) {
    fs.rmSync(path.join(experimentsFolder(dataDir), id), { recursive: true, force: true });
  }
}

export function storeRun({ folder }: Experiment, run: Run): void {
  writeStored(path.join(folder, 'runs', `${run.task}.${run.arm}.${run.repeat}.json`), run);
}

/** A damaged file counts as a run still to be made. */
export function storedRuns({ folder }: Experiment): Run[] {
  const names = namesIn(path.join(folder, 'runs')).filter((name) => name.endsWith('.json'));
  return names.flatMap((name) => readStored(path.join(folder, 'runs', name), runSchema) ?? []);
}

/** A line for each call, so that the cap also counts a run that was killed. */
export function storeSpending({ folder }: Experiment, usd: number): void {
  fs.appendFileSync(path.join(folder, BILL), `\n${usd.toFixed(9)}`, { mode: OWNER_ONLY_FILE });
}

export function storedSpending({ folder }: Experiment): number {
  const file = path.join(folder, BILL);
  const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
  return sum(lines.map(Number).filter(Number.isFinite));
}
