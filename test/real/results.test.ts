import { onOneDsh } from './host.ts'

onOneDsh({
  runs: () => import('./runs.cases.ts'),
  editing: () => import('./editing.cases.ts'),
  revising: () => import('./revising.cases.ts'),
})
