import { FolderSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type AnalysisProgress, type AnalysisStatus, analysisApi } from '../../shared/api/analysis.ts';
import { formatCount } from '../../shared/format.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Button, Input } from '../kit/controls.tsx';
import { Empty, Notice, Progress } from '../kit/feedback.tsx';
import { Card, Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { AnalysisReport } from './analysis-report.tsx';
import './analysis.css';

export function AnalysisPage(): ReactNode {
  const query = useQuery(analysisApi.status, undefined, ['analysis']);
  return (
    <Page title="Past work" subtitle="What your earlier sessions cost, and what Plateau would have saved on them">
      <Loaded query={query}>{(status) => <Stages {...status} />}</Loaded>
    </Page>
  );
}

function Stages({ folder, run }: AnalysisStatus): ReactNode {
  if (run.state === 'running') return <Running {...run.progress} />;
  return (
    <>
      <FolderForm key={folder} folder={folder} again={run.state === 'done'} />
      {run.state === 'failed' && <Notice tone="danger">{run.message}</Notice>}
      {run.state === 'done' ? (
        <AnalysisReport {...run} folder={folder} />
      ) : (
        <Card>
          <Empty icon={FolderSearch} title="See your own number first">
            Plateau replays the transcripts that Claude Code keeps on this machine. It only reads them, makes no API
            call, and needs no connecting.
          </Empty>
        </Card>
      )}
    </>
  );
}

function FolderForm({ folder, again }: { folder: string; again: boolean }): ReactNode {
  const [typed, setTyped] = useState(folder);
  return (
    <form
      className="row analysis-folder"
      onSubmit={(event) => {
        event.preventDefault();
        act(analysisApi.start, { folder: typed });
      }}
    >
      <Input label="Folder of transcripts" value={typed} onChange={(event) => setTyped(event.target.value)} />
      <Button type="submit" variant={again ? 'normal' : 'primary'} disabled={!typed.trim()}>
        {again ? 'Analyze again' : 'Analyze'}
      </Button>
    </form>
  );
}

function Running({ files, totalFiles, share }: AnalysisProgress): ReactNode {
  const note =
    totalFiles === 0 ? 'Looking for transcripts' : `${formatCount(files)} of ${formatCount(totalFiles, 'file')}`;
  const cancel = <Button onClick={() => act(analysisApi.cancel)}>Cancel</Button>;
  return (
    <Card title="Replaying your sessions" note={note} actions={cancel}>
      <Progress label="Transcripts replayed" value={share} />
    </Card>
  );
}
