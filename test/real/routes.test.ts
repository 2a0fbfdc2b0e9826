import { onOneDsh } from './host.ts'

onOneDsh({
  'instant': () => import('./instant.cases.ts'),
  'summary': () => import('./summary.cases.ts'),
  'only-v02': () => import('./only-v02.cases.ts'),
  'kept-plan': () => import('./kept-plan.cases.ts'),
})
