import type { PlanFiles } from '../../host/contract.ts'

const changedAt = Date.UTC(2026, 2, 14, 12)

export const planFiles: PlanFiles = {
  files: [
    {
      path: 'specs/002-bookmarks/tasks.md',
      changedAt,
      title: 'Bookmarks',
      progress: { of: 'phases', done: 2, total: 4 },
    },
    { path: 'TODO.md', changedAt, title: 'Loose ends', progress: { of: 'boxes', done: 0, total: 1 } },
    { path: 'docs/plans/导出.md', changedAt, title: '订单导出' },
    { path: 'docs/plans/everything.md', changedAt, failure: { code: 'file-too-long' } },
  ],
  older: 0,
  stoppedShort: false,
}
