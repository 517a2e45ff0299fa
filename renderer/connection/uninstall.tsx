import { useMutation } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { connectionApi, type Uninstallation } from '../../shared/api/connection.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { MOD_FILES_WARNING } from '../../shared/ways-in.ts';
import { client } from '../api/link.ts';
import { useQuery } from '../api/use-query.ts';
import { PriceOfLeaving, useOpenSessions } from '../overview/leaving.tsx';
import { Confirm } from '../kit/confirm.tsx';
import { Field } from '../kit/controls.tsx';
import { Empty } from '../kit/feedback.tsx';
import { Prose } from '../kit/prose.tsx';
import { useOverview } from '../overview/context.tsx';

/** Once set, the service is gone for good, and the whole page says so. */
export const useUninstallation = create<{ result?: Uninstallation }>(() => ({}));

export function UninstallField(): ReactNode {
  const { demo } = useOverview().status;
  const sessions = useOpenSessions();
  const stored = useQuery(dataApi.summary, undefined, []).data;
  const uninstall = useMutation({
    mutationFn: async () => useUninstallation.setState({ result: await client.call(connectionApi.uninstall) }),
  });
  const failure = uninstall.error && (
    <span className="bad" role="alert">
      <Prose text={uninstall.error.message} />
    </span>
  );
  return (
    <Field
      label="Uninstall Plateau"
      note={failure ?? 'Disconnects, stops the service, and deletes all that Plateau has stored.'}
    >
      <Confirm
        verb="Uninstall"
        question="Uninstall Plateau?"
        disabled={demo || uninstall.isPending}
        onConfirm={() => uninstall.mutate()}
      >
        The settings that Plateau changed are put back, and its own history and settings are deleted. Advice that you
        applied is taken back. Sessions that are running go on working.
        <PriceOfLeaving sessions={sessions} />
        {Boolean(stored?.modSessions) && <span className="paragraph">{MOD_FILES_WARNING}</span>}
      </Confirm>
    </Field>
  );
}

export function Uninstalled({ result: { kept } }: { result: Uninstallation }): ReactNode {
  return (
    <Empty icon={CircleCheck} title="Plateau is uninstalled">
      Your settings are as you had them. You can close this window and remove the program itself.
      {kept.length > 0 && ` These files were not Plateau’s, and are still there: ${kept.join(', ')}`}
    </Empty>
  );
}
