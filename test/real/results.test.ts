import { onOneDsh } from './host.ts'

onOneDsh({
  runs: () => import('./runs.cases.ts'),
  editing: () => import('./editing.cases.ts'),
  changes: () => import('./changes.cases.ts'),
  revising: () => import('./revising.cases.ts'),
})
