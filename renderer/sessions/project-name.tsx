import type { ReactNode } from 'react';
import { formatProject } from '../../shared/format.ts';

/** For a table's cell. The path tells apart two checkouts of one name. */
export function ProjectName({ project }: { project: string | null }): ReactNode {
  return (
    <div title={project ?? undefined}>
      <div className="truncate">{formatProject(project)}</div>
      {project && <div className="muted small truncate">{project}</div>}
    </div>
  );
}
