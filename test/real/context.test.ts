import { onOneDsh } from './host.ts'

onOneDsh({
  estimates: () => import('./estimates.cases.ts'),
  compaction: () => import('./compaction.cases.ts'),
  loading: () => import('./loading.cases.ts'),
})
