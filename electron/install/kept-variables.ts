const DELETED_BY_FUSE = ['NODE_EXTRA_CA_CERTS', 'NODE_OPTIONS'];

/** The packaged app's binary deletes some variables as it starts, so its launcher passes them under other names. */
export function restoreKeptVariables(env: NodeJS.ProcessEnv): void {
  for (const name of DELETED_BY_FUSE) {
    const kept = env[`PLATEAU_KEPT_${name}`];
    delete env[`PLATEAU_KEPT_${name}`];
    if (kept) env[name] = kept;
  }
}
