import { onOneDsh } from './host.ts'

onOneDsh({
  'instant': () => import('./instant.cases.ts'),
  'summary': () => import('./summary.cases.ts'),
  'host-features': () => import('./host-features.cases.ts'),
  'kept-plan': () => import('./kept-plan.cases.ts'),
  'passes': () => import('./passes.cases.ts'),
})
