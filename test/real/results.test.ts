import { onOneDsh } from './host.ts'

onOneDsh({
  runs: () => import('./runs.cases.ts'),
  revising: () => import('./revising.cases.ts'),
})
