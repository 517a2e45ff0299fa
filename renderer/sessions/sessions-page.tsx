import { CLIENT_NAMES } from '../../shared/clients.ts';
import { ChevronLeft, ChevronRight, MessagesSquare, Search } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { type Session, sessionsApi } from '../../shared/api/sessions.ts';
import { FIRST_PROMPT_CHARACTERS } from '../../shared/first-prompt.ts';
import { formatCount, formatModel, formatProject } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefTo, sessionView, setParameters, useParameter } from '../app/navigation.ts';
import { formatMoment, useNow } from '../app/time.ts';
import { IconButton, Input } from '../kit/controls.tsx';
import { Badge, Empty } from '../kit/feedback.tsx';
import { Card, Page } from '../kit/layout.tsx';
import { Loaded } from '../kit/loaded.tsx';
import { type Column, Table } from '../kit/table.tsx';
import { totalsColumns } from '../overview/totals.tsx';
import { titleOf } from './wording.ts';

const PAGE_SIZE = 50;
const MOST_OFFSET = 1e9;
const WHAT_IS_SEARCHED = `Searches each session’s folder, its id and the first ${FIRST_PROMPT_CHARACTERS} characters of its first prompt`;

const startOfPage = (place: number): number => Math.max(0, place - (place % PAGE_SIZE));

function setFilter({ search, offset }: { search: string; offset: number }): void {
  setParameters({ search, offset: offset > 0 ? String(offset) : '' });
}

export function SessionsPage(): ReactNode {
  const search = useParameter('search').slice(0, 1000);
  const offset = startOfPage(Math.min(Number.parseInt(useParameter('offset'), 10) || 0, MOST_OFFSET));
  const query = useQuery(sessionsApi.list, { search: search.trim() || undefined, offset, limit: PAGE_SIZE }, ['calls']);
  // A deletion, or an old link, can leave the address past the list's end.
  const lastPage = query.data && !query.isPlaceholderData ? startOfPage(query.data.total - 1) : offset;
  useEffect(() => {
    if (offset > lastPage) setFilter({ search, offset: lastPage });
  }, [offset, lastPage, search]);
  const searchBox = (
    <Input
      type="search"
      label="Search sessions"
      placeholder="Search by title, project or id"
      size={28}
      maxLength={1000}
      value={search}
      onChange={(event) => setFilter({ search: event.target.value, offset: 0 })}
    />
  );
  return (
    <Page
      title="Sessions"
      subtitle={search.trim() ? WHAT_IS_SEARCHED : 'Every stored session, the most recent first'}
      actions={searchBox}
    >
      <Loaded query={query}>
        {({ sessions, total }) => (
          <>
            <Card flush>{total > 0 ? <SessionTable sessions={sessions} /> : <NoneFound search={search} />}</Card>
            {(total > PAGE_SIZE || offset > 0) && (
              <Pager offset={offset} total={total} onChange={(next) => setFilter({ search, offset: next })} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function NoneFound({ search }: { search: string }): ReactNode {
  return search.trim() ? (
    <Empty icon={Search} title="No session matches">
      Every word has to be found. Plateau keeps no more of a session’s prompts, so try words from how it began.
    </Empty>
  ) : (
    <Empty icon={MessagesSquare} title="No sessions yet">
      Each session that goes through Plateau is listed here.
    </Empty>
  );
}

function SessionTable({ sessions }: { sessions: Session[] }): ReactNode {
  const now = useNow();
  const namesClient = new Set(sessions.map(({ client }) => client)).size > 1;
  const columns: Column<Session>[] = [
    {
      header: 'Session',
      wide: true,
      cell: (session) => (
        <>
          <a className="row-link" href={hrefTo(sessionView(session.id))}>
            {titleOf(session)}
          </a>
          <div className="muted small truncate">
            {[
              formatProject(session.project),
              namesClient && CLIENT_NAMES[session.client].shortName,
              formatModel(session.model),
            ]
              .filter(Boolean)
              .join(' · ')}
          </div>
        </>
      ),
    },
    {
      header: 'Last call',
      cell: ({ live, lastAt }) => (live ? <Badge tone="good">Live</Badge> : formatMoment(lastAt, now)),
    },
    ...totalsColumns(sessions),
  ];
  return <Table label="Sessions" columns={columns} rows={sessions} rowKey={({ id }) => id} />;
}

interface PagerProps {
  offset: number;
  total: number;
  onChange: (offset: number) => void;
}

function Pager({ offset, total, onChange }: PagerProps): ReactNode {
  const end = Math.min(offset + PAGE_SIZE, total);
  return (
    <nav className="row" aria-label="Pages">
      <span className="grow muted numeric" aria-live="polite">
        {formatCount(Math.min(offset + 1, total))} to {formatCount(end)} of {formatCount(total)}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Newer"
        disabled={offset === 0}
        onClick={() => onChange(offset - PAGE_SIZE)}
      />
      <IconButton icon={ChevronRight} label="Older" disabled={end >= total} onClick={() => onChange(end)} />
    </nav>
  );
}
