import { onOneDsh } from './host.ts'

onOneDsh({
  scripting: () => import('./scripting.cases.ts'),
  runs: () => import('./runs.cases.ts'),
  editing: () => import('./editing.cases.ts'),
  changes: () => import('./changes.cases.ts'),
  authors: () => import('./authors.cases.ts'),
  commits: () => import('./commits.cases.ts'),
  revising: () => import('./revising.cases.ts'),
})
