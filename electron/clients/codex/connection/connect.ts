import { UserError } from '../../../base/user-error.ts';
import type { Write } from '../../../edits/editor.ts';
import { noteFolder } from '../../../edits/folders.ts';
import { whileLocked } from '../../../edits/lock.ts';
import { createDataDir, dataPaths } from '../../../install/data-folder.ts';
import { ensureListening } from '../../../instance/codex-port.ts';
import { shownUrl } from '../../common/urls.ts';
import type { ClientContext, ConnectOptions } from '../../interfaces/connector.ts';
import { CLIENT, routes } from '../settings/configuration.ts';
import { editSettings } from '../settings/edit.ts';
import { codexHome } from '../settings/locations.ts';
import { choosePort, type Proposal, propose } from './proposal.ts';
import { refusalOfSettings, refusalOfWorkspace } from './refusals.ts';

export async function connect(context: ClientContext, options: ConnectOptions = {}): Promise<void> {
  const { env, dataDir } = context;
  if (options.via === 'mod') throw new UserError('Codex takes no mod. Connect it through the proxy.');
  const home = codexHome(env);
  createDataDir(dataDir);
  await editSettings(home, async (write) => {
    // The route is shared with the user's other home folders, and so has a lock of its own.
    const dataDirBefore = await whileLocked(dataPaths(dataDir).connectLock, async () => {
      try {
        return await writeConnection(context, options, write);
      } finally {
        routes.follow(dataDir, home);
      }
    });
    if (dataDirBefore !== dataDir) await routes.leave(dataDirBefore, home);
  });
}

/** Gives the data folder that Codex was connected to before. */
async function writeConnection(context: ClientContext, options: ConnectOptions, write: Write): Promise<string> {
  const { env, dataDir } = context;
  const port = await choosePort(context, options.port);
  const { home, levels, connection: wanted } = propose(context, port, options.upstream);
  const refusal = refusalOfSettings(levels) ?? (await refusalOfWorkspace(context, levels));
  if (refusal) throw new UserError(refusal);

  const { fixedUpstream } = await ensureListening({ dataDir, port, env });
  if (fixedUpstream && wanted.gateway && shownUrl(fixedUpstream) !== shownUrl(wanted.gateway)) {
    throw new UserError(
      `Codex uses ${shownUrl(wanted.gateway)}, but Plateau forwards to ${fixedUpstream}. Restart it without --codex-upstream, then connect.`,
    );
  }
  // That took a while, so the settings are read afresh, and written in the same turn.
  // What `serve --codex-upstream` was given must also hold for the service that the hook starts after it.
  const { current, connection, writes } = propose(context, port, options.upstream ?? fixedUpstream);
  routes.checkSharing(dataDir, home, connection);
  routes.join(dataDir, home, connection);
  noteFolder(dataDir, CLIENT, home);
  writeAllOrNone(writes, write);
  return current.connection?.dataDir ?? dataDir;
}

/** With only the address written, nothing would start Plateau, and Codex would wait for it after every restart. */
function writeAllOrNone([first, ...rest]: Proposal['writes'], write: Write): void {
  if (!first) return;
  const [from, to] = first;
  write(from, to);
  try {
    writeAllOrNone(rest, write);
  } catch (error) {
    write(to, from);
    throw error;
  }
}
